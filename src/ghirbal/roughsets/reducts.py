"""QuickReduct, by refining one partition of the rows step by step."""

from typing import Any

import numpy as np
from scipy import sparse

from ghirbal.roughsets.approximations import positive_region
from ghirbal.roughsets.reduct_kernels import SETTLED, mark_attributes, rate_attributes, regroup
from ghirbal.roughsets.tables import coded_decisions, coded_table


def quickreduct(table: Any, decisions: Any) -> list[int]:
    """Columns that decide as many rows as all the columns do, γ(R) = γ(C), in the order chosen.

    Each pick is the first column that gives the highest γ. When none raises γ, the pick is the column that
    tells apart the most pairs of rows that still have to be told apart. The table is dense or sparse, and
    its values are discrete. Here the decision is the exclusive or of the last two columns:

    >>> quickreduct([[7, 0, 0], [7, 0, 1], [7, 1, 0], [7, 1, 1]], ["no", "yes", "yes", "no"])
    [1, 2]
    """
    codes = coded_table(table)
    partition = _Partition(codes, coded_decisions(decisions, codes.shape[0]))
    reduct = []
    while len(partition.open_rows):
        reduct.append(partition.best_attribute())
        partition.split(reduct[-1])
    return reduct


class _Partition:
    """The blocks of rows that the chosen attributes cannot tell apart, while their decisions are mixed.

    A subblock is the rows of one block that share a decision. An attribute's rating is kept until a split
    may have changed it, and then the attribute is stale.
    """

    def __init__(self, codes: sparse.csr_array, decisions: np.ndarray) -> None:
        n_rows, n_attributes = codes.shape
        self.row_starts, self.row_attributes = codes.indptr.astype(np.int64), codes.indices.astype(np.int64)
        by_value = np.lexsort((codes.data, codes.indices))
        self.rows = np.repeat(np.arange(n_rows), np.diff(codes.indptr))[by_value]
        self.values = codes.data[by_value]
        sizes = np.bincount(codes.indices, minlength=n_attributes)
        self.ends = np.cumsum(sizes)
        self.starts = self.ends - sizes

        # Contradictory rows never join the positive region. They share a decision of their own, so
        # nothing is spent on telling them from each other.
        self.decidable = positive_region(codes, decisions)
        self.subblock_of = np.where(self.decidable, decisions + 1, 0)
        self.block_of = np.zeros(n_rows, np.int64)
        self.open_rows = np.arange(n_rows)
        self.gains = np.zeros(n_attributes, np.int64)
        self.pairs_discerned = np.zeros(n_attributes, np.int64)
        self.stale = np.ones(n_attributes, bool)
        self._regroup(1, n_rows + 1)

    def best_attribute(self) -> int:
        self._rate(np.flatnonzero(self.stale))
        self.stale[:] = False
        best = self.gains.argmax()
        if self.gains[best] == 0:
            # Any split changes the pairs that each attribute would discern, so those are never kept.
            self._rate(np.flatnonzero(self.ends > self.starts))
            best = np.where(self.ends > self.starts, self.pairs_discerned, 0).argmax()
        return int(best)

    def split(self, attribute: int) -> None:
        entries = slice(self.starts[attribute], self.ends[attribute])
        is_open = self.block_of[self.rows[entries]] != SETTLED
        moved, values = self.rows[entries][is_open], self.values[entries][is_open]
        split_blocks = np.unique(self.block_of[moved])
        largest = split_blocks[self.tallies[split_blocks, 0].argmax()]

        # Every row of a split block makes its attributes stale, but for those that stay in the largest.
        is_split = np.zeros(len(self.tallies), bool)
        is_split[split_blocks[split_blocks != largest]] = True
        stayed = self.open_rows[is_split[self.block_of[self.open_rows]]] if is_split.any() else moved[:0]
        mark_attributes(np.append(moved, stayed), self.row_starts, self.row_attributes, self.stale)

        for ids, n_ids in ((self.block_of, len(self.tallies)), (self.subblock_of, len(self.subblock_sizes))):
            ids[moved] = n_ids + np.unique(values * n_ids + ids[moved], return_inverse=True)[1]
        largest = self._regroup(len(self.tallies) + len(moved), len(self.subblock_sizes) + len(moved))[
            largest
        ]

        # There, a gain changes only if the attribute can leave a single decision behind. Taking one row
        # out ends at most 2·size conflicts, so that takes an attribute with many rows.
        if largest != SETTLED:
            size, _, squares = self.tallies[largest]
            self.stale |= self.ends - self.starts >= max((size * size - squares) // (2 * size), 1)

    def _regroup(self, n_blocks: int, n_subblocks: int) -> np.ndarray:
        members = self.block_of, self.subblock_of, self.decidable
        self.open_rows, self.tallies, self.subblock_sizes, new_ids = regroup(
            self.open_rows, members, n_blocks, n_subblocks
        )
        return new_ids

    def _rate(self, attributes: np.ndarray) -> None:
        self.gains[attributes], self.pairs_discerned[attributes] = rate_attributes(
            attributes,
            (self.starts, self.ends, self.rows, self.values),
            (self.block_of, self.subblock_of, self.decidable),
            self.tallies,
            self.subblock_sizes,
        )
