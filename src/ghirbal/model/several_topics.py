"""Deciding where a text can have several topics."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.compiling import kernel
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.decider import CONFIDENCE_STEPS, Decider, Decisions
from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE

# No score makes a column with this offset likely.
SILENCED = -1e3


@dataclass(frozen=True, eq=False, kw_only=True)
class SeveralTopics(Decider):
    """A column's probability is `sigmoid(slopes * scores + offsets)`, given that the text has any topic.

    A topic is given from its column's cut-off up. Confidence is the mean probability of the topics given.
    """

    kind: ClassVar[str] = "several-topics"

    slopes: NDArray[np.float64]
    cutoffs: NDArray[np.float64]
    at_least_one: bool = False
    """Whether a text that passes no cut-off, and is not off topic, gets its likeliest topic."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.slopes.shape == self.cutoffs.shape == self.offsets.shape:
            raise ValueError("its calibration has the wrong shape")

    def _decide(self, scores: NDArray, known: NDArray, always: bool) -> Decisions:
        threshold = self.always_threshold if always else self.threshold
        columns = self.topic_of_column, self.slopes, self.offsets, self.cutoffs
        chosen = np.zeros((len(scores), self.n_topics), np.bool_)
        decided = Decisions.zeros(len(scores), self.n_topics)._replace(chosen=chosen)
        settings = self.n_topics, always, self.at_least_one, threshold
        _decide(*decided[:-1], chosen, scores, known, *columns, *settings)
        return decided

    def reweighted(self, priors: NDArray, shares: NDArray) -> Self:
        change = np.log(shares / (1 - shares)) - np.log(priors / (1 - priors))
        return replace(self, offsets=self.offsets + change[self.topic_of_column])

    def regrouped(self, new_ids: NDArray) -> Self:
        # A removed topic says nothing against a text's other topics.
        regrouped = super().regrouped(new_ids)
        removed = (regrouped.topic_of_column == NO_TOPIC_ID) & (self.topic_of_column != NO_TOPIC_ID)
        if not removed.any():
            return regrouped
        return replace(
            regrouped,
            at_least_one=False,
            slopes=self.slopes * ~removed,
            offsets=np.where(removed, SILENCED, self.offsets),
        )


@kernel
def _decide(
    topic_ids: NDArray,
    confidence: NDArray,
    certainty_ids: NDArray,
    no_topic: NDArray,
    posteriors: NDArray,
    chosen: NDArray,
    scores: NDArray,
    known: NDArray,
    topic_of_column: NDArray,
    slopes: NDArray,
    offsets: NDArray,
    cutoffs: NDArray,
    n_topics: int,
    always: bool,
    at_least_one: bool,
    threshold: float,
) -> None:
    n_texts, n_columns = scores.shape
    for text in range(n_texts):
        topic_ids[text], certainty_ids[text] = -1, UNKNOWN
        if not known[text]:
            continue

        for column in range(n_columns):
            topic = topic_of_column[column]
            if always and topic < 0:
                continue
            probability = 1 / (1 + math.exp(-slopes[column] * scores[text, column] - offsets[column]))
            if probability > posteriors[text, topic]:
                posteriors[text, topic] = probability
            if topic >= 0 and probability >= cutoffs[column]:
                chosen[text, topic] = True
        no_topic[text] = posteriors[text, n_topics] > 0.5
        best, total, count = -1, 0.0, 0
        for topic in range(n_topics):
            posteriors[text, topic] *= 1 - posteriors[text, n_topics]
            chosen[text, topic] &= not no_topic[text]
            if chosen[text, topic]:
                total, count = total + posteriors[text, topic], count + 1
                best = topic if best < 0 or posteriors[text, topic] > posteriors[text, best] else best
        if count == 0 and (always or (at_least_one and not no_topic[text])):
            for topic in range(n_topics):
                best = topic if best < 0 or posteriors[text, topic] > posteriors[text, best] else best
            chosen[text, best], total, count = True, posteriors[text, best], 1
        if count == 0:
            no_topic[text] = True
            continue
        topic_ids[text] = best
        confidence[text] = np.rint(total / count * CONFIDENCE_STEPS) / CONFIDENCE_STEPS
        certainty_ids[text] = SURE if confidence[text] >= threshold else UNSURE
