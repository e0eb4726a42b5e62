"""Remember words' terms, since stemming is the slowest step of a prediction."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordList

SLOTS = 2**20
_LOW_BITS = np.uint64(SLOTS - 1)
# Added to a term's id, so that -1 can be stored and 0 means an empty slot.
_SHIFT = 2


class TermCache:
    """A table of fixed size, in which a newer word replaces an older one.

    The low bits of a word's hash choose its slot. The slot holds the other bits and the term in one number,
    which is read and written whole, so threads need no lock.
    """

    def __init__(self) -> None:
        self._slots = np.zeros(SLOTS, np.uint64)

    def __reduce__(self) -> tuple[type, tuple]:
        return TermCache, ()

    def terms(self, words: WordList, find: Callable[[WordList], NDArray[np.int32]]) -> NDArray[np.int32]:
        """`find(words)`, but `find` gets only the words that are not remembered."""
        places, tags = (words.hashes & _LOW_BITS).astype(np.intp), words.hashes & ~_LOW_BITS
        remembered = self._slots[places] ^ tags
        terms = remembered.astype(np.int32) - _SHIFT
        new = np.flatnonzero((remembered == 0) | (remembered > _LOW_BITS))
        if len(new):
            terms[new] = find(words.take(new))
            new = new[terms[new] < SLOTS - _SHIFT]
            self._slots[places[new]] = tags[new] | (terms[new] + _SHIFT).astype(np.uint64)
        return terms
