"""From the likelihoods of some posts to each topic's share of them, with a 90% interval.

The likelihood is that of Saerens et al. (2002). A model fitted on few labels makes the same errors all
through a file, so more posts stop helping: the file counts as a smaller one, of its effective size.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from ghirbal.analysis.prevalence.kernels import sample_shares
from ghirbal.analysis.prevalence.tally import Cells

INTERVAL = (0.05, 0.95)
DRAWS, WARM_UP, EM_STEPS = 1500, 100, 30
# The prior chance that a mix is near an expected one, and how near, in posts' worth of evidence.
CHANCE_OF_NEAR, PRIOR_POSTS = 0.5, (30, 500)
POSTS_PER_TOPIC = 0.5
# Calibration shares strength between topics, as if each had ten more labels. But it is never quite the
# right shape, so a label is worth less than a post whose topic is known.
BORROWED_LABELS, LABEL_WORTH = 10, 0.8


class Estimate(NamedTuple):
    """Shares from 0 to 1, with "no topic" last."""

    share: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def estimate_shares(
    cells: Cells, labels: NDArray, doubt: float, expected: NDArray, draws: int = DRAWS
) -> Estimate:
    """`labels` counts each topic's held-out rows. `expected` has mixes to lean to, one a row.

    `doubt` is the standard deviation of an error in the last topic's log likelihood, the same for every post.
    """
    n_read, bounds = cells.posts.sum(), np.zeros((3, len(labels)))
    if n_read:
        live = cells.likelihoods.any(axis=0)
        likelihoods = np.ascontiguousarray(cells.likelihoods[:, live])
        centres = np.atleast_2d(expected)[:, live] + 1e-9
        start = likeliest_mix(likelihoods, cells.posts)
        model_error = (start**2 / (LABEL_WORTH * labels[live] + BORROWED_LABELS)).sum()
        size = max(1 / (cells.copies / n_read + model_error), 1)
        priors, chances = _priors(centres / centres.sum(axis=1, keepdims=True))
        posts = cells.posts * size / n_read
        # The error sweeps its range slowly, so that the draws keep up with it.
        errors = np.pad(ndtri((np.arange(draws) + 0.5) / draws), (WARM_UP, 0), "edge") * doubt * live[-1]
        sampled = sample_shares(likelihoods, posts, start, priors, np.log(chances), np.exp(errors))
        bounds[:, live] = _summarise(sampled[WARM_UP:], size) * n_read
    bounds[:, -1] += cells.unread
    return Estimate(*np.clip(bounds / (n_read + cells.unread), 0, 1))


def _priors(centres: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mix is anything at all, or else near one of `centres`."""
    near = np.vstack([posts * centres for posts in PRIOR_POSTS])
    chances = np.r_[1 - CHANCE_OF_NEAR, np.full(len(near), CHANCE_OF_NEAR / len(near))]
    return POSTS_PER_TOPIC + np.pad(near, ((1, 0), (0, 0))), chances


def likeliest_mix(likelihoods: NDArray, posts: NDArray) -> NDArray[np.float64]:
    """A few steps of expectation-maximisation."""
    mix = np.ones(likelihoods.shape[1])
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
