"""Turn held-out scores into probabilities, and find from which one up an answer is sure."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from ghirbal.model.decisions import NEVER_SURE, Calibration
from ghirbal.training.folds import assign_folds

# The margin for chance: a one-sided 90% bound.
STANDARD_ERRORS = 1.28
FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC = 50, 5
CLEAREST = 0.9
FOLDS = 5
# Priors, as the curvature that they add to the summed log loss.
SHARPNESS_PRIOR, OFFSET_PRIOR, MIXING_PRIOR = 4.0, 2.0, 100.0
# Mixing costs the square of the topics for each text, and gains nothing with many.
MOST_MIXED_TOPICS = 20


def backs_promise(n_rows: int, n_topics: int, precision: float) -> bool:
    """Whether so many held-out rows could show this precision."""
    enough = n_rows >= max(FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC * n_topics)
    return enough and bool(_lower_bound(np.array(n_rows), np.array(n_rows)) >= precision)


def calibrate(scores: NDArray, targets: NDArray, precision: float, usual_sharpness: float) -> Calibration:
    if not backs_promise(len(scores), scores.shape[1], precision):
        return replace(fit_softmax(scores, targets, usual_sharpness), threshold=max(precision, CLEAREST))
    mixed = scores.shape[1] <= MOST_MIXED_TOPICS
    fitted = fit_softmax(scores, targets, usual_sharpness, mixed)
    # A calibration flatters the rows that it was fitted on, so each row is judged by one fitted without it.
    folds, confidence = assign_folds(targets, np.arange(len(targets)), FOLDS), np.empty(len(targets))
    for held in (folds == fold for fold in range(FOLDS)):
        others = fit_softmax(scores[~held], targets[~held], fitted.sharpness, mixed)
        confidence[held] = others.decide(scores[held], np.ones(held.sum(), np.bool_)).confidence
    threshold = sure_threshold(confidence, scores.argmax(axis=1) == targets, precision)
    # Many clear rows can carry a few doubtful ones, but an answer likelier wrong than right is not sure.
    return replace(fitted, threshold=max(threshold, min(precision, 0.5)))


def fit_softmax(
    scores: NDArray, targets: NDArray, usual_sharpness: float, mixed: bool = False
) -> Calibration:
    """The most probable calibration, with nothing sure yet. With no rows it is the usual sharpness alone."""
    rows, n_topics = np.arange(len(targets)), scores.shape[1]
    n_mixed = n_topics * mixed
    scaled = (scores - scores.mean(axis=1, keepdims=True, dtype=np.float64)) * usual_sharpness
    prior = np.repeat([SHARPNESS_PRIOR, OFFSET_PRIOR, MIXING_PRIOR], [1, n_topics, n_mixed * n_topics])

    def unpack(parameters: NDArray) -> tuple[float, NDArray, NDArray]:
        mixing = parameters[1 + n_topics :].reshape(n_mixed, n_topics)
        return np.exp(parameters[0]), parameters[1 : 1 + n_topics], mixing

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        factor, offsets, mixing = unpack(parameters)
        sharpened = factor * scaled
        logs = log_softmax(sharpened + sharpened[:, :n_mixed] @ mixing + offsets, axis=1)
        errors = np.exp(logs)
        errors[rows, targets] -= 1
        by_mixing = sharpened[:, :n_mixed].T @ errors
        by_factor = (errors * sharpened).sum() + (by_mixing * mixing).sum()
        gradient = np.concatenate([[by_factor], errors.sum(axis=0), by_mixing.ravel()])
        return prior @ parameters**2 / 2 - logs[rows, targets].sum(), gradient + prior * parameters

    best = np.zeros(len(prior))
    if len(rows):
        bounds = [(-12, 12)] * len(prior)
        best = minimize(loss, best, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    factor, offsets, mixing = unpack(best)
    sharpness = float(usual_sharpness * factor)
    # Centred, so that adding one amount to all of a text's scores changes nothing.
    mixing = sharpness * (mixing - mixing.sum(axis=0) / n_topics)
    return Calibration(sharpness, offsets - offsets.mean(), mixing, NEVER_SURE)


def sure_threshold(confidence: NDArray, right: NDArray, precision: float) -> float:
    """The lowest confidence from which answers are right often enough, with a margin for chance."""
    order = np.argsort(-confidence, kind="stable")
    ranked, answered = confidence[order], np.arange(1, len(order) + 1)
    ends_tie = np.append(ranked[1:] < ranked[:-1], True)
    # A lucky streak passes the bound somewhere along so many cuts, so the probabilities must agree too.
    expected = np.cumsum(ranked) / answered >= precision
    holds = ends_tie & expected & (_lower_bound(np.cumsum(right[order]), answered) >= precision)
    return float(ranked[holds][-1]) if holds.any() else NEVER_SURE


def _lower_bound(right: NDArray, total: NDArray) -> NDArray:
    """Wilson's lower bound on a share."""
    spread = STANDARD_ERRORS * np.sqrt(right * (total - right) / total + STANDARD_ERRORS**2 / 4)
    return (right + STANDARD_ERRORS**2 / 2 - spread) / (total + STANDARD_ERRORS**2)
