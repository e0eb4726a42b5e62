"""Learn "no topic" from the user's unlabelled stream, which mixes the topics with everything else.

This is learning from positive and unlabelled rows. The stream starts as the class of no topic, and gives up
the rows that turn out to be on topic.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, softmax

from ghirbal.threads import map_in_threads
from ghirbal.training.default.svm import USUAL_SHARPNESS, Linear, Settings, fit_svm
from ghirbal.training.default.training_set import Problem
from ghirbal.training.folds import assign_folds

FEWEST_STREAM_ROWS = 100
FOLDS, ROUNDS = 5, 1
# Of the rows that a topic is estimated to have, the likeliest are learnt from, and those after left out.
LEARNT, LEFT_OUT = 0.6, 1.2
TRUST_IN_GUESSES = 0.3
RIDGE, ROWS_FOR_FULL_RIDGE, LEXICON_WEIGHT = 1.7, 250, 2.0
# Priors, as the curvature that they add to the summed log loss. The second is that the stream's topics have
# the labels' relative sizes.
SHARPNESS_PRIOR, MIX_PRIOR, OFFSET_PRIOR = 4.0, 1.0, 0.3


class StreamFit(NamedTuple):
    linear: Linear
    scores: NDArray[np.float32]
    """For each of the problem's rows, from a fit without it."""


def fit_stream(problem: Problem, n_classes: int, rest: int, prior: Linear) -> StreamFit:
    """`rest` is the class of off-topic texts. `prior` is added to what is fitted.

    Each fold of the labels makes its own guesses, or a held-out row would be taught back to itself. Each
    half of the stream is scored by a fit on the other. The result is the mean of the last round's fits.
    """
    targets, n_stream = problem.examples.targets, len(problem.unlabelled)
    folds, halves = assign_folds(targets, problem.examples.groups, FOLDS), np.arange(n_stream) % 2
    guesses = [(np.full(n_stream, rest), np.ones(n_stream))] * FOLDS

    def fit(fold: int, half: int) -> Linear:
        classes, trust = guesses[fold]
        labelled, guessed = np.flatnonzero(folds != fold), np.flatnonzero((halves != half) & (trust > 0))
        rows = np.append(labelled, problem.unlabelled[guessed])
        ridge = RIDGE * len(rows) / max(len(targets), ROWS_FOR_FULL_RIDGE)
        settings = Settings(ridge, LEXICON_WEIGHT, rest_balance=0.5, epochs=4)
        weights = np.append(np.ones(len(labelled)), trust[guessed])
        return fit_svm(
            problem.rows, rows, np.append(targets[labelled], classes[guessed]), n_classes, settings, weights
        ).plus(prior)

    def fit_fold(fold: int) -> tuple[Linear, NDArray]:
        one, other = fit(fold, 0), fit(fold, 1)
        is_first = np.append(np.arange(len(targets)) % 2, halves) == 0
        return one.plus(other), np.where(
            is_first[:, None], one.score(problem.rows), other.score(problem.rows)
        )

    fold_of_row = np.append(folds, np.arange(n_stream) % FOLDS)
    for round_ in range(ROUNDS + 1):
        fits, by_fold = zip(*map_in_threads(fit_fold, range(FOLDS)), strict=True)
        scores = np.stack(by_fold)[fold_of_row, np.arange(len(fold_of_row))]
        if round_ < ROUNDS:
            sharpness, offsets = fit_mixture(scores[: len(targets)], targets, scores[len(targets) :], rest)
            guesses = [
                _guess(softmax(sharpness * one[len(targets) :] + offsets, axis=1), rest) for one in by_fold
            ]
    return StreamFit(reduce(Linear.plus, fits).times(0.5 / FOLDS), scores)


def fit_mixture(scores: NDArray, targets: NDArray, stream: NDArray, rest: int) -> tuple[float, NDArray]:
    """The sharpness and offsets that make a softmax of scores true of the stream, under its own mix.

    A labelled row is a draw from its class, whose density is the stream's times that class's probability
    over its share. This maximises that likelihood.
    """
    n_classes, rows = scores.shape[1], np.arange(len(targets))
    sizes, topics = np.bincount(targets, minlength=n_classes), np.arange(n_classes) != rest
    labelled, stream = (
        USUAL_SHARPNESS * (part - part.mean(axis=1, keepdims=True)) for part in (scores, stream)
    )

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        factor, offsets = np.exp(parameters[0]), parameters[1:] * topics
        logs, stream_logs = (log_softmax(factor * part + offsets, axis=1) for part in (labelled, stream))
        log_totals = logsumexp(stream_logs, axis=0)
        ratios = log_totals - np.log(np.maximum(sizes, 1))
        surprises, level = (ratios - ratios[topics].mean()) * topics, offsets[topics].mean()
        value = sizes @ log_totals - logs[rows, targets].sum()
        value += (
            SHARPNESS_PRIOR * parameters[0] ** 2 + MIX_PRIOR * surprises @ surprises + OFFSET_PRIOR * level**2
        ) / 2

        errors = np.exp(logs)
        errors[rows, targets] -= 1
        pulls = np.exp(stream_logs - log_totals) * (sizes + MIX_PRIOR * surprises)
        pulls -= np.exp(stream_logs) * pulls.sum(axis=1, keepdims=True)
        by_factor = (
            factor * ((errors * labelled).sum() + (pulls * stream).sum()) + SHARPNESS_PRIOR * parameters[0]
        )
        by_offset = errors.sum(axis=0) + pulls.sum(axis=0) + OFFSET_PRIOR * level / topics.sum()
        return value, np.append(by_factor, by_offset * topics)

    bounds = [(-12, 12)] * (1 + n_classes)
    best = minimize(
        loss, np.zeros(1 + n_classes), jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}
    ).x
    return float(USUAL_SHARPNESS * np.exp(best[0])), best[1:] * topics


def _guess(posteriors: NDArray, rest: int) -> tuple[NDArray, NDArray]:
    """Each stream row's class, and how far to trust that."""
    ranks = np.argsort(np.argsort(-posteriors, axis=0, kind="stable"), axis=0) / np.maximum(
        posteriors.sum(axis=0), 1e-9
    )
    ranks[:, rest] = np.inf
    nearest, rank = ranks.argmin(axis=1), ranks.min(axis=1)
    return np.where(rank < LEARNT, nearest, rest), np.where(rank < LEARNT, TRUST_IN_GUESSES, rank >= LEFT_OUT)
