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
        centre = self.likelihoods.priors if expected is None else expected
        return estimate_shares(self.tally.cells(groups), self.likelihoods.labels, centre, draws)

    def series(self, mix: NDArray) -> Series:
        means, variance = self.tally.mean_posteriors(mix)
        return Series.of(means[:, self.shown], variance[self.shown], self.tally.posts() / self.tally.copies())


def choices_of(model: Model, always: bool) -> list[Choice]:
    """Their shown classes, end to end, are the model's topics and then "no topic"."""
    priors, held = model.priors.copy(), model.held_out
    if not model.several:
        priors[-1] *= not always
        targets = None if held is None else held.targets % len(priors)
        return [_choice(model, lambda posteriors: posteriors, slice(None), priors / priors.sum(), targets)]

    choices = []
    for topic, prior in enumerate(priors[:-1]):
        targets = None if held is None else np.where(held.targets[:, topic], 0, 1)
        choices.append(
            _choice(model, partial(_it_or_not, topic), slice(1), np.array([prior, 1 - prior]), targets)
        )
    none = max(priors[-1], np.prod(1 - priors[:-1])) * (not always)
    targets = None if held is None else np.where(held.targets.any(axis=1), 0, 1)
    return [*choices, _choice(model, _any_or_none, slice(1, 2), np.array([1 - none, none]), targets)]


def _choice(
    model: Model,
    classes: Callable[[NDArray], NDArray],
    shown: slice,
    priors: NDArray,
    targets: NDArray | None,
) -> Choice:
    held = None if model.held_out is None else classes(model.held_out.posteriors.astype(np.float64))
    return Choice(classes, shown, Likelihoods.fit(priors, held, targets), Tally(len(priors)))


def _it_or_not(topic: int, posteriors: NDArray) -> NDArray:
    return _two_classes(posteriors[:, topic], posteriors)


def _any_or_none(posteriors: NDArray) -> NDArray:
    on_topic = np.maximum(1 - posteriors[:, -1:], 1e-9)
    missed = np.prod(np.clip(1 - posteriors[:, :-1] / on_topic, 0, 1), axis=1)
    return _two_classes(on_topic[:, 0] * (1 - missed), posteriors)


def _two_classes(first: NDArray, posteriors: NDArray) -> NDArray:
    return np.column_stack([first, 1 - first]) * posteriors.any(axis=1, keepdims=True)
