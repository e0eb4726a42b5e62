"""Remember what was costly to work out about a word."""

from collections.abc import Callable
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.hashing import enter_words, find_words, free_slots, index_words

MOST_NUMBERS = 2**20
MOST_WORDS = 2**16


class RowMemo:
    """A row of numbers for each word met lately. It starts again when full, and threads can share it."""

    def __init__(self, width: int) -> None:
        room = min(MOST_WORDS, MOST_NUMBERS // width)
        self._slots, self._hashes = free_slots(2 * room), np.empty(room, np.uint64)
        self._rows, self._count, self._lock = np.empty((room, width), np.float32), 0, Lock()

    def rows(self, hashes: NDArray[np.uint64], work_out: Callable[[NDArray], NDArray]) -> NDArray[np.float32]:
        """`work_out` gives the rows of the distinct new words, from their places in `hashes`."""
        with self._lock:
            places = find_words(hashes, self._slots, self._hashes)
            rows = self._rows.take(places, axis=0)
        if len(missing := np.flatnonzero(places < 0)):
            _, firsts, ranks = index_words(hashes[missing], 2)
            found = work_out(missing[firsts])
            rows[missing] = found[ranks]
            self._keep(hashes[missing[firsts]][: len(self._rows)], found[: len(self._rows)])
        return rows

    def _keep(self, hashes: NDArray[np.uint64], rows: NDArray[np.float32]) -> None:
        with self._lock:
            if self._count + len(rows) > len(self._rows):
                self._slots[:], self._count = -1, 0
            first, self._count = self._count, self._count + len(rows)
            self._hashes[first : self._count], self._rows[first : self._count] = hashes, rows
            enter_words(self._slots, self._hashes[: self._count], first)
