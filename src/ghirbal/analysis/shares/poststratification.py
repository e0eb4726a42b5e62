"""Shares from a labelled sample: multilevel regression and poststratification (Gelman and Little, 1997).

The sample's labels are regressed on what the model says of each post and of its group as a whole, with an
intercept for each group. The regression then answers for every post that has no label.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, logit

from ghirbal.analysis.shares.cells import CellCounts
from ghirbal.analysis.shares.estimate import GROUP_BIAS, Z, beside_known, with_interval
from ghirbal.analysis.shares.multilevel import MOST_STEPS, Observations, fit, likely_spread
from ghirbal.corpus.periods import FEWEST_POSTS

# No model is trusted beyond these odds.
LEAST_PROBABILITY = 1e-3
# Before any label, the model is taken at its word: no offset, a slope of 1, and nothing for the group.
AS_THE_MODEL_SAYS = np.array([0.0, 1.0, 0.0])
TINY = np.finfo(np.float64).tiny


class Matches(NamedTuple):
    """The file's posts that have a label: one row for each group that a post is in."""

    groups: NDArray[np.int32]
    cells: NDArray[np.int32]
    weights: NDArray[np.float64]
    draws: NDArray[np.float64]
    """The part of one random draw that each stands for. It is 0 for a post that was not drawn at random."""
    posteriors: NDArray[np.float64]
    """From a model that was not shown the post."""
    truth: NDArray[np.float64]


class Poststratification:
    def __init__(self, counts: CellCounts, matches: Matches) -> None:
        groups, cells, weights, draws, posteriors, truth = matches
        n_groups, ones = counts.posts.shape[0], np.ones(len(groups))
        in_group = csr_array((ones, (groups, np.arange(len(groups)))), (n_groups, len(groups)))
        self._known, self._posts = (in_group * weights) @ truth, counts.posts.sum(axis=1)
        self._possible = truth.max(axis=0) + counts.posteriors.max(axis=0) > 0
        of_cells, posteriors = _filled(counts.posteriors, truth), _filled(posteriors, truth)

        unlabelled = counts.posts - counts.spread(groups, cells, ones)
        leanings = _leanings(unlabelled @ of_cells + in_group @ posteriors)
        predictors = _predictors(posteriors, leanings[groups])
        seen = Observations(predictors, truth, groups, csr_array(in_group * draws), AS_THE_MODEL_SAYS)
        spread = likely_spread(seen)
        # A model that learnt a group's words from these labels hides their chance error from the regression,
        # so the intervals allow for more than the spread that shows.
        best, self._posterior = fit(seen, spread), fit(seen, float(np.hypot(spread, GROUP_BIAS)))

        fitted = expit((predictors * best.coefficients).sum(axis=2) + best.intercepts[groups])
        factors = _raking_factors(fitted * self._possible, draws)

        rest = (counts.weights - counts.spread(groups, cells, weights)) * (unlabelled > 0)
        squares = (counts.squares - counts.spread(groups, cells, weights**2)) * (unlabelled > 0)
        totals = []
        for group in range(n_groups):
            used, weight, square = CellCounts(of_cells, unlabelled, rest, squares).part(np.array([group]))
            x = _predictors(of_cells[used], leanings[group])
            chances = expit((x * best.coefficients).sum(axis=2) + best.intercepts[group]) * factors
            chances /= chances.sum(axis=1, keepdims=True)
            doubts = chances * (1 - chances)
            totals.append(
                (weight @ chances, np.einsum("c,ca,cai->ai", weight, doubts, x), square.clip(0) @ doubts)
            )
        # For each group and answer: the weight that is expected, its gradient, and its variance.
        self._sums, self._gradients, self._noise = map(np.array, zip(*totals, strict=True))

    def estimate(self, groups: NDArray[np.int64], biased: bool = False) -> NDArray[np.float64]:
        """Share, low and high for each answer. The labels show the groups' own bias, so none is added."""
        sums = self._sums[groups].sum(axis=0)
        rest = max(sums.sum(), TINY)
        share, variance = sums / rest, self._variance(groups) / rest / rest
        trials = np.maximum(share * (1 - share), TINY) / np.maximum(variance, TINY)
        bounds = with_interval(share, variance, trials) * self._possible
        return beside_known(bounds, rest, self._known[groups].sum(axis=0))

    def labels_needed(self, groups: NDArray[np.int64], margin: float) -> float:
        """How many more of these groups' posts to label, for every interval to be within ± `margin`."""
        rest = self._sums[groups].sum()
        total = rest + self._known[groups].sum()
        variance = self._variance(groups) / total**2
        if not (wide := variance > (margin / Z) ** 2).any():
            return 0
        of_a_post, posts = self._gradients[groups, :, 0].sum(axis=0)[wide] / rest, self._posts[groups].sum()
        of_weights = (self._noise[groups].sum(axis=0)[wide] / rest**2 - of_a_post / posts).clip(0)

        def labels_for(variance: NDArray | float) -> NDArray[np.float64]:
            """Solves variance = (of_a_post / labels + of_weights) × (1 - labels / posts)."""
            middle = variance + of_a_post / posts - of_weights
            return 2 * of_a_post / (middle + np.sqrt(middle**2 + 4 * of_a_post * of_weights / posts))

        return float((labels_for((margin / Z) ** 2) - labels_for(variance[wide])).max())

    def _variance(self, groups: NDArray[np.int64]) -> NDArray[np.float64]:
        """Of each answer's total weight: from the coefficients, the intercepts, and the posts themselves."""
        gradients, posterior = self._gradients[groups], self._posterior
        shared = (gradients - gradients[..., :1] * posterior.couplings[groups]).sum(axis=0)
        own = gradients[..., 0] ** 2 / posterior.precisions[groups] + self._noise[groups]
        return np.einsum("ai,aij,aj->a", shared, posterior.covariance, shared) + own.sum(axis=0)


def _raking_factors(chances: NDArray, draws: NDArray) -> NDArray[np.float64]:
    """Making each post's chances add up to 1 would move the answers' totals off the labels'. These undo that.

    It matters where the model is blind to one answer, whose chance is then middling for every post.
    """
    totals = draws @ chances
    factors = (totals > 0).astype(np.float64)
    for _ in range(MOST_STEPS):
        scaled = chances * factors
        factors *= totals / np.maximum(draws @ (scaled / scaled.sum(axis=1, keepdims=True)), TINY)
        factors /= factors.max()
    return factors


def _filled(posteriors: NDArray, truth: NDArray) -> NDArray[np.float64]:
    """A post with no known word has no topic, unless the labels say that every post has one."""
    blank = np.eye(truth.shape[1])[-1] if truth[:, -1].any() else truth.mean(axis=0)
    return np.where(posteriors.any(axis=1, keepdims=True), posteriors, blank)


def _leanings(sums: NDArray) -> NDArray[np.float64]:
    """How far each group's mean posteriors are from the file's, in log odds, shrunk if it is small."""
    usual = sums.sum(axis=0) / sums.sum()
    padded = sums + FEWEST_POSTS * usual
    return _log_odds(padded / padded.sum(axis=1, keepdims=True)) - _log_odds(usual)


def _predictors(posteriors: NDArray, leanings: NDArray) -> NDArray[np.float64]:
    return np.stack(np.broadcast_arrays(1.0, _log_odds(posteriors), leanings), axis=-1)


def _log_odds(probabilities: NDArray) -> NDArray[np.float64]:
    return logit(np.clip(probabilities, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
