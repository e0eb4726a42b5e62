"""Stages that turn terms into a few dense coordinates: LSA, PLSA and LDA."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.features.stages.kernels import fold_in, scale_to_unit_length
from ghirbal.features.stages.stage import Stage, require

FOLD_IN_STEPS = 10


@dataclass(frozen=True, eq=False)
class LatentSpace(Stage):
    """LSA: each text's direction in the space of the strongest singular vectors."""

    name = "latent-space"
    basis: NDArray[np.float16]
    """Terms × rank. Half precision halves the model file."""

    def truncated(self, rank: int) -> Self:
        return type(self)(np.ascontiguousarray(self.basis[:, :rank]))

    def transform(self, matrix: csr_array) -> NDArray[np.float32]:
        coordinates = matrix.astype(np.float32) @ self._basis
        scale_to_unit_length(coordinates)
        return coordinates

    def check(self, n_inputs: int) -> int:
        require(self.basis, np.float16, (n_inputs, None), low=-1, high=1)
        return self.basis.shape[1]

    @cached_property
    def _basis(self) -> NDArray[np.float32]:
        return self.basis.astype(np.float32)


@dataclass(frozen=True, eq=False)
class TopicMixture(Stage):
    """PLSA or LDA: the square root of each latent topic's share of a text, which gives rows of length 1."""

    name = "topic-mixture"
    term_weights: NDArray[np.float32]
    """Terms × rank: P(term | topic) for PLSA, and exp E[log P(term | topic)] for LDA."""
    prior: NDArray[np.float64]
    """LDA's α. PLSA has none, which is written as 0."""

    def transform(self, matrix: csr_array) -> NDArray[np.float32]:
        starts, terms = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        words = fold_in(starts, terms, matrix.data, self.term_weights, float(self.prior), FOLD_IN_STEPS)
        scale_to_unit_length(np.sqrt(words, out=words))
        return words

    def check(self, n_inputs: int) -> int:
        require(self.term_weights, np.float32, (n_inputs, None), low=0, high=1)
        require(self.prior, np.float64, (), low=0, high=1)
        return self.term_weights.shape[1]
