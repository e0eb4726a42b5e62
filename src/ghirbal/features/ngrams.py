"""Character n-grams inside words, as hashes. A space stands at each end of the word."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, mix
from ghirbal.compiling import kernel, subroutine

# Saved models depend on these. Adding 2-grams and 5-grams gains nothing beside the lexicon.
SHORTEST, LONGEST = 3, 4
NGRAMS_PER_LETTER = LONGEST - SHORTEST + 1
EDGE = ord(" ")


@kernel
def ngram_hashes(
    letters: NDArray, starts: NDArray, chosen: NDArray
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The n-grams of the `chosen` words end to end, and where each word's begin."""
    room = 0
    for word in range(len(chosen)):
        room += chosen[word] * (starts[word + 1] - starts[word]) * NGRAMS_PER_LETTER
    hashes, ngram_starts = np.empty(room, np.uint64), np.zeros(len(starts), np.int64)
    for word in range(len(chosen)):
        count = ngram_starts[word]
        if chosen[word]:
            count = write_ngrams(letters, starts[word], starts[word + 1], hashes, count)
        ngram_starts[word + 1] = count
    return hashes[: ngram_starts[-1]], ngram_starts


@subroutine
def write_ngrams(letters: NDArray, start: int, end: int, hashes: NDArray, count: int) -> int:
    """Write the n-grams of `letters[start:end]` from `hashes[count]` on, and return the new count."""
    for first in range(start - 1, end - SHORTEST + 2):
        state = SEED
        for place in range(first, min(first + LONGEST, end + 1)):
            state = mix(state, letters[place] if start <= place < end else EDGE)
            if place - first + 1 >= SHORTEST:
                hashes[count] = state
                count += 1
    return count
