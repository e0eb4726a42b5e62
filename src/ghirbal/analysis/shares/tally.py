"""What a stream of posts leaves behind: how many posts of each group fell in each cell.

A cell holds posts with nearly the same likelihoods. Memory grows with the groups, and not with the posts.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.analysis.shares.kernels import BINS, count_cells

# With more topics than this, cells do not tell runners-up apart.
MOST_PAIRED_TOPICS = 80
SKETCH_BUCKETS = 128


class Cells(NamedTuple):
    """Some posts, as the cells that they fell in."""

    likelihoods: NDArray[np.float64]
    """Each cell's mean."""
    posts: NDArray[np.float64]
    unread: int
    """Posts with no known word, which are in no cell."""
    copies: float
    """How many times the usual doubtful post occurs. The model errs on all its copies together."""


class Tally:
    def __init__(self, n_topics: int) -> None:
        self._n_runners_up = n_topics if n_topics <= MOST_PAIRED_TOPICS else 1
        self._sums = np.zeros((n_topics * self._n_runners_up * BINS, n_topics))
        self._sketches = np.zeros((0, SKETCH_BUCKETS + 1))
        # The last column is for posts with no known word.
        self._counts = csr_array((0, len(self._sums) + 1), dtype=np.int64)

    def __len__(self) -> int:
        return len(self._sketches)

    def add(self, likelihoods: NDArray, groups: NDArray[np.int64], n_groups: int) -> None:
        if n_groups > len(self._sketches):
            self._sketches = np.pad(self._sketches, ((0, n_groups - len(self._sketches)), (0, 0)))
            self._counts.resize((n_groups, self._counts.shape[1]))
        likelihoods = np.ascontiguousarray(likelihoods, np.float32)
        cells = count_cells(likelihoods, groups, self._n_runners_up, self._sums, self._sketches)
        places = (groups, cells % self._counts.shape[1])
        self._counts += csr_array((np.ones(len(cells), np.int64), places), shape=self._counts.shape)

    def regroup(self, new_groups: NDArray[np.int64]) -> csr_array:
        """Move each group to its new number, which several may share. Returns the matrix that does so."""
        old_groups = np.arange(len(new_groups))
        moves = csr_array((np.ones_like(new_groups), (new_groups, old_groups)))
        self._counts, self._sketches = moves @ self._counts, moves @ self._sketches
        return moves

    def posts(self) -> NDArray[np.int64]:
        """How many each group has."""
        return self._counts.sum(axis=1)

    def mean_posteriors(self, mix: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each group's mean posteriors under `mix`, and their variance among all posts."""
        used = np.flatnonzero(self._counts.sum(axis=0))
        joint = np.vstack([self._sums, np.eye(len(mix))[-1]])[used] * (mix + 1e-9)
        posteriors, counts = joint / joint.sum(axis=1, keepdims=True), self._counts[:, used]
        weights = counts.sum(axis=0) / counts.sum()
        variance = weights @ posteriors**2 - (weights @ posteriors) ** 2
        return counts @ posteriors / self.posts()[:, None], variance

    def cells(self, groups: NDArray[np.int64]) -> Cells:
        """The posts of these groups together."""
        counts = self._counts[groups].sum(axis=0)
        used = np.flatnonzero(counts[:-1])
        means = self._sums[used] / self._sums[used].sum(axis=1, keepdims=True)
        sketch = self._sketches[groups].sum(axis=0)
        # Among posts that are all but certain, copies make no difference.
        copies = 1 + max((sketch[:-1] ** 2).sum() - sketch[-1], 0) / (sketch[-1] + 1)
        return Cells(means, counts[used].astype(np.float64), int(counts[-1]), float(copies))
