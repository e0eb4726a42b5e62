"""From scores to a topic, a probability and a certainty."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import kernel
from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE

NEVER_SURE = 2.0
CONFIDENCE_STEPS = 1e6


class Decisions(NamedTuple):
    topic_ids: NDArray[np.int32]
    confidence: NDArray[np.float64]
    certainty_ids: NDArray[np.int8]
    probabilities: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Calibration:
    """Probabilities are `softmax(sharpness * scores + scores @ mixing + offsets)`.

    The scores alone choose the topic. They give a small topic its due, and the offsets take that favour
    back out of its probability. `mixing` says which topics are mistaken for which; it may have no rows.
    An answer is sure from `threshold` up.
    """

    sharpness: float
    offsets: NDArray[np.float64]
    mixing: NDArray[np.float64]
    threshold: float

    def __post_init__(self) -> None:
        n_topics = len(self.offsets)
        if self.offsets.ndim != 1 or self.mixing.shape not in ((0, n_topics), (n_topics, n_topics)):
            raise ValueError("its calibration has the wrong shape")
        if not np.isfinite([self.sharpness, self.threshold, *self.offsets, *self.mixing.ravel()]).all():
            raise ValueError("its calibration is not finite")

    def decide(self, scores: NDArray[np.floating], known: NDArray[np.bool_]) -> Decisions:
        scores = np.ascontiguousarray(scores, np.float64)
        if scores.shape != (len(known), len(self.offsets)):
            raise ValueError("the scores and the calibration differ in their number of topics")
        return Decisions(*_decide(scores, known, self.sharpness, self.offsets, self.mixing, self.threshold))


@kernel
def _decide(
    scores: NDArray, known: NDArray, sharpness: float, offsets: NDArray, mixing: NDArray, threshold: float
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    n_texts, n_topics = scores.shape
    topic_ids, certainty_ids = np.full(n_texts, -1, np.int32), np.full(n_texts, UNKNOWN, np.int8)
    confidence, probabilities = np.zeros(n_texts), np.zeros((n_texts, n_topics))
    for text in range(n_texts):
        if not known[text]:
            continue
        best, highest, total = 0, -np.inf, 0.0
        for topic in range(n_topics):
            best = topic if scores[text, topic] > scores[text, best] else best
            logit = sharpness * scores[text, topic] + offsets[topic]
            for other in range(len(mixing)):
                logit += scores[text, other] * mixing[other, topic]
            probabilities[text, topic], highest = logit, max(highest, logit)
        for topic in range(n_topics):
            probabilities[text, topic] = math.exp(probabilities[text, topic] - highest)
            total += probabilities[text, topic]
        for topic in range(n_topics):
            probabilities[text, topic] /= total
        topic_ids[text] = best
        # Rounded here, so that every file format and interface shows the same number.
        confidence[text] = np.rint(probabilities[text, best] * CONFIDENCE_STEPS) / CONFIDENCE_STEPS
        certainty_ids[text] = SURE if confidence[text] >= threshold else UNSURE
    return topic_ids, confidence, certainty_ids, probabilities
