"""A model's answer as choices between classes that exclude each other, which is what can be estimated.

A model of one topic a text makes one choice. A model of several makes one for each topic: it, or not.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.analysis.prevalence.changes import Series
from ghirbal.analysis.prevalence.estimation import DRAWS, Estimate, estimate_shares
from ghirbal.analysis.prevalence.likelihoods import Likelihoods
from ghirbal.analysis.prevalence.tally import Tally
from ghirbal.model.model import Model
from ghirbal.model.parts import HeldOut


@dataclass(frozen=True, eq=False)
class Choice:
    classes: Callable[[NDArray], NDArray]
    """From the model's posteriors to those of this choice. A text with no known word is of the last class."""
    shown: slice
    """The classes that are topics."""
    likelihoods: Likelihoods
    tally: Tally

    def add(self, posteriors: NDArray, groups: NDArray[np.int64], n_groups: int) -> None:
        self.tally.add(self.likelihoods(self.classes(posteriors)), groups, n_groups)

    def estimate(self, groups: ArrayLike, expected: NDArray | None = None, draws: int = DRAWS) -> Estimate:
        """Every class's share of these groups. It leans to the labels' mix, unless another is `expected`."""
        centre = self.likelihoods.usual_mixes() if expected is None else expected
        return estimate_shares(
            self.tally.cells(groups), self.likelihoods.labels, self.likelihoods.doubt, centre, draws
        )

    def series(self, mix: NDArray) -> Series:
        means, variance = self.tally.mean_posteriors(mix)
        return Series.of(means[:, self.shown], variance[self.shown], self.tally.posts() / self.tally.copies())


def choices_of(model: Model, always: bool) -> list[Choice]:
    """Their shown classes, end to end, are the model's topics and then "no topic"."""
    priors, n_topics = model.priors.copy(), len(model.topics)
    no_targets = np.zeros((0, n_topics) if model.several else 0, np.int64)
    held = model.held_out or HeldOut(np.zeros((0, n_topics + 1)), no_targets)

    def choice(
        classes: Callable[[NDArray], NDArray], shown: slice, mix: ArrayLike, targets: NDArray
    ) -> Choice:
        mix = np.asarray(mix) / np.sum(mix)
        likelihoods = Likelihoods.fit(mix, classes(held.posteriors.astype(np.float64)), targets)
        return Choice(classes, shown, likelihoods, Tally(len(mix)))

    if not model.several:
        priors[-1] *= not always
        return [choice(lambda posteriors: posteriors, slice(None), priors, held.targets % len(priors))]
    choices = [
        choice(
            partial(_it_or_not, topic), slice(1), [prior, 1 - prior], np.where(held.targets[:, topic], 0, 1)
        )
        for topic, prior in enumerate(priors[:-1])
    ]
    none = max(priors[-1], np.prod(1 - priors[:-1])) * (not always)
    return [
        *choices,
        choice(_any_or_none, slice(1, 2), [1 - none, none], np.where(held.targets.any(axis=1), 0, 1)),
    ]


def _it_or_not(topic: int, posteriors: NDArray) -> NDArray:
    return _two_classes(posteriors[:, topic], posteriors)


def _any_or_none(posteriors: NDArray) -> NDArray:
    on_topic = np.maximum(1 - posteriors[:, -1:], 1e-9)
    missed = np.prod(np.clip(1 - posteriors[:, :-1] / on_topic, 0, 1), axis=1)
    return _two_classes(on_topic[:, 0] * (1 - missed), posteriors)


def _two_classes(first: NDArray, posteriors: NDArray) -> NDArray:
    return np.column_stack([first, 1 - first]) * posteriors.any(axis=1, keepdims=True)
