"""The counts behind every score, kept for blocks of rows so that any blocks can be added up."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

RESAMPLES = 2000


def marks_of(ids: NDArray, width: int) -> csr_array:
    """Rows × `width`, with a 1 at each row's id, and nothing for an id below 0."""
    rows = np.flatnonzero(ids >= 0)
    return csr_array((np.ones(len(rows), np.int64), (rows, ids[rows])), shape=(len(ids), width))


@dataclass(frozen=True, eq=False)
class Tally:
    """Each array has a row for each block. The first three have a column for each topic."""

    right: NDArray
    given: NDArray
    true: NDArray
    rows: NDArray
    exact: NDArray
    overlap: NDArray

    @classmethod
    def of(cls, truth: csr_array, answers: csr_array, blocks: NDArray) -> "Tally":
        """`truth` and `answers` mark each row's topics. A row with none in either is exactly right."""
        right = truth * answers
        in_both = right.sum(axis=1)
        in_either = truth.sum(axis=1) + answers.sum(axis=1) - in_both
        overlap = np.where(in_either > 0, in_both / np.maximum(in_either, 1), 1)
        members = marks_of(blocks, blocks.max() + 1).T
        by_topic = ((members @ marks).toarray() for marks in (right, answers, truth))
        by_row = (members @ values for values in (np.ones_like(in_both), in_both == in_either, overlap))
        return cls(*by_topic, *by_row)

    def __len__(self) -> int:
        return len(self.rows)

    def total(self) -> "Tally":
        return Tally(*(counts.sum(axis=0, keepdims=True) for counts in vars(self).values()))

    def resampled(self) -> "Tally":
        """The totals of bootstrap samples of the blocks. Tallies of one split get the same samples."""
        draws = np.random.default_rng(0).multinomial(len(self), np.full(len(self), 1 / len(self)), RESAMPLES)
        return Tally(*(draws.astype(np.float64) @ counts for counts in vars(self).values()))

    @property
    def present(self) -> NDArray[np.bool_]:
        return self.given + self.true > 0

    def by_topic(self) -> tuple[NDArray, NDArray, NDArray]:
        """Precision, recall and F1."""
        right, given, true = self.right, self.given, self.true
        return _ratio(right, given), _ratio(right, true), _ratio(2 * right, given + true)

    def averages(self) -> dict[str, NDArray[np.float64]]:
        """The fields of `Averages`, for each block."""
        precision, recall, f1 = (_ratio(one.sum(axis=1), self.present.sum(axis=1)) for one in self.by_topic())
        return {
            "macro_f1": f1,
            "precision": precision,
            "recall": recall,
            "accuracy": _ratio(self.exact, self.rows),
            "micro_f1": _ratio(2 * self.right.sum(axis=1), (self.given + self.true).sum(axis=1)),
            "jaccard": _ratio(self.overlap, self.rows),
        }


def _ratio(part: NDArray, whole: NDArray) -> NDArray[np.float64]:
    return part / np.maximum(whole, 1)
