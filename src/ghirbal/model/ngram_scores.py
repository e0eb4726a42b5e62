"""Scores for character n-grams, which stand in for the words that a model lacks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi import Readings
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.features.ngrams import NGRAMS_PER_LETTER
from ghirbal.model.score_table import ScoreTable
from ghirbal.model.word_kernels import sum_new_words


@dataclass(frozen=True, eq=False)
class NgramScores:
    """`table` has a row for each of `hashes`, and a last one for any other n-gram."""

    hashes: NDArray[np.uint64]
    table: ScoreTable

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.hashes)

    @cached_property
    def for_kernel(self) -> tuple[NDArray, ...]:
        return self.index.slots, self.hashes, *self.table.for_kernel

    def rows(self, words: WordList) -> NDArray[np.float64]:
        """Each word's summed scores, followed by its weight."""
        return self.added_to(words, Readings.zeros(len(words), 0), self.table)[:, :-1].astype(np.float64)

    def added_to(self, words: WordList, readings: Readings, table: ScoreTable) -> NDArray[np.float32]:
        """Each word's scores by its `readings` in `table` and its n-grams, its weight, and 1 if known."""
        rows = np.zeros((len(words), table.levels.shape[1] + 2), np.float32)
        tables: tuple[NDArray, ...] = *table.for_kernel, *self.for_kernel
        sum_new_words(words.letters, words.starts, *readings, rows, room_for_ngrams(words), *tables)
        return rows

    def ignoring_others(self) -> Self:
        """With no weight for the n-grams that it lacks."""
        weights = np.append(self.table.weights[:-1], np.float16(0))
        return replace(self, table=replace(self.table, weights=weights))

    def arrays(self) -> dict[str, NDArray]:
        return {"ngrams": self.hashes} | self.table.arrays("ngram")

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], n_columns: int) -> Self:
        hashes = arrays["ngrams"].astype(np.uint64).ravel()
        if np.bincount((hashes >> 52).astype(np.int64)).max(initial=0) > 40 + 1.5 * len(hashes) / 2**12:
            raise ValueError("its n-grams crowd one part of their table, which would take minutes to build")
        return cls(hashes, ScoreTable.from_arrays(arrays, "ngram", (len(hashes) + 1, n_columns)))


def room_for_ngrams(words: WordList) -> NDArray[np.uint64]:
    return np.empty(NGRAMS_PER_LETTER * len(words.letters), np.uint64)
