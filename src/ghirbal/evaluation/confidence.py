"""What confidence is worth: sure rows, precision against the share answered, and suspect labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.evaluation.cases import Cases
from ghirbal.evaluation.tally import marks_of
from ghirbal.evaluation.wording import counted, percent
from ghirbal.labels import Label
from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE, Prediction

COVERAGE_POINTS = 50
MOST_SUSPECTS = 50


@dataclass(frozen=True)
class Certainty:
    """Shares of the tested rows, and how often the sure ones were right."""

    sure_share: float
    sure_precision: float | None
    promised_precision: float | None
    unsure_share: float
    unknown_share: float
    """The sum of the next two."""
    no_topic_share: float
    no_known_word_share: float

    def verdict(self, several: bool = False) -> str:
        """How the sure rows fared against the promise."""
        if self.sure_precision is None:
            return "None was sure."
        promised = self.promised_precision
        promise = "no precision was promised" if promised is None else f"{promised * 100:g}% was promised"
        judged = "their topics" if several else "them"
        return f"{percent(self.sure_precision)}% of {judged} were right; {promise}."


@dataclass(frozen=True)
class OffTopic:
    """How the rows labelled as having no topic were answered."""

    rows: int
    given_topic_share: float
    sure_share: float

    def verdict(self) -> str:
        return (
            f"Of {counted(self.rows, 'row')} labelled as having no topic, {percent(self.given_topic_share)}% "
            f"were given one, and {percent(self.sure_share)}% were sure of it."
        )


@dataclass(frozen=True)
class CoveragePoint:
    """Answering only from `confidence` up answers `share` of the rows with this `precision`."""

    confidence: float
    share: float
    precision: float


@dataclass(frozen=True)
class Suspect:
    """A row that a model which never saw it puts in another topic."""

    row: int
    text: str
    label: Label
    predicted: Label
    confidence: float


@dataclass(frozen=True, eq=False)
class Answered:
    """Some of the cases, with a model's answers."""

    cases: Cases
    rows: NDArray[np.int64]
    answers: Prediction

    @cached_property
    def marks(self) -> csr_array:
        """Rows × the cases' topics, with a 1 for each topic given."""
        if self.answers.sets is None:
            return marks_of(self.answers.topic_ids, len(self.cases.topics))
        places = self.answers.sets.nonzero()
        return csr_array((np.ones_like(places[0]), places), shape=(len(self.rows), len(self.cases.topics)))

    def certainty(self, promised: float | None) -> Certainty:
        ids, no_topic = self.answers.certainty_ids, self.answers.no_topic
        sure = ids == SURE
        return Certainty(
            sure_share=float(sure.mean()),
            sure_precision=float(self._precision[sure].mean()) if sure.any() else None,
            promised_precision=promised,
            unsure_share=float(np.mean(ids == UNSURE)),
            unknown_share=float(np.mean(ids == UNKNOWN)),
            no_topic_share=float(no_topic.mean()),
            no_known_word_share=float(np.mean((ids == UNKNOWN) & ~no_topic)),
        )

    def off_topic(self) -> OffTopic | None:
        off = self._truth.sum(axis=1) == 0
        if not off.any():
            return None
        sure = self.answers.certainty_ids[off] == SURE
        return OffTopic(int(off.sum()), float(np.mean(self._given[off] > 0)), float(sure.mean()))

    def coverage(self) -> list[CoveragePoint]:
        ranked = self._most_confident_first(self._given > 0)
        if len(ranked) == 0:
            return []
        confidence = self.answers.confidence[ranked]
        right = np.cumsum(self._precision[ranked])
        steps = np.ceil(np.arange(1, COVERAGE_POINTS + 1) * len(ranked) / COVERAGE_POINTS).astype(np.int64)
        # No threshold can separate rows of equal confidence, so each step runs on to the last of them.
        counts = np.unique(np.searchsorted(-confidence, -confidence[steps - 1], side="right")).tolist()
        return [
            CoveragePoint(
                float(confidence[count - 1]), count / len(self.rows), float(right[count - 1] / count)
            )
            for count in counts
        ]

    def suspects(self) -> list[Suspect]:
        """The most confident misses, one of each text's repeats."""
        # A label that the model cannot give is no sign of a mistake.
        answerable = self._truth[:, len(self.answers.topics) :].sum(axis=1) == 0
        ranked = self._most_confident_first((self._given > 0) & (self._precision == 0) & answerable)
        firsts = np.sort(np.unique(self.cases.groups[self.rows[ranked]], return_index=True)[1])
        return [
            Suspect(
                row=int(self.cases.places[self.rows[at]]),
                text=str(self.cases.texts[self.rows[at]]),
                label=self.cases.label_of(self.rows[at]),
                predicted=self.answers.labels[at],
                confidence=float(self.answers.confidence[at]),
            )
            for at in ranked[firsts[:MOST_SUSPECTS]]
        ]

    @cached_property
    def _truth(self) -> csr_array:
        return self.cases.truth[self.rows]

    @cached_property
    def _given(self) -> NDArray[np.int64]:
        return self.marks.sum(axis=1)

    @cached_property
    def _precision(self) -> NDArray[np.float64]:
        """The share of each row's topics that are right."""
        return (self.marks * self._truth).sum(axis=1) / np.maximum(self._given, 1)

    def _most_confident_first(self, wanted: NDArray[np.bool_]) -> NDArray[np.int64]:
        places = np.flatnonzero(wanted)
        return places[np.lexsort((self.rows[places], -self.answers.confidence[places]))]
