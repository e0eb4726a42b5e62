"""Give each of several topics its own probability and cut-off."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.several_topics import SeveralTopics
from ghirbal.training.calibration.no_topic import REFUSED_MARGIN, doubt_threshold, room_to_refuse
from ghirbal.training.calibration.softmax import (
    CLEAREST,
    backs_promise,
    decide_all,
    sure_threshold,
    with_thresholds,
)
from ghirbal.training.calibration.stream import cautious_mixture, stream_threshold
from ghirbal.training.default.svm import USUAL_SHARPNESS

USUAL_SLOPE, OFF_TOPIC_SLOPE = 3.0, 5.0
# Priors, as the curvature that they add to the summed log loss.
SLOPE_PRIOR, OFFSET_PRIOR = 1.0, 0.3
# Where fewer rows than this have no topic, a text that passes no cut-off gets its likeliest topic.
SELDOM_EMPTY = 0.05


def calibrate_several(
    scores: NDArray, members: NDArray[np.bool_], precision: float, stream: NDArray | None = None
) -> SeveralTopics:
    """`scores`, like those of the `stream`, may have a last column for how far off topic a text is."""
    n_topics, on_topic = members.shape[1], members.any(axis=1)
    columns = np.arange(n_topics, dtype=np.int32)
    if len(members) == 0:
        # Keywords score a topic by its lead over no topic.
        offsets, slopes, cutoffs = (np.full(n_topics, value) for value in (0.0, USUAL_SHARPNESS, 0.5))
        unchecked = SeveralTopics(topic_of_column=columns, slopes=slopes, offsets=offsets, cutoffs=cutoffs)
        return with_thresholds(unchecked, max(precision, CLEAREST))
    slopes, offsets = fit_sigmoids(scores[:, :n_topics], members)
    cutoffs = _cutoffs(expit(slopes * scores[:, :n_topics] + offsets), members)
    if gated := scores.shape[1] > n_topics:
        slope, offset = _off_topic_sigmoid(scores[on_topic, -1], None if stream is None else stream[:, -1])
        columns, cutoffs = np.append(columns, np.int32(NO_TOPIC_ID)), np.append(cutoffs, 0.5)
        slopes, offsets = np.append(slopes, slope), np.append(offsets, offset)
    decider = SeveralTopics(
        topic_of_column=columns,
        slopes=slopes,
        offsets=offsets,
        cutoffs=cutoffs,
        at_least_one=bool(np.mean(~on_topic) < SELDOM_EMPTY),
    )

    def threshold(always: bool) -> float:
        rows = on_topic | (not always)
        decided = decide_all(decider, scores[rows], always)
        given = decided.topic_ids != NO_TOPIC_ID
        if not (given.any() and backs_promise(int(on_topic.sum()), n_topics, precision)):
            return max(precision, CLEAREST)
        assert decided.chosen is not None
        right = (decided.chosen & members[rows]).sum(axis=1)[given] / decided.chosen.sum(axis=1)[given]
        found = sure_threshold(decided.confidence[given], right, precision)
        if always or not gated:
            return found
        if stream is None:
            return max(found, doubt_threshold(decided.confidence[on_topic]))
        decided = decide_all(decider, stream)
        confidence, off_topic = (
            values[decided.topic_ids != NO_TOPIC_ID]
            for values in (decided.confidence, decided.posteriors[:, -1])
        )
        return max(found, stream_threshold(confidence, confidence, off_topic, precision))

    return replace(decider, threshold=threshold(always=False), always_threshold=threshold(always=True))


def _off_topic_sigmoid(margins: NDArray, stream: NDArray | None) -> tuple[float, float]:
    """The slope and offset of "no topic", from the margins of rows on topic and of any stream."""
    room = float(np.clip(room_to_refuse(margins), -REFUSED_MARGIN, 0)) if len(margins) else 0.0
    if stream is None:
        return OFF_TOPIC_SLOPE, OFF_TOPIC_SLOPE * room
    labelled, stream = (np.column_stack([-part, part]) for part in (margins, stream))
    sharpness, (on_topic, rest) = cautious_mixture(labelled, np.zeros(len(margins), np.int64), stream, rest=1)
    return 2 * sharpness, max(rest - on_topic, 2 * sharpness * room)


def fit_sigmoids(scores: NDArray, members: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    """Platt's scaling for each column. A rare topic borrows its slope from the others."""
    n_topics = scores.shape[1]
    # In these units the topics' parameters are about equally sensitive, so few steps find them.
    units = np.tile(1 / np.sqrt(1 + members.sum(axis=0) / 2), 2)

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        changes, offsets = np.split(parameters * units, 2)
        logits = (USUAL_SLOPE + changes) * scores + offsets
        errors, own = expit(logits) - members, changes - changes.mean() * n_topics / (n_topics + 1)
        value = -log_expit(np.where(members, logits, -logits)).sum()
        value += (SLOPE_PRIOR * own @ changes + OFFSET_PRIOR * offsets @ offsets) / 2
        by_slope, by_offset = (
            (errors * scores).sum(axis=0) + SLOPE_PRIOR * own,
            errors.sum(axis=0) + OFFSET_PRIOR * offsets,
        )
        return value, np.append(by_slope, by_offset) * units

    best = minimize(loss, np.zeros(2 * n_topics), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    changes, offsets = np.split(best * units, 2)
    return np.maximum(USUAL_SLOPE + changes, 0.1), offsets


def _cutoffs(probabilities: NDArray, members: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The cut-offs at which one more answer adds nothing to the sum of macro-F1 and the mean Jaccard index.

    A topic's F1 is highest when it is cut at half that F1 (Lipton et al., 2014), and Jaccard's index J at
    about J / (1 + J). A rare topic's answers move macro-F1 most, and a common one's move both.
    """
    n_rows, n_topics = members.shape
    ranked = -np.sort(-probabilities, axis=0)
    expected_f1 = 2 * ranked.cumsum(axis=0) / (np.arange(1, n_rows + 1)[:, None] + ranked.sum(axis=0))
    for_f1 = expected_f1.max(axis=0) / 2
    given = probabilities >= for_f1
    unions = np.maximum((given | members).sum(axis=1), 1)
    jaccard = np.mean((given & members).sum(axis=1) / unions)
    f1_weights = 2 * n_rows / n_topics / np.maximum(given.sum(axis=0) + members.sum(axis=0), 1)
    jaccard_weight = (1 + jaccard) * np.mean(1 / (unions + 1))
    return (f1_weights * for_f1 + jaccard_weight * jaccard / (1 + jaccard)) / (f1_weights + jaccard_weight)
