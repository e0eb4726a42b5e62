"""Which words a model file may spell out. People share models, and posts hold phone numbers and names."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch, WordIndex, WordList, starts_from
from ghirbal.features.lexicon import packaged_lexicon

# A year has four.
DIGITS_IN_LONG_NUMBER = 5
FEWEST_PUBLIC_TEXTS = 3
# A longer row may be a real post, whose rare words are private.
MOST_WORDS_IN_A_ROW_OF_KEYWORDS = 3


def long_numbers(words: WordList) -> NDArray[np.bool_]:
    """
    >>> long_numbers(WordList.of(["2024", "0501234567", "a1b2c3d4e5"])).tolist()
    [False, True, True]
    """
    return _digits(words) >= DIGITS_IN_LONG_NUMBER


def numbers(words: WordList) -> NDArray[np.bool_]:
    return _digits(words) == np.diff(words.starts)


def _digits(words: WordList) -> NDArray[np.int64]:
    return np.diff(starts_from((words.letters >= ord("0")) & (words.letters <= ord("9")))[words.starts])


def are_typed_keywords(words: WordList, keyword_rows: WordBatch) -> NDArray[np.bool_]:
    """Keywords were typed to be kept, however rare."""
    short = keyword_rows.take(keyword_rows.lengths() <= MOST_WORDS_IN_A_ROW_OF_KEYWORDS).compact()
    return (WordIndex(short.words).find(words) >= 0) & ~long_numbers(words)


def private_words(texts: WordBatch, groups: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which of `texts.words` are long numbers, or are outside the lexicon and in few distinct texts.

    The repeats of one text share an id in `groups`, and count once.
    """
    from scipy.sparse import csr_array

    rows = np.arange(len(texts))
    by_group = csr_array(
        (np.ones(len(rows), np.float32), (groups, rows)), (groups.max(initial=0) + 1, len(rows))
    )
    counts = np.bincount((by_group @ texts.presence()).indices, minlength=len(texts.words))
    rare = (counts < FEWEST_PUBLIC_TEXTS) & (packaged_lexicon().index.find(texts.words) < 0)
    return rare | long_numbers(texts.words)
