"""Turn a model's posteriors into likelihoods, which hold under any mix of topics."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_ROWS = 30
SCALING_STEPS = 20
# Held-out posteriors are stored in half precision, which ends here.
LEAST = 1e-7
# Without a stream to learn from, this share of the off-topic texts is taken to pass for the topics.
# They score like the most doubtful labelled rows: their density grows as this power of the rank in doubt.
NEIGHBOUR_SHARE, NEIGHBOUR_POWER = 0.12, 6


class Likelihoods(NamedTuple):
    of_cells: NDArray[np.float64]
    labels: NDArray[np.float64]
    """The held-out rows of each answer."""
    evidence: float
    """How much likelier a held-out row is under its own answer than under another: the mean log ratio."""


def fit_likelihoods(
    posteriors: NDArray, priors: NDArray, held_out: NDArray, truth: NDArray, saw_stream: bool
) -> Likelihoods | None:
    """None if too few rows were held out. An answer whose prior is 0 is never given.

    Each answer's posteriors are scaled until the held-out rows give back their own mix. Any topic may be
    large in a file, so that mix is made more even: a topic weighs the square root of its rows.
    """
    labels = truth.sum(axis=0)
    fitted = labels > 0
    if len(truth) < FEWEST_ROWS or fitted.sum() < 2:
        return None
    seen, truth, sizes = held_out[:, fitted] + LEAST, truth[:, fitted], labels[fitted]
    weights, scales = truth @ sizes**-0.5, 1 / sizes
    for _ in range(SCALING_STEPS):
        scales /= (weights / (seen @ (scales * sizes**0.5))) @ seen * scales
    logs = np.log(seen * scales)
    gaps = ((logs * truth).sum(axis=1) - logs.mean(axis=1)) * len(sizes) / (len(sizes) - 1)

    factors = (priors > 0) / (priors + LEAST)
    factors[fitted] = scales / np.average(scales * np.maximum(priors[fitted], LEAST), weights=sizes)
    ratios = (posteriors + LEAST) * factors
    if factors[-1] and not fitted[-1] and not saw_stream:
        ranks = np.searchsorted(np.sort(held_out[:, -1]), posteriors[:, -1]) / len(held_out)
        neighbours = ratios[:, :-1].mean(axis=1) * (NEIGHBOUR_POWER + 1) * ranks**NEIGHBOUR_POWER
        ratios[:, -1] += NEIGHBOUR_SHARE * (neighbours - ratios[:, -1])
    return Likelihoods(ratios, labels, float(np.mean(gaps @ truth / sizes)))
