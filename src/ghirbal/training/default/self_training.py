"""Learn from unlabelled texts: guess the labels of the clearest, fit them too, and guess again."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.threads import map_in_threads
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.svm import Linear, SvmSettings, fit_svm
from ghirbal.training.default.training_set import TrainingSet

FEWEST_UNLABELLED = 100
# Of the rows that a topic is expected to have, the likeliest are learnt from, and those after are left out.
# Any rows beyond them all have no topic.
LEARNT, LEFT_OUT = 0.6, 1.2


class Guesses(NamedTuple):
    """For each unlabelled row."""

    targets: NDArray[np.int64]
    are_fitted: NDArray[np.bool_]


Guesser = Callable[[NDArray[np.float32]], Guesses]


def self_train(
    data: TrainingSet,
    prior: Linear,
    settings: SvmSettings,
    folds: NDArray[np.int64],
    first: Guesses,
    guesser: Callable[[CrossFit], Guesser],
) -> CrossFit:
    """Fit the labels and the `first` guesses, then guess anew and fit again. `prior` is added to each fit.

    `guesser` takes the first fit, and gives the function from unlabelled rows' scores to guesses.
    Each of the labels' `folds` makes its own guesses, or a held-out row would be taught back to itself.
    A row in fold -1 is never held out. Each half of the unlabelled rows is scored by a fit on the other.
    """
    targets, n_folds, every_row = (
        data.examples.targets,
        max(folds.max() + 1, 1),
        np.arange(len(data.rows.vectors)),
    )
    halves = every_row % 2
    fold_of_row = np.append(folds, data.unlabelled // 2 % n_folds)

    def fit(fold: int, guesses: Guesses, half: int) -> Linear:
        labelled = np.flatnonzero(folds != fold)
        guessed = np.flatnonzero((halves[data.unlabelled] != half) & guesses.are_fitted)
        return fit_svm(
            data.rows,
            np.append(labelled, data.unlabelled[guessed]),
            np.append(targets[labelled], guesses.targets[guessed]),
            len(prior.bias),
            settings,
        ).plus(prior)

    def fit_fold(guesses: list[Guesses], fold: int) -> tuple[Linear, NDArray[np.float32]]:
        even, odd = (fit(fold, guesses[fold], half) for half in (0, 1))
        return even.plus(odd), np.where(halves[:, None], odd.score(data.rows), even.score(data.rows))

    def fit_folds(guesses: list[Guesses]) -> tuple[CrossFit, tuple[NDArray[np.float32], ...]]:
        fits, by_fold = zip(*map_in_threads(partial(fit_fold, guesses), range(n_folds)), strict=True)
        scores, held = np.choose(fold_of_row.clip(0)[:, None], by_fold), fold_of_row >= 0
        return CrossFit(
            reduce(Linear.plus, fits).times(0.5 / n_folds), every_row[held], scores[held]
        ), by_fold

    first_fit, by_fold = fit_folds([first] * n_folds)
    guess = guesser(first_fit)
    return fit_folds([guess(own[data.unlabelled]) for own in by_fold])[0]


def clearest(posteriors: NDArray, expected: NDArray) -> Guesses:
    """`expected` has each topic's number of rows. A further column of `posteriors` is that of no topic."""
    order = np.argsort(-posteriors[:, : len(expected)], axis=0, kind="stable")
    ranks = np.argsort(order, axis=0) / np.maximum(expected, 1e-9)
    nearest, rank = ranks.argmin(axis=1), ranks.min(axis=1)
    learnt, is_open = rank < LEARNT, posteriors.shape[1] > len(expected)
    return Guesses(np.where(learnt, nearest, NO_TOPIC_ID), learnt | (is_open & (rank >= LEFT_OUT)))
