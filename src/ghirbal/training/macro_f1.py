"""Macro-F1, for choosing settings and for what training reports."""

import numpy as np
from numpy.typing import NDArray


def macro_f1(true: NDArray[np.bool_], given: NDArray[np.bool_]) -> float:
    """The mean F1 of the topics that are true or given at least once. Both masks are rows × topics.

    >>> macro_f1(np.bool_([[1, 0], [0, 1]]), np.bool_([[1, 0], [0, 0]]))
    0.5
    """
    right, totals = (true & given).sum(axis=0), true.sum(axis=0) + given.sum(axis=0)
    return float(np.mean(2 * right[totals > 0] / totals[totals > 0])) if totals.any() else 0.0
