"""Find where a topic's share differs between groups by more than chance.

The test is on mean posteriors, which vary only by chance while the mix stays the same, however well or
badly the model is calibrated.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, xlogy

FALSE_ALARMS = 0.05
"""The chance of any finding at all in a file whose mix never changes."""
# A longer series is taken in this many stretches. Between groups, the clearest differences are kept.
MOST_STRETCHES, MOST_DIFFERENCES = 400, 200
# With this many periods, their differences show how much more the shares vary than independent posts would.
FEWEST_FOR_DISPERSION, MEDIAN_SQUARED_NORMAL = 10, 0.455


class Contrast(NamedTuple):
    topic: int
    before: NDArray[np.int64]
    after: NDArray[np.int64]


class Series(NamedTuple):
    """Groups × topics."""

    means: NDArray[np.float64]
    trials: NDArray[np.float64]
    """The number of coin tosses whose share of heads would vary as each mean does."""

    @classmethod
    def of(cls, means: NDArray, variance: NDArray, posts: NDArray) -> "Series":
        overall = np.average(means, axis=0, weights=posts)
        softness = np.clip(variance / np.maximum(overall * (1 - overall), 1e-12), 0.05, 1)
        return cls(means, posts[:, None] / softness)


def steps_in_time(series: Series) -> Iterator[Contrast]:
    """Each topic's rises and falls. Steps in one direction are one change, from first level to last."""
    n_groups, n_topics = series.means.shape
    if n_groups < 2:
        return
    edges = np.unique(np.linspace(0, n_groups, MOST_STRETCHES + 1).astype(np.int64))
    trials, heads = (np.add.reduceat(a, edges[:-1]) for a in (series.trials, series.means * series.trials))
    penalty = chdtri(1, FALSE_ALARMS / n_topics / (len(edges) - 2)) * _dispersion(heads, trials)
    for topic, cuts in enumerate(_best_cuts(heads, trials, penalty)):
        levels = np.add.reduceat(heads[:, topic], cuts[:-1]) / np.add.reduceat(trials[:, topic], cuts[:-1])
        stretches = [np.arange(start, end) for start, end in pairwise(edges[cuts])]
        turns = np.flatnonzero(np.diff(np.diff(levels) > 0)) + 1
        for first, last in pairwise(sorted({0, *turns.tolist(), len(levels) - 1})):
            yield Contrast(topic, stretches[first], stretches[last])


def unlike_the_rest(series: Series) -> Iterator[Contrast]:
    """Each group that differs from the others together. Of two groups, only the higher."""
    n_groups, n_topics = series.means.shape
    if n_groups < 2:
        return
    trials, heads = series.trials, series.means * series.trials
    all_heads, all_trials = heads.sum(axis=0), trials.sum(axis=0)
    gain = _cost(all_heads, all_trials) - _cost(heads, trials) - _cost(all_heads - heads, all_trials - trials)
    found = gain > chdtri(1, FALSE_ALARMS / n_topics / (n_groups - 1))
    if n_groups == 2:
        found &= series.means > all_heads / all_trials
    clearest = np.argsort(-gain[found], kind="stable")[:MOST_DIFFERENCES]
    for group, topic in np.argwhere(found)[clearest].tolist():
        yield Contrast(topic, np.delete(np.arange(n_groups), group), np.array([group]))


def _best_cuts(heads: NDArray, trials: NDArray, penalty: NDArray) -> Iterator[list[int]]:
    """Optimal partitioning (Jackson et al., 2005) of every topic's series, into stretches of one level."""
    heads, trials = (np.pad(a.cumsum(axis=0), ((1, 0), (0, 0))) for a in (heads, trials))
    best, previous = np.zeros_like(heads), np.zeros(heads.shape, np.int64)
    for end in range(1, len(heads)):
        costs = best[:end] + _cost(heads[end] - heads[:end], trials[end] - trials[:end]) + penalty
        best[end], previous[end] = costs.min(axis=0), costs.argmin(axis=0)
    for topic in range(heads.shape[1]):
        cuts = [len(heads) - 1]
        while cuts[-1]:
            cuts.append(int(previous[cuts[-1], topic]))
        yield cuts[::-1]


def _cost(heads: NDArray, trials: NDArray) -> NDArray[np.float64]:
    """Minus twice the binomial log likelihood."""
    share = np.clip(heads / trials, 0, 1)
    return -2 * trials * (xlogy(share, share) + xlogy(1 - share, 1 - share))


def _dispersion(heads: NDArray, trials: NDArray) -> NDArray[np.float64]:
    if len(heads) < FEWEST_FOR_DISPERSION:
        return np.ones(heads.shape[1])
    apart = _cost(heads, trials)
    gains = _cost(heads[1:] + heads[:-1], trials[1:] + trials[:-1]) - apart[1:] - apart[:-1]
    return np.maximum(np.median(gains, axis=0) / MEDIAN_SQUARED_NORMAL, 1)
