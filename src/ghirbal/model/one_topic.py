"""Deciding where a text has one topic at most."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import kernel
from ghirbal.model.decider import CONFIDENCE_STEPS, Decider, Decisions
from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE


@dataclass(frozen=True, eq=False, kw_only=True)
class OneTopic(Decider):
    """The columns' probabilities are `softmax(inverse_temperature * scores + offsets)`.

    The answer is the likeliest, be it a topic or none. The other fields keep the answers of the papers'
    methods, and of files of formats 1 and 2.
    """

    kind: ClassVar[str] = "one-topic"

    inverse_temperature: float
    mixing: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    """Which of the first columns are mistaken for which: a flat square matrix, from scores to logits."""
    least_odds: float = 1.0
    """Of the topics at least this many times as probable as any other, the highest score wins."""
    refuses: bool = True
    """Whether the answer can be no topic."""
    needs_majority: bool = False
    """Whether no topic must be likelier than all the topics together, and not only than each."""

    def __post_init__(self) -> None:
        super().__post_init__()
        side = math.isqrt(self.mixing.size)
        if self.mixing.shape != (side**2,) or side > len(self.offsets) or not 0 <= self.least_odds <= 1:
            raise ValueError("its calibration has the wrong shape")

    def _decide(self, scores: NDArray, known: NDArray, always: bool) -> Decisions:
        threshold = self.always_threshold if always else self.threshold
        decided, logits = Decisions.zeros(len(scores), self.n_topics), np.empty(scores.shape[1])
        _decide(*decided[:-1], logits, scores, known, always, threshold, *self._for_kernel)
        return decided

    @cached_property
    def _for_kernel(self) -> tuple[Any, ...]:
        mixing = self.mixing.reshape(2 * [math.isqrt(len(self.mixing))])
        return (
            self.topic_of_column,
            self.n_topics,
            self.inverse_temperature,
            self.offsets,
            mixing,
            self.least_odds,
            self.refuses,
            self.needs_majority,
        )

    def reweighted(self, priors: NDArray, shares: NDArray) -> Self:
        change = np.log(shares / priors)[self.topic_of_column]
        # Scores were for the old mix, so only the papers' methods still decide by them.
        return replace(self, offsets=self.offsets + change, least_odds=float(self.refuses))


@kernel
def _decide(
    topic_ids: NDArray,
    confidence: NDArray,
    certainty_ids: NDArray,
    no_topic: NDArray,
    posteriors: NDArray,
    logits: NDArray,
    scores: NDArray,
    known: NDArray,
    always: bool,
    threshold: float,
    topic_of_column: NDArray,
    n_topics: int,
    inverse_temperature: float,
    offsets: NDArray,
    mixing: NDArray,
    least_odds: float,
    refuses: bool,
    needs_majority: bool,
) -> None:
    n_texts, n_columns = scores.shape
    for text in range(n_texts):
        topic_ids[text], certainty_ids[text] = -1, UNKNOWN
        if not known[text]:
            continue

        for column in range(n_columns):
            logits[column] = inverse_temperature * scores[text, column] + offsets[column]
        for other in range(len(mixing)):
            for column in range(len(mixing)):
                logits[column] += scores[text, other] * mixing[other, column]
        highest, total, likeliest = -np.inf, 0.0, 0.0
        for column in range(n_columns):
            if always and topic_of_column[column] < 0:
                logits[column] = -np.inf
            highest = logits[column] if logits[column] > highest else highest
        for column in range(n_columns):
            odds = math.exp(logits[column] - highest)
            posteriors[text, topic_of_column[column]] += odds
            total += odds
        for topic in range(n_topics + 1):
            posteriors[text, topic] /= total
            if topic < n_topics and posteriors[text, topic] > likeliest:
                likeliest = posteriors[text, topic]
        if refuses and posteriors[text, n_topics] > (0.5 if needs_majority else likeliest):
            no_topic[text] = True
            continue

        best, top_score = 0, -np.inf
        for column in range(n_columns):
            topic = topic_of_column[column]
            if (
                topic >= 0
                and scores[text, column] > top_score
                and posteriors[text, topic] >= least_odds * likeliest
            ):
                best, top_score = topic, scores[text, column]
        topic_ids[text] = best
        confidence[text] = np.rint(posteriors[text, best] * CONFIDENCE_STEPS) / CONFIDENCE_STEPS
        certainty_ids[text] = SURE if confidence[text] >= threshold else UNSURE
