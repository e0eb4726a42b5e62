"""Arithmetic on vectors of texts and words."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def unit(vectors: NDArray) -> NDArray[np.float32]:
    """Vectors of length 1. Zeros stay zeros."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))


def unit_rows(matrix: "csr_array") -> "csr_array":
    """`unit` for sparse rows, in place."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(lengths, np.float32(1e-9)), np.diff(matrix.indptr))
    return matrix
