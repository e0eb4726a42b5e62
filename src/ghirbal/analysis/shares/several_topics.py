"""Shares where a post can have several topics.

Topics that go together raise each other's probabilities, so they cannot be corrected one by one. The held-out
rows show how mean probabilities follow the true shares, as a linear model, which is then inverted.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from ghirbal.analysis.shares.changes import Series
from ghirbal.analysis.shares.estimation import INTERVAL, Estimate
from ghirbal.analysis.shares.likelihoods import ASSUMED_LABELS, FEWEST_ROWS
from ghirbal.analysis.shares.tally import Tally
from ghirbal.model.model import Model

# A file's shares are expected to vary around the labels' by this part of a single post's variance.
SHIFT = 0.06
# What the linear model leaves out, as a part of each topic's unexplained variance for each unit of shift.
MISFIT = 0.01
_RIDGE = 1e-4


class SeveralTopicShares:
    trust = 1.0

    def __init__(self, model: Model, always: bool) -> None:
        size, held, self._always = len(model.priors), model.held_out, always
        self.tally, self._sums = Tally(2), np.zeros((0, 2 * size + 1))
        if held is None or len(held.targets) < FEWEST_ROWS:
            # The probabilities are taken as they stand.
            self._mix = self._usual = np.append(
                model.priors[:-1], np.prod(1 - model.priors[:-1]) * (not always)
            )
            self._spread = np.diag(self._mix * (1 - self._mix) + _RIDGE)
            self._slopes, self._noise, self._labels = np.eye(size), self._spread / 2, ASSUMED_LABELS * size
            return
        chances, on_topic = self._chances(held.posteriors.astype(np.float64))
        marks = held.targets[on_topic].astype(np.bool_)
        chances, truth = chances[on_topic], np.column_stack([marks, ~marks.any(axis=1) & (not always)])
        self._mix, self._usual, self._labels = truth.mean(axis=0), chances.mean(axis=0), len(truth)
        self._spread = np.cov(truth.T) + _RIDGE * np.eye(size)
        centred = truth - self._mix
        self._slopes = np.linalg.solve(self._spread, centred.T @ chances / len(truth)).T
        self._noise = np.cov((chances - centred @ self._slopes.T).T) + _RIDGE * np.eye(size)

    def add(self, posteriors: NDArray, groups: NDArray[np.int64], n_groups: int) -> None:
        highest = posteriors.max(axis=1)
        self.tally.add(np.column_stack([highest, (1 - highest) * (highest > 0)]), groups, n_groups)
        chances, on_topic = self._chances(posteriors)
        self._sums = np.pad(self._sums, ((0, n_groups - len(self._sums)), (0, 0)))
        np.add.at(self._sums, groups, np.column_stack([on_topic, chances, chances**2]) * on_topic[:, None])

    def regroup(self, new_groups: NDArray[np.int64]) -> None:
        self._sums = self.tally.regroup(new_groups) @ self._sums

    @cached_property
    def overall(self) -> Estimate:
        return self.estimate(np.arange(len(self.tally)))

    def estimate(self, groups: NDArray[np.int64], draws: int = 0) -> Estimate:
        """In closed form, so with no draws."""
        cells, sums = self.tally.cells(groups), self._sums[groups].sum(axis=0)
        posts, on_topic = cells.posts.sum() + cells.unread, sums[0]
        bounds = np.zeros((3, len(self._mix)))
        if on_topic:
            bounds = self._invert(sums[1 : 1 + len(self._mix)] / on_topic, cells.copies / on_topic) * on_topic
        bounds[:, -1] = bounds[:, -1] * (not self._always) + posts - on_topic
        return Estimate(*bounds / posts)

    def series(self) -> Series:
        posts = self.tally.posts()
        sums, squares = np.split(self._sums[:, 1:], 2, axis=1)
        variance = squares.sum(axis=0) / posts.sum() - (sums.sum(axis=0) / posts.sum()) ** 2
        return Series.of(sums / posts[:, None], variance, posts)

    def _invert(self, means: NDArray, sampling: float) -> NDArray[np.float64]:
        """The posterior of a Gaussian model. The further the shift, the more the slopes' error tells."""
        prior, distance = self._spread * (SHIFT + sampling), 0.0
        for _ in range(2):
            noise = self._noise * (sampling + (1 + distance) / self._labels)
            noise += MISFIT * distance * np.diag(np.diag(self._noise))
            gain = np.linalg.solve(self._slopes @ prior @ self._slopes.T + noise, self._slopes @ prior).T
            shift = gain @ (means - self._usual)
            distance = shift @ np.linalg.solve(self._spread, shift)
        errors = np.sqrt(np.diag(prior - gain @ self._slopes @ prior).clip(0))
        return np.clip(self._mix + shift + np.outer(ndtri([0.5, *INTERVAL]), errors), 0, 1)

    def _chances(self, posteriors: NDArray) -> tuple[NDArray, NDArray[np.bool_]]:
        """Each topic's chance, and that of none, if a text is of the labels' kind; and whether it is."""
        of_kind = np.maximum(1 - posteriors[:, -1:], 1e-6)
        chances = np.minimum(posteriors[:, :-1] / of_kind, 1)
        none = np.prod(1 - chances, axis=1) * (not self._always)
        return np.column_stack([chances, none]), posteriors.any(axis=1) & (of_kind[:, 0] >= 0.5)
