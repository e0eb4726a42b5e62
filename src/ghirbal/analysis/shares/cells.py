"""What a stream leaves behind: how much of each group fell in each cell of nearly equal posteriors.

So memory grows with the groups, and not with the posts.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

# What is added up over rows: their number, their weights, and the squares of those.
SUMS = ("rows", "weight", "squares")
# The bounds between cells, in the probability of the likeliest answer. They double the odds each time.
CONFIDENCES = expit(np.log(2) * np.arange(-1, 12))
# With more answers than this, cells that told the runners-up apart would take too much memory.
MOST_PAIRED_ANSWERS = 80


class PooledCells(NamedTuple):
    """The posts of some groups together, as the cells that they fell in."""

    cells: NDArray[np.integer]
    weights: NDArray[np.float64]
    squares: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class CellCounts:
    """The matrices are groups × cells."""

    posteriors: NDArray[np.float64]
    """Each cell's mean. Cell 0 is for posts with no known word, and is all zero."""
    posts: csr_array
    """Copies within a group count once."""
    weights: csr_array
    squares: csr_array
    """Of each post's weight with its copies, since a model errs on them all together."""

    def part(self, groups: NDArray[np.int64]) -> PooledCells:
        weights, squares = (matrix[groups].sum(axis=0) for matrix in (self.weights, self.squares))
        cells = np.flatnonzero(weights > 0)
        return PooledCells(cells, weights[cells], squares[cells])

    def spread(self, groups: NDArray, cells: NDArray, values: NDArray) -> csr_array:
        """Some posts' values, added up in a matrix like those above."""
        return csr_array((values, (groups, cells)), self.posts.shape, np.float64)


class CellTally:
    """A post's cell is its likeliest answer, the runner-up, and its confidence."""

    def __init__(self, n_answers: int) -> None:
        self._n_runners_up = n_answers if n_answers <= MOST_PAIRED_ANSWERS else 1
        self._sums = np.zeros((1 + n_answers * self._n_runners_up * (len(CONFIDENCES) + 1), n_answers))
        self._frames: list[pl.DataFrame] = []

    def add(self, posteriors: NDArray, rows: pl.DataFrame) -> NDArray[np.int32]:
        """`rows` has each one's `group` and `SUMS`. Returns their cells."""
        places, best = np.arange(len(posteriors)), posteriors.argmax(axis=1)
        highest, others = posteriors[places, best], posteriors.copy()
        others[places, best] = -1
        pairs = best * self._n_runners_up + others.argmax(axis=1) % self._n_runners_up
        cells = (1 + pairs * (len(CONFIDENCES) + 1) + np.searchsorted(CONFIDENCES, highest)) * (highest > 0)
        self._sums += (
            csr_array((np.ones(len(cells)), (cells, places)), (len(self._sums), len(cells))) @ posteriors
        )
        self._frames.append(_added_up([rows.with_columns(cell=cells.astype(np.int32))]))
        if sum(map(len, self._frames)) > 2 * len(self._frames[0]):
            self._frames = [_added_up(self._frames)]
        return cells.astype(np.int32)

    def regroup(self, new_groups: NDArray[np.int32]) -> None:
        self._frames = [_added_up([regrouped(frame, new_groups) for frame in self._frames])]

    def counts(self, n_groups: int, posts: pl.DataFrame, post_cells: NDArray[np.int32]) -> CellCounts:
        """`posts` are those whose copies were kept track of, one a row, with their `SUMS`."""
        copies = posts.select(
            "group",
            cell=pl.Series(post_cells),
            rows=1 - pl.col("rows"),
            weight=0.0,
            squares=pl.col("weight") ** 2 - pl.col("squares"),
        )
        total = _added_up([*self._frames, copies.filter(pl.col("rows") < 0)])
        places, shape = (total["group"].to_numpy(), total["cell"].to_numpy()), (n_groups, len(self._sums))
        means = self._sums / np.maximum(self._sums.sum(axis=1, keepdims=True), np.finfo(np.float64).tiny)
        return CellCounts(
            means, *(csr_array((total[name].to_numpy(), places), shape, np.float64) for name in SUMS)
        )


def regrouped(frame: pl.DataFrame, new_groups: NDArray[np.int32]) -> pl.DataFrame:
    return frame.with_columns(group=new_groups[frame["group"].to_numpy()])


def _added_up(frames: list[pl.DataFrame]) -> pl.DataFrame:
    columns = [frame.select("group", "cell", *SUMS) for frame in frames]
    return pl.concat(columns).group_by("group", "cell").sum()
