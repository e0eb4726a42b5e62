"""Find which texts repeat one another."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import hash_words
from ghirbal.arabic.words import WordBatch

# A retweet cut at 140 characters keeps at least this many words of its original.
WORDS_THAT_IDENTIFY = 14


def repeat_groups(batch: WordBatch) -> NDArray[np.int64]:
    """One id for texts with the same words, or the same long beginning.

    Links, mentions and the retweet marker are not words, so they make no difference.
    """
    if len(batch) == 0:
        return np.zeros(0, np.int64)
    starts = batch.text_starts
    ends = np.minimum(starts[1:], starts[:-1] + WORDS_THAT_IDENTIFY)
    # Hashing the stretches between the texts' beginnings too saves copying those out.
    hashes = hash_words(batch.word_ids.astype(np.uint32) + 1, np.column_stack([starts[:-1], ends]).ravel())[
        ::2
    ]
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[groups]
