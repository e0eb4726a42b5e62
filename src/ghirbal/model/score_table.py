"""Rows of topic scores, stored in one byte each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

LEVELS = 127
MOST_COLUMNS_OF_NO_TOPIC = 4


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """A row's scores are `levels * peak / 127`. Its weight is what it adds to a text's squared length."""

    levels: NDArray[np.int8]
    peaks: NDArray[np.float16]
    weights: NDArray[np.float16]

    @classmethod
    def of(cls, scores: NDArray, weights: NDArray, step: int = 1) -> "ScoreTable":
        """Levels are rounded to about `step` 127ths of the largest, leaving aside the columns of no topic."""
        peaks = np.abs(scores).max(axis=1, initial=0)
        levels = scores * (LEVELS / np.maximum(peaks, 1e-20))[:, None]
        largest = np.finfo(np.float16).max
        peaks, weights = (np.minimum(values, largest).astype(np.float16) for values in (peaks, weights))
        if step > 1:
            topics = levels[:, :-MOST_COLUMNS_OF_NO_TOPIC]
            steps = np.maximum(np.abs(topics).max(axis=1, keepdims=True, initial=0) // (LEVELS // step), 1)
            topics[:] = (np.rint(topics / steps) * steps).clip(-LEVELS, LEVELS)
        return cls(np.rint(levels, out=levels).astype(np.int8), peaks, weights)

    @classmethod
    def joined(cls, tables: Sequence["ScoreTable"]) -> "ScoreTable":
        parts = ((table.levels, table.peaks, table.weights) for table in tables)
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], name: str, shape: tuple[int, int]) -> "ScoreTable":
        table = cls(*(arrays[f"{name}_{part}"] for part in ("levels", "peaks", "weights")))
        if table.levels.shape != shape or table.levels.dtype != np.int8:
            raise ValueError(f"its {name} scores have the wrong shape")
        for values in (table.peaks, table.weights):
            in_form = values.shape == shape[:1] and values.dtype == np.float16
            # As bits, the finite numbers that are not negative are those below infinity.
            if not in_form or values.view(np.uint16).max(initial=0) >= np.float16(np.inf).view(np.uint16):
                raise ValueError(f"its {name} scores are not finite numbers")
        return table

    def arrays(self, name: str) -> dict[str, NDArray]:
        return {f"{name}_levels": self.levels, f"{name}_peaks": self.peaks, f"{name}_weights": self.weights}

    @cached_property
    def for_kernel(self) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """The levels; and each row's step and weight, side by side so that one memory read fetches both."""
        return self.levels, np.column_stack([self.peaks.astype(np.float32) / LEVELS, self.weights])

    def rows(self, places: NDArray) -> NDArray[np.float32]:
        """Some rows' scores, each followed by its weight."""
        steps, weights = self.for_kernel[1][places].T
        return np.column_stack([self.levels[places] * steps[:, None], weights])
