"""Shares where a post has one topic at most."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.shares.changes import Series
from ghirbal.analysis.shares.estimation import (
    DRAWS,
    Estimate,
    estimate_shares,
    towards_counting,
    with_sampling_error,
)
from ghirbal.analysis.shares.likelihoods import Likelihoods
from ghirbal.analysis.shares.tally import Tally
from ghirbal.model.model import Model
from ghirbal.model.parts import HeldOut

# How near to an expected mix a file may be, loosely and closely, in posts' worth of evidence.
PRIOR_POSTS = (30, 500)


class OneTopicShares:
    def __init__(self, model: Model, always: bool) -> None:
        priors = model.priors * np.append(np.ones(len(model.topics)), not always)
        held = model.held_out or HeldOut(np.zeros((0, len(priors))), np.zeros(0, np.int64))
        posteriors, targets = held.posteriors.astype(np.float64), held.targets % len(priors)
        saw_stream = model.promise is not None and model.promise.covers == "stream"
        self._likelihoods = Likelihoods.fit(priors / priors.sum(), posteriors, targets, saw_stream)
        self.tally, self.trust = Tally(len(priors)), self._likelihoods.trust

    def add(self, posteriors: NDArray, groups: NDArray[np.int64], n_groups: int) -> None:
        self.tally.add(self._likelihoods(posteriors), groups, n_groups)

    def regroup(self, new_groups: NDArray[np.int64]) -> None:
        self.tally.regroup(new_groups)

    @cached_property
    def overall(self) -> Estimate:
        expected = np.vstack([posts * self._likelihoods.usual_mixes() for posts in PRIOR_POSTS])
        return self._estimate(np.arange(len(self.tally)), expected, DRAWS)

    def estimate(self, groups: NDArray[np.int64], draws: int) -> Estimate:
        """Where its posts say little, a part of the file is taken to be like the whole."""
        return self._estimate(
            groups, np.outer(np.minimum(PRIOR_POSTS, self._likeness), self.overall.share), draws
        )

    def series(self) -> Series:
        return Series.of(*self.tally.mean_posteriors(self.overall.share), self.tally.posts())

    @cached_property
    def _likeness(self) -> float:
        """How alike the groups are: a Dirichlet distribution's concentration, by the method of moments."""
        (means, trials), posts, mix = self.series(), self.tally.posts(), self.overall.share
        usual = np.average(means, axis=0, weights=posts)
        excess = np.average((means - usual) ** 2 - usual * (1 - usual) / trials, axis=0, weights=posts)
        # Mean posteriors follow a topic's true share only in part.
        variance = (excess * (trials[0] / posts[0]) ** 2).sum()
        return max(float(mix @ (1 - mix) / max(variance, 1e-9)) - 1, 0)

    def _estimate(self, groups: NDArray[np.int64], expected: NDArray, draws: int) -> Estimate:
        labels, doubt = self._likelihoods.labels, self._likelihoods.doubt
        cells = self.tally.cells(groups)
        estimate = estimate_shares(cells, labels, doubt, expected, draws)
        if self.trust < 1:
            return towards_counting(estimate, cells, self._likelihoods.priors, self.trust)
        # With no labels to check it, a model's certainty would make a few posts look like an exact share.
        return estimate if self._likelihoods.fitted.any() else with_sampling_error(estimate, cells)
