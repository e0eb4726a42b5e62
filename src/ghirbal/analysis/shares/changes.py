"""Find where a topic's share differs, over time or between groups, by more than chance."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, xlogy

from ghirbal.analysis.shares.estimate import Estimate, Z
from ghirbal.corpus.periods import FEWEST_POSTS

FALSE_ALARMS = 0.05
"""The chance of any finding at all in a file whose mix never changes."""
# However certain, a change smaller than both of these is not worth telling.
LEAST_POINTS, LEAST_RATIO = 0.02, 1.5
MOST_FINDINGS = 200
# The search takes quadratic time, so a longer series is taken in this many stretches.
MOST_STRETCHES = 400
# With this many periods, their differences show how much more the shares vary than independent posts would.
FEWEST_FOR_DISPERSION = 10


class Contrast(NamedTuple):
    topic: int
    before: NDArray[np.int64]
    after: NDArray[np.int64]
    rose: bool


class Evidence(NamedTuple):
    """The groups' distinct posts. Their mean posteriors vary only by chance while the mix stays the same."""

    posts: NDArray[np.float64]
    sums: NDArray[np.float64]
    """Of posteriors: groups × topics."""
    softness: NDArray[np.float64]
    """For each topic, the variance of a post's posterior over that of a coin toss with the same mean."""


def steps_in_time(evidence: Evidence, groups: NDArray[np.int64], n_series: int) -> Iterator[Contrast]:
    """Each topic's rises and falls. Steps in one direction are one change, from first level to last."""
    if len(groups) < 2:
        return
    edges = np.unique(np.linspace(0, len(groups), MOST_STRETCHES + 1).astype(np.int64))
    posts, sums = (
        np.add.reduceat(values[groups], edges[:-1]) for values in (evidence.posts[:, None], evidence.sums)
    )
    n_tests = n_series * sums.shape[1] * (len(edges) - 2)
    penalty = chdtri(1, FALSE_ALARMS / n_tests) * np.maximum(evidence.softness, _jitter(sums, posts))
    for topic, cuts in enumerate(_best_cuts(sums, posts, penalty)):
        levels = np.add.reduceat(sums[:, topic], cuts[:-1]) / np.add.reduceat(posts[:, 0], cuts[:-1])
        stretches = [groups[start:end] for start, end in pairwise(edges[cuts])]
        turns = np.flatnonzero(np.diff(np.diff(levels) > 0)) + 1
        for first, last in pairwise(sorted({0, *turns.tolist(), len(levels) - 1})):
            yield Contrast(topic, stretches[first], stretches[last], bool(levels[last] > levels[first]))


def unlike_the_rest(estimates: Estimate, weights: NDArray, squares: NDArray) -> Iterator[Contrast]:
    """The clearest differences of one group from all the others. Of two groups, only the higher is told.

    A difference must pass chance and the error of the estimates, in which the model's bias is allowed for.
    """
    if (n_groups := len(weights)) < 2:
        return
    share, errors = estimates.share, (estimates.high - estimates.low) / (2 * Z)
    weights, squares = weights[:, None], squares[:, None]
    others = np.maximum(weights.sum() - weights, np.finfo(np.float32).tiny)
    gaps = share - ((weights * share).sum(axis=0) - weights * share) / others
    usual = (weights * share).sum(axis=0) / weights.sum()
    parts = (weights * errors) ** 2 + squares * usual * (1 - usual)
    variance = parts / weights**2 + (parts.sum(axis=0) - parts) / others**2
    clearness = gaps**2 / np.maximum(variance, np.finfo(np.float32).tiny)
    found = clearness > chdtri(1, FALSE_ALARMS / share.shape[1] / (n_groups if n_groups > 2 else 1))
    found &= (gaps > 0) | (n_groups > 2)
    for group, topic in np.argwhere(found)[
        np.argsort(-clearness[found], kind="stable")[:MOST_FINDINGS]
    ].tolist():
        yield Contrast(
            topic, np.delete(np.arange(n_groups), group), np.array([group]), gaps[group, topic] > 0
        )


def _best_cuts(sums: NDArray, posts: NDArray, penalty: NDArray) -> Iterator[list[int]]:
    """Optimal partitioning (Jackson et al., 2005) of every topic's series, into stretches of one level."""
    sums, posts = (np.pad(values.cumsum(axis=0), ((1, 0), (0, 0))) for values in (sums, posts))
    best, previous = np.zeros_like(sums), np.zeros(sums.shape, np.int64)
    for end in range(1, len(sums)):
        sizes = posts[end] - posts[:end]
        costs = np.where(
            sizes < FEWEST_POSTS, np.inf, best[:end] + _cost(sums[end] - sums[:end], sizes) + penalty
        )
        best[end], previous[end] = costs.min(axis=0), costs.argmin(axis=0)
    for topic in range(sums.shape[1]):
        cuts = [len(sums) - 1]
        while cuts[-1]:
            cuts.append(int(previous[cuts[-1], topic]))
        yield cuts[::-1]


def _cost(sums: NDArray, posts: NDArray) -> NDArray[np.float64]:
    """Minus twice the binomial log likelihood."""
    share = np.clip(sums / posts, 0, 1)
    return -2 * posts * (xlogy(share, share) + xlogy(1 - share, 1 - share))


def _jitter(sums: NDArray, posts: NDArray) -> NDArray[np.float64] | float:
    """The dispersion that neighbouring periods show, by the median, which a few real steps do not move."""
    if len(sums) < FEWEST_FOR_DISPERSION:
        return 0
    apart = _cost(sums, posts)
    gains = _cost(sums[1:] + sums[:-1], posts[1:] + posts[:-1]) - apart[1:] - apart[:-1]
    return np.median(gains, axis=0) / chdtri(1, 0.5)
