"""Shares from a model alone: the mix of topics under which its answers are likeliest (Saerens et al., 2002).

A model fitted on few labels makes the same errors all through a file, so more posts stop helping: the file
counts as a smaller one, of its effective size.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ghirbal.analysis.shares.cells import CellCounts
from ghirbal.analysis.shares.estimate import GROUP_BIAS, Z, beside_known, with_interval
from ghirbal.analysis.shares.recalibration import LEAST, Recalibration

# Where no label says where "no topic" starts: the standard deviation of its log odds.
NO_TOPIC_BIAS = 1.0
# A Dirichlet prior that lets a topic be all but absent.
POSTS_PER_TOPIC = 0.02
MOST_STEPS, TOLERANCE = 300, 2e-5


class LabelShift:
    """With no recalibration, or with topics that overlap, the shares are those of the model's own answers."""

    def __init__(self, counts: CellCounts, recalibration: Recalibration | None) -> None:
        self._counts, self._recalibration = counts, recalibration
        self._possible = counts.posteriors.max(axis=0) > 0

    def estimate(self, groups: NDArray[np.int64], biased: bool = False) -> NDArray[np.float64]:
        """Share, low and high for each answer. `biased` allows for errors that are these groups' own."""
        cells, weights, squares = self._counts.part(groups)
        unread = np.zeros(len(self._possible))
        unread[-1] = weights[cells == 0].sum()
        cells, weights, squares = cells[cells > 0], weights[cells > 0], squares[cells > 0]
        if not len(cells):
            return beside_known(np.zeros((3, 1)), 0, unread)
        total, posteriors = weights.sum(), self._counts.posteriors[cells]
        weights, doubts = weights / total, 1 + LEAST - (posteriors**2).sum(axis=1)
        # Kish's effective number of posts, among those that the model may be wrong about.
        posts = max((weights @ doubts) / (squares / total**2 @ doubts), 1)
        counted = np.bincount(posteriors.argmax(axis=1), weights, len(unread))
        if (again := self._recalibration) is None:
            share, spread = counted, _covariance(posteriors, weights)
            variance = (np.diag(spread) + share * (1 - share)) / posts
        else:
            is_whole = len(groups) == self._counts.posts.shape[0]
            usual = again.labels if is_whole else self._whole
            likelihoods = again.likelihoods(again(posteriors) if again.overlaps else posteriors)
            share, variance, spread = _corrected(likelihoods, again.labels, weights, posts, usual)
            if again.overlaps:
                # The interval reaches as far as the correction would have gone.
                share, variance = counted, variance + ((share - counted) / Z) ** 2
        variance += biased * (GROUP_BIAS * np.diag(spread)) ** 2
        return beside_known(with_interval(share, variance, posts) * self._possible, total, unread)

    @cached_property
    def _whole(self) -> NDArray[np.float64]:
        return self.estimate(np.arange(self._counts.posts.shape[0]))[0] + LEAST


def _corrected(
    likelihoods: NDArray, labels: NDArray, weights: NDArray, posts: float, usual: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    """The shares, their variances, and the mean covariance of one post's answer."""
    fitted = labels > 0
    errors = fitted / np.maximum(labels, 1)
    mix = np.full(len(fitted), 1 / len(fitted))
    for _ in range(MOST_STEPS):
        share = mix * ((weights / (likelihoods @ mix)) @ likelihoods)
        size = 1 / (1 / posts + errors @ share**2)
        mix, before = (size * share + POSTS_PER_TOPIC) / (size + POSTS_PER_TOPIC * len(mix)), mix
        if np.abs(mix - before).max() < TOLERANCE:
            break

    # Laplace's approximation, in the log odds of the mix.
    spread = _covariance(_posteriors(likelihoods, mix), weights)
    information = (size + POSTS_PER_TOPIC * len(mix)) * _covariance(mix[None], np.ones(1)) - size * spread
    gain = np.linalg.solve(information + LEAST * np.eye(len(mix)), spread)
    variance = np.diag(spread @ gain + spread / size).clip(0)
    variance += (NO_TOPIC_BIAS * ~fitted[-1] * (spread + size * spread @ gain)[-1]) ** 2

    # The mix may well be the usual one. The two readings are averaged by their Akaike weights.
    usual = np.where(fitted, usual * mix[fitted].sum() / usual[fitted].sum(), mix)
    gained = size * weights @ np.log((likelihoods @ mix) / (likelihoods @ usual))
    differs = expit(gained - (fitted.sum() - 1))
    return differs * share + (1 - differs) * weights @ _posteriors(likelihoods, usual), variance, spread


def _posteriors(likelihoods: NDArray, mix: NDArray) -> NDArray[np.float64]:
    return likelihoods * mix / (likelihoods @ mix)[:, None]


def _covariance(posteriors: NDArray, weights: NDArray) -> NDArray[np.float64]:
    return np.diag(weights @ posteriors) - (posteriors.T * weights) @ posteriors
