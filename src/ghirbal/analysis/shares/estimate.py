"""Shares with their 90% intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

Z = float(ndtri(0.95))
# How far a model's log odds are off within one group of a file, as a standard deviation.
# benchmarks/scorecard/jobs/share_groups.py measures it.
GROUP_BIAS = 0.5


class Estimate(NamedTuple):
    """From 0 to 1, with "no topic" last."""

    share: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def with_interval(share: NDArray, variance: NDArray, trials: NDArray | float) -> NDArray[np.float64]:
    """Share, low and high. The interval leans inwards as Wilson's does for so many trials.

    >>> with_interval(np.array([0.5, 0]), np.array([0.25, 0]) / 400, 400).round(3).T.tolist()
    [[0.5, 0.459, 0.541], [0.0, 0.0, 0.007]]
    """
    pull = Z**2 / trials
    centre, half = (share + pull / 2) / (1 + pull), np.sqrt(Z**2 * variance + pull**2 / 4) / (1 + pull)
    return np.array([share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)])


def beside_known(bounds: NDArray, weight: float, known: NDArray) -> NDArray[np.float64]:
    """Add the weight that each answer is `known` to have to the bounds for other posts of this `weight`."""
    return np.clip((bounds * weight + known) / (weight + known.sum()), 0, 1)
