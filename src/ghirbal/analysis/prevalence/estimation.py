"""From the likelihoods of some posts to each topic's share of them, with a 90% interval.

The likelihood is that of Saerens et al. (2002). A model fitted on few labels makes the same errors all
through a file, so more posts stop helping: the file counts as a smaller one, of its effective size.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.prevalence.kernels import sample_shares
from ghirbal.analysis.prevalence.tally import Cells

INTERVAL = (0.05, 0.95)
DRAWS, WARM_UP, EM_STEPS = 1500, 100, 30
# The prior is that the mix is anything at all, or else near the expected one, by so many posts' worth.
PRIOR_POSTS, PRIOR_CHANCES = (0, 30, 500), (0.6, 0.2, 0.2)
POSTS_PER_TOPIC = 0.6
# Calibration shares strength between topics, as if each had this many more labels.
BORROWED_LABELS = 10
LABEL_WORTH = 1.0


class Estimate(NamedTuple):
    """Shares from 0 to 1, with "no topic" last."""

    share: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def estimate_shares(cells: Cells, labels: NDArray, expected: NDArray, draws: int = DRAWS) -> Estimate:
    """`labels` counts each topic's held-out rows. `expected` is the mix to lean to if posts say little."""
    n_read, bounds = cells.posts.sum(), np.zeros((3, len(labels)))
    if n_read:
        live = cells.likelihoods.any(axis=0)
        likelihoods = np.ascontiguousarray(cells.likelihoods[:, live])
        centre = expected[live] + 1e-9
        start = likeliest_mix(likelihoods, cells.posts, centre)
        model_error = (start**2 / (LABEL_WORTH * labels[live] + BORROWED_LABELS)).sum()
        size = max(1 / (cells.copies / n_read + model_error), 1)
        priors = POSTS_PER_TOPIC + np.outer(PRIOR_POSTS, centre / centre.sum())
        posts = cells.posts * size / n_read
        sampled = sample_shares(likelihoods, posts, start, priors, np.log(PRIOR_CHANCES), WARM_UP + draws)
        bounds[:, live] = _summarise(sampled[WARM_UP:], size) * n_read
    bounds[:, -1] += cells.unread
    return Estimate(*np.clip(bounds / (n_read + cells.unread), 0, 1))


def likeliest_mix(likelihoods: NDArray, posts: NDArray, start: NDArray) -> NDArray[np.float64]:
    """A few steps of expectation-maximisation."""
    mix = start
    for _ in range(EM_STEPS):
        mix = mix * ((posts / (likelihoods @ mix)) @ likelihoods) + 1e-9
    return mix / mix.sum()


def _summarise(draws: NDArray, size: float) -> NDArray[np.float64]:
    # The median has the least absolute error, and leaves an absent topic at nothing.
    low, middle, high = np.quantile(draws, [INTERVAL[0], 0.5, INTERVAL[1]], axis=0)
    middle += 1e-9 * draws.mean(axis=0)
    middle /= middle.sum()
    # Under half a post cannot be told from none, nor all but half a post from all.
    low[low * size < 0.5] = 0
    high[(1 - high) * size < 0.5] = 1
    return np.array([middle, np.minimum(low, middle), np.maximum(high, middle)])
