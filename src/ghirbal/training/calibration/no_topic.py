"""Calibrate a model whose last column is "no topic": where refusing starts, and where `sure` does."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.several_topics import SILENCED
from ghirbal.training.calibration.softmax import decide_all, sure_threshold

# Of texts like the labelled ones, at most this share gets no topic.
MOST_REFUSED = 0.02
# But a few stray labels must not let everyday talk in, and clean ones need not cost so much. So a doubtful
# text is always refused from the first of these margins up, and never below the second.
REFUSED_MARGIN, KEPT_MARGIN = 0.45, 0.15
# If that would refuse this share of one topic, the topic is the labels' own "other", whatever its name.
CATCH_ALL_SHARE = 0.4
LEAST_OFF_TOPIC_SHARE = 0.01
# With no stream to learn from, a neighbouring subject shows only as a lower confidence. So this share of the
# texts like the labelled ones gives up being sure, unless their confidence is above `BEYOND_DOUBT`.
DOUBTED_SHARE, BEYOND_DOUBT = 0.25, 0.995
FEWEST_ROWS_OF_NO_TOPIC = 20
TINY = 1e-12


def with_no_topic(
    closed: OneTopic, scores: NDArray, targets: NDArray, precision: float
) -> tuple[OneTopic, float]:
    """The decider with the last column of `scores` too; and the share that it expects there."""

    def with_offset(offset: float) -> OneTopic:
        columns = np.append(closed.topic_of_column, NO_TOPIC_ID).astype(np.int32)
        return replace(closed, topic_of_column=columns, offsets=np.append(closed.offsets, offset))

    on_topic = targets != NO_TOPIC_ID
    if not on_topic.any():
        return with_offset(0.0), 0.5
    odds = odds_of_no_topic(with_offset(0.0), scores)
    if np.count_nonzero(~on_topic) >= FEWEST_ROWS_OF_NO_TOPIC:
        share = float(np.mean(~on_topic))
        decider = with_offset(brentq(lambda offset: (expit(odds + offset) - ~on_topic).sum(), -99, 99))
        answers, confidence = decide_all(decider, scores)[:2]
        given = answers != NO_TOPIC_ID
        threshold = sure_threshold(confidence[given], (answers == targets)[given], precision)
    else:
        odds, scores, targets = odds[on_topic], scores[on_topic], targets[on_topic]
        offset, share = _offset_from_topics(odds, scores, targets, closed.sharpness)
        decider = with_offset(offset)
        if share == 0:
            return decider, share
        threshold = doubt_threshold(decide_all(decider, scores).confidence)
    return replace(decider, threshold=float(max(threshold, closed.threshold))), share


def _offset_from_topics(
    odds: NDArray, scores: NDArray, targets: NDArray, sharpness: float
) -> tuple[float, float]:
    """The offset of "no topic", from rows on topic alone; and the off-topic share that it implies."""
    margins = sharpness * (scores[:, -1] - scores[:, :-1].mean(axis=1))
    # What the topics set against the margin, for a very doubtful text and for a rather doubtful one.
    weakest, weak = np.quantile(margins - odds, [0.05, 0.25])
    lowest, highest = weakest - sharpness * np.array([REFUSED_MARGIN, KEPT_MARGIN])
    refused = np.bincount(targets, odds + lowest > 0) / np.maximum(
        np.bincount(targets), FEWEST_ROWS_OF_NO_TOPIC
    )
    if refused.max() > CATCH_ALL_SHARE:
        return SILENCED, 0.0
    offset = np.clip(room_to_refuse(odds), lowest, highest)
    # The margin is 0 where the background is as likely as the topics.
    return float(offset), max(float(expit(offset - weak)), LEAST_OFF_TOPIC_SHARE)


def doubt_threshold(confidence: NDArray) -> float:
    """Where `sure` starts with nothing known of the other subjects, from held-out rows' confidence."""
    return min(float(np.quantile(confidence, DOUBTED_SHARE)), BEYOND_DOUBT)


def odds_of_no_topic(decider: OneTopic, scores: NDArray) -> NDArray[np.float64]:
    return logit(np.clip(decide_all(decider, scores).posteriors[:, -1], TINY, 1 - TINY))


def room_to_refuse(odds: NDArray) -> float:
    """How far these log odds, of texts on topic, can rise before too many of them get no topic."""
    # One quantile of a few hundred rows would hang on a row or two.
    return float(np.quantile(-odds, MOST_REFUSED * np.linspace(0.5, 1.5, 5), method="weibull").mean())
