"""The last stage: from features to a score for each topic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ghirbal.features.stages.kernels import multiply_rows
from ghirbal.features.stages.stage import Matrix, Stage, require


@dataclass(frozen=True, eq=False)
class ClassifierStage(Stage):
    """`weights · x + square_weights · x² + offsets`. Only Gaussian Naive Bayes has square weights."""

    name = "classifier"
    weights: NDArray[np.float32]
    """Topics × features."""
    square_weights: NDArray[np.float32]
    """Topics × features, or topics × 0."""
    offsets: NDArray[np.float64]

    def transform(self, matrix: Matrix) -> NDArray[np.float64]:
        if not isinstance(matrix, np.ndarray):
            return matrix @ self._by_feature + self.offsets
        scores = multiply_rows(matrix, self.weights) + self.offsets
        if self.square_weights.size:
            scores += multiply_rows(matrix * matrix, self.square_weights)
        return scores

    def check(self, n_inputs: int) -> int:
        require(self.offsets, np.float64, (None,))
        n_topics = len(self.offsets)
        require(self.weights, np.float32, (n_topics, n_inputs))
        require(self.square_weights, np.float32, (n_topics, n_inputs if self.square_weights.size else 0))
        return n_topics

    @cached_property
    def _by_feature(self) -> NDArray[np.float64]:
        return np.ascontiguousarray(self.weights.T, np.float64)
