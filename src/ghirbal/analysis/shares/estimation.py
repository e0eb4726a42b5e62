"""From the likelihoods of some posts to each topic's share of them, with a 90% interval.

The likelihood is that of Saerens et al. (2002). A model fitted on few labels makes the same errors all
through a file, so more posts stop helping: the file counts as a smaller one, of its effective size.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from ghirbal.analysis.shares.kernels import sample_shares
from ghirbal.analysis.shares.tally import Cells

INTERVAL = (0.05, 0.95)
DRAWS, WARM_UP, EM_STEPS = 1500, 60, 30
# The prior chance that a mix is near an expected one.
CHANCE_OF_NEAR = 0.5
POSTS_PER_TOPIC = 0.5
# Counting favours small topics a little, as the model's own answers do.
PRIOR_POWER = 0.65
# Calibration shares strength between topics, as if each had ten more labels. But it is never quite the
# right shape, so a label is worth less than a post whose topic is known.
BORROWED_LABELS, LABEL_WORTH = 10, 0.9


class Estimate(NamedTuple):
    """Shares from 0 to 1, with "no topic" last."""

    share: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def estimate_shares(
    cells: Cells, labels: NDArray, doubt: float, expected: NDArray, draws: int = DRAWS
) -> Estimate:
    """`labels` counts each topic's held-out rows. `expected` has mixes to lean to, one a row, in posts.

    `doubt` is the standard deviation of an error in the last topic's log likelihood, the same for every post.
    """
    n_read, bounds = cells.posts.sum(), np.zeros((3, len(labels)))
    if n_read:
        live = cells.likelihoods.sum(axis=0) > 0
        likelihoods = np.ascontiguousarray(cells.likelihoods[:, live])
        start = likeliest_mix(likelihoods, cells.posts)
        model_error = (start**2 / (LABEL_WORTH * labels[live] + BORROWED_LABELS)).sum()
        size = max(1 / (cells.copies / n_read + model_error), 1)
        priors, chances = _priors(expected[:, live])
        posts = cells.posts * size / n_read
        # The error sweeps its range slowly, so that the draws keep up with it.
        errors = np.pad(ndtri((np.arange(draws) + 0.5) / draws), (WARM_UP, 0), "edge") * doubt * live[-1]
        sampled = sample_shares(likelihoods, posts, start, priors, np.log(chances), np.exp(errors))
        bounds[:, live] = _summarise(sampled[WARM_UP:], size) * n_read
    bounds[:, -1] += cells.unread
    return Estimate(*np.clip(bounds / (n_read + cells.unread), 0, 1))


def towards_counting(estimate: Estimate, cells: Cells, priors: NDArray, trust: float) -> Estimate:
    """Go back part of the way to the shares of the likeliest topics, and widen the intervals to match."""
    answers = (cells.likelihoods * priors**PRIOR_POWER).argmax(axis=1)
    counts = np.bincount(answers, cells.posts, len(priors)) + cells.unread * np.eye(len(priors))[-1]
    share, low, high = estimate
    gap = counts / counts.sum() - share
    moved = share + (1 - trust) * gap
    gap *= np.sqrt(1 - trust**2)
    below, above = np.hypot(share - low, gap), np.hypot(high - share, gap)
    return Estimate(moved, np.maximum(moved - below, 0), np.minimum(moved + above, 1))


def with_sampling_error(estimate: Estimate, cells: Cells) -> Estimate:
    """Widen the intervals by Wilson's, as for posts drawn at random from a larger stream."""
    share, low, high = estimate
    pull = ndtri(INTERVAL[1]) ** 2 / (cells.posts.sum() + cells.unread)
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    below, above = np.hypot(share - low, share - centre + half), np.hypot(high - share, centre + half - share)
    return Estimate(share, np.maximum(share - below, 0), np.minimum(share + above, 1))


def _priors(near: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mix is anything at all, or else near an expected one."""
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
    middle[middle < 1e-8 * middle.max()] = 0
    middle /= middle.sum()
    # Under half a post cannot be told from none, nor all but half a post from all.
    low[low * size < 0.5] = 0
    high[(1 - high) * size < 0.5] = 1
    return np.array([middle, np.minimum(low, middle), np.maximum(high, middle)])
