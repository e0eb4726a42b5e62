"""Turn held-out scores into probabilities, and find from which one up an answer is sure."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from ghirbal.model.decider import NEVER_SURE, Decider, Decisions
from ghirbal.model.one_topic import OneTopic
from ghirbal.training.folds import assign_folds

AnyDecider = TypeVar("AnyDecider", bound=Decider)

# The margin for chance: a one-sided 90% bound.
STANDARD_ERRORS = 1.28
FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC = 50, 5
CLEAREST, LEAST_SURE = 0.9, 0.75
FOLDS = 5
# Priors, as the curvature that they add to the summed log loss.
SHARPNESS_PRIOR, OFFSET_PRIOR, MIXING_PRIOR = 4.0, 2.0, 100.0
# Mixing costs the square of the topics for each text, and gains nothing with many.
MOST_MIXED_TOPICS = 20
# An answer is never a topic that is under this many times as probable as another.
LEAST_ODDS = 1 / 3


def backs_promise(n_rows: int, n_topics: int, precision: float) -> bool:
    """Whether so many held-out rows could show this precision."""
    enough = n_rows >= max(FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC * n_topics)
    return enough and bool(_lower_bound(np.array(n_rows), np.array(n_rows)) >= precision)


def calibrate(
    scores: NDArray,
    targets: NDArray,
    precision: float,
    usual_sharpness: float,
    by_score: bool = False,
    may_mix: bool = True,
) -> OneTopic:
    """A decider among the topics alone. With `by_score`, it always gives the topic that scores highest."""
    backed = backs_promise(len(scores), scores.shape[1], precision)
    mixed = backed and may_mix and not by_score and scores.shape[1] <= MOST_MIXED_TOPICS
    fitted = fit_softmax(scores, targets, usual_sharpness, mixed, by_score)
    if not backed:
        return with_thresholds(fitted, max(precision, CLEAREST))
    # A calibration flatters the rows that it was fitted on, so each row is judged by one fitted without it.
    folds = assign_folds(targets, np.arange(len(targets)), FOLDS)
    confidence, answers = np.empty(len(targets)), np.empty(len(targets))
    for held in (folds == fold for fold in range(FOLDS)):
        others = fit_softmax(scores[~held], targets[~held], fitted.sharpness, mixed, by_score)
        answers[held], confidence[held] = decide_all(others, scores[held])[:2]
    return with_thresholds(fitted, sure_threshold(confidence, answers == targets, precision))


def decide_all(decider: Decider, scores: NDArray, always: bool = False) -> Decisions:
    return decider.decide(scores, np.ones(len(scores), np.bool_), always)


def with_thresholds(decider: AnyDecider, threshold: float) -> AnyDecider:
    return replace(decider, threshold=threshold, always_threshold=threshold)


def fit_softmax(
    scores: NDArray, targets: NDArray, usual_sharpness: float, mixed: bool = False, by_score: bool = False
) -> OneTopic:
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
        # Offsets this close cannot make the highest score too improbable an answer.
        widest = -np.log(LEAST_ODDS) / 2 if by_score else 12
        bounds = [(-12, 12)] + [(-widest, widest)] * (len(prior) - 1)
        best = minimize(loss, best, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    factor, offsets, mixing = unpack(best)
    sharpness = float(usual_sharpness * factor)
    # Centred, so that adding one amount to all of a text's scores changes nothing.
    mixing = sharpness * (mixing - mixing.sum(axis=0) / n_topics)
    return OneTopic(
        topic_of_column=np.arange(n_topics, dtype=np.int32),
        sharpness=sharpness,
        offsets=offsets - offsets.mean(),
        mixing=mixing.ravel(),
        least_odds=0.0 if by_score else LEAST_ODDS,
        refuses=not by_score,
    )


def sure_threshold(
    confidence: NDArray, right: NDArray, precision: float, weights: NDArray | None = None
) -> float:
    """The lowest confidence from which answers are right often enough, with a margin for chance."""
    order = np.argsort(-confidence, kind="stable")
    ranked, weights = confidence[order], np.ones(len(order)) if weights is None else weights[order]
    totals = np.cumsum(weights)
    # Kish's effective number of rows.
    answered = totals**2 / np.cumsum(weights**2)
    ends_tie = np.append(ranked[1:] < ranked[:-1], True)
    # A lucky streak passes the bound somewhere along so many cuts, so the probabilities must agree too.
    expected = np.cumsum(weights * ranked) / totals >= precision
    share_right = np.minimum(np.cumsum(weights * right[order]) / totals, 1)
    holds = ends_tie & expected & (_lower_bound(share_right * answered, answered) >= precision)
    if not holds.any():
        return NEVER_SURE
    # Many clear rows can carry a few doubtful ones, but those are not sure themselves.
    return max(0.0 if holds[-1] else float(ranked[holds][-1]), min(precision, LEAST_SURE))


def _lower_bound(right: NDArray, total: NDArray) -> NDArray:
    """Wilson's lower bound on a share."""
    spread = STANDARD_ERRORS * np.sqrt(right * (total - right) / total + STANDARD_ERRORS**2 / 4)
    return (right + STANDARD_ERRORS**2 / 2 - spread) / (total + STANDARD_ERRORS**2)
