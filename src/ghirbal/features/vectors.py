"""Arithmetic on vectors of texts and words."""

import numpy as np
from numpy.typing import NDArray


def unit(vectors: NDArray) -> NDArray[np.float32]:
    """Vectors of length 1. Zeros stay zeros."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))
