"""Turn held-out scores into probabilities, and find from which one up an answer is sure."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from ghirbal.model.decisions import NEVER_SURE, Calibration

# The promise holds for nine training sets in ten.
STANDARD_ERRORS = 1.28
FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC = 50, 5
CLEAREST = 0.9
# Priors, as the curvature that they add to the summed log loss.
SHARPNESS_PRIOR, OFFSET_PRIOR = 4.0, 2.0


def backs_promise(n_rows: int, n_topics: int, precision: float) -> bool:
    """Whether so many held-out rows could show this precision."""
    enough = n_rows >= max(FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC * n_topics)
    return enough and bool(_lower_bound(np.array(n_rows), np.array(n_rows)) >= precision)


def calibrate(scores: NDArray, targets: NDArray, precision: float, usual_sharpness: float) -> Calibration:
    sharpness, offsets = fit_softmax(scores, targets, usual_sharpness)
    unpromised = Calibration(sharpness, offsets, max(precision, CLEAREST))
    if not backs_promise(len(scores), scores.shape[1], precision):
        return unpromised
    decided = unpromised.decide(scores, np.ones(len(scores), np.bool_))
    threshold = sure_threshold(decided.confidence, decided.topic_ids == targets, precision)
    # Many clear rows can carry a few doubtful ones, but an answer likelier wrong than right is not sure.
    return Calibration(sharpness, offsets, max(threshold, min(precision, 0.5)))


def fit_softmax(
    scores: NDArray, targets: NDArray, usual_sharpness: float
) -> tuple[float, NDArray[np.float64]]:
    """The most probable sharpness and offsets. With no rows they are the usual sharpness and zeros."""
    rows = np.arange(len(targets))
    scaled = scores.astype(np.float64) * usual_sharpness
    prior = np.array([SHARPNESS_PRIOR] + [OFFSET_PRIOR] * scores.shape[1])

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        sharpened = np.exp(parameters[0]) * scaled
        logs = log_softmax(sharpened + parameters[1:], axis=1)
        errors = np.exp(logs)
        errors[rows, targets] -= 1
        gradient = np.append((errors * sharpened).sum(), errors.sum(axis=0))
        return prior @ parameters**2 / 2 - logs[rows, targets].sum(), gradient + prior * parameters

    best = np.zeros(len(prior))
    if len(rows):
        bounds = [(-12, 12)] * len(prior)
        best = minimize(loss, best, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    return float(usual_sharpness * np.exp(best[0])), best[1:] - best[1:].mean()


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
