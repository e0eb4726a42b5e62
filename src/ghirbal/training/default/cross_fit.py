"""A fitted model, with the scores that rows got when they were held out of it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.training.default.svm import Linear


class CrossFit(NamedTuple):
    linear: Linear
    rows: NDArray[np.int64]
    """Places in the training set, in order."""
    scores: NDArray[np.float32]
    n_gates: int = 0
    """So many of the last columns are reasons for no topic that were fitted apart from the others."""

    def centred(self) -> "CrossFit":
        scores = self.scores - self.scores.mean(axis=1, keepdims=True)
        return self._replace(linear=self.linear.centred(), scores=scores)

    def split(self, n_labelled: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The scores of the labelled rows, and of the unlabelled ones."""
        return self.scores[self.rows < n_labelled], self.scores[self.rows >= n_labelled]

    def with_gate(self, gate: "CrossFit") -> "CrossFit":
        """`gate` has one column, and scores for every row."""
        linear = self.linear.mapped(lambda *parts: np.concatenate(parts, axis=-1), gate.linear)
        return CrossFit(linear, self.rows, np.hstack([self.scores, gate.scores[self.rows]]), self.n_gates + 1)

    def scaled(self, factor: float, bias: float) -> "CrossFit":
        linear = self.linear.times(factor)
        linear = linear._replace(bias=linear.bias + np.float32(bias))
        return self._replace(linear=linear, scores=self.scores * np.float32(factor) + np.float32(bias))
