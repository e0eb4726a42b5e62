"""Calibrate a model for the user's stream: for its mix of topics, and its share of off-topic texts."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.decider import NEVER_SURE
from ghirbal.model.one_topic import OneTopic
from ghirbal.training.calibration.no_topic import odds_of_no_topic, room_to_refuse
from ghirbal.training.calibration.softmax import (
    CLEAREST,
    LEAST_ODDS,
    backs_promise,
    decide_all,
    sure_threshold,
)
from ghirbal.training.default.stream import fit_mixture

# Off-topic texts that look just like a topic cannot be counted, so those that can stand for this many each.
OFF_TOPIC_MARGIN = 8.0
# For the same reason, a topic's estimated share is an upper bound. This much of its log odds is taken back,
# and this much more over the root of its number of labels.
OVERLAP, OVERLAP_FOR_ONE_ROW = 0.2, 6.0


def calibrate_for_stream(
    scores: NDArray, targets: NDArray, stream: NDArray, precision: float, catch_all: int | None
) -> OneTopic:
    n_columns, on_topic = scores.shape[1], targets != NO_TOPIC_ID
    columns, rest = np.arange(n_columns, dtype=np.int32), n_columns - 1 if catch_all is None else catch_all
    columns[rest] = NO_TOPIC_ID if catch_all is None else catch_all
    sharpness, offsets = cautious_mixture(scores, targets % n_columns, stream, rest)
    decider = OneTopic(topic_of_column=columns, sharpness=sharpness, offsets=offsets, least_odds=LEAST_ODDS)
    posteriors = decide_all(decider, stream).posteriors
    scores, targets = scores[on_topic], targets[on_topic]
    if catch_all is None:
        # The stream may hold nothing off topic, and tomorrow's posts still may.
        room = max(0.0, room_to_refuse(odds_of_no_topic(decider, scores)))
        decider = replace(decider, offsets=offsets + room * (columns == NO_TOPIC_ID))

    among_topics = max(precision, CLEAREST)
    if backs_promise(len(targets), decider.n_topics, precision):
        decided = decide_all(decider, scores, always=True)
        # Each row counts as much as its topic does in the stream.
        weights = posteriors.sum(axis=0)[targets] / np.bincount(targets)[targets]
        among_topics = sure_threshold(decided.confidence, decided.topic_ids == targets, precision, weights)

    answers, confidence = decide_all(decider, stream)[:2]
    given = (answers != NO_TOPIC_ID) & (answers != catch_all)
    right, off_topic = posteriors[given, answers[given]], posteriors[given, columns[rest]]
    threshold = stream_threshold(confidence[given], right, off_topic, precision)
    return replace(decider, threshold=max(threshold, among_topics), always_threshold=among_topics)


def cautious_mixture(scores: NDArray, classes: NDArray, stream: NDArray, rest: int) -> tuple[float, NDArray]:
    """`fit_mixture`, less what off-topic texts may have added to each topic's share."""
    sharpness, offsets = fit_mixture(scores, classes, stream, rest)
    off_topic_share = softmax(sharpness * stream + offsets, axis=1)[:, rest].mean()
    overlaps = OVERLAP + OVERLAP_FOR_ONE_ROW / np.sqrt(np.bincount(classes, minlength=len(offsets)) + 1)
    return sharpness, offsets - off_topic_share * overlaps * (np.arange(len(offsets)) != rest)


def stream_threshold(confidence: NDArray, right: NDArray, off_topic: NDArray, precision: float) -> float:
    """The lowest confidence from which answers hold, given each one's chance of being right and off topic."""
    order = np.argsort(-confidence, kind="stable")
    errors = np.cumsum((1 - right + (OFF_TOPIC_MARGIN - 1) * off_topic)[order])
    holds = errors <= (1 - precision) * np.arange(1, len(order) + 1)
    return float(confidence[order][holds][-1]) if holds.any() else NEVER_SURE
