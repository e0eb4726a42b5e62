"""Character n-grams inside words, as hashes. A space stands at each end of the word."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import SEED, mix
from ghirbal.compiling import kernel

# Saved models depend on these. Adding 2-grams and 5-grams gains nothing beside the lexicon.
SHORTEST, LONGEST = 3, 4
EDGE = ord(" ")


@kernel
def ngram_hashes(
    letters: NDArray, starts: NDArray, chosen: NDArray
) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The n-grams of the `chosen` words end to end, and where each word's begin."""
    room = 0
    for word in range(len(chosen)):
        room += chosen[word] * (starts[word + 1] - starts[word]) * (LONGEST - SHORTEST + 1)
    hashes, ngram_starts = np.empty(room, np.uint64), np.zeros(len(starts), np.int64)
    count = 0
    for word in range(len(chosen)):
        before, after = starts[word] - 1, starts[word + 1]
        for first in range(before, after - SHORTEST + 2 if chosen[word] else before):
            state = SEED
            for place in range(first, min(first + LONGEST, after + 1)):
                state = mix(state, letters[place] if before < place < after else EDGE)
                if place - first + 1 >= SHORTEST:
                    hashes[count] = state
                    count += 1
        ngram_starts[word + 1] = count
    return hashes[:count], ngram_starts
