"""The deciding stage: from columns of scores to topics, probabilities and a certainty."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.labels import NO_TOPIC_ID

NEVER_SURE = 2.0
# Confidence is rounded when it is decided, so that every file format and interface shows the same number.
CONFIDENCE_STEPS = 1e6


class Decisions(NamedTuple):
    topic_ids: NDArray[np.int32]
    confidence: NDArray[np.float64]
    certainty_ids: NDArray[np.int8]
    no_topic: NDArray[np.bool_]
    posteriors: NDArray[np.float64]
    """Texts × (topics + 1), with "no topic" last."""
    chosen: NDArray[np.bool_] | None = None
    """Texts × topics, where a text can have several."""

    @classmethod
    def zeros(cls, n_texts: int, n_topics: int) -> Self:
        """For a kernel to fill in."""
        ids, certainties = np.zeros(n_texts, np.int32), np.zeros(n_texts, np.int8)
        posteriors = np.zeros((n_texts, n_topics + 1))
        return cls(ids, np.zeros(n_texts), certainties, np.zeros(n_texts, np.bool_), posteriors)

    @property
    def given(self) -> NDArray[np.bool_]:
        """Texts × topics: which were given, whether one or several."""
        topics = np.arange(self.posteriors.shape[1] - 1)
        return self.topic_ids[:, None] == topics if self.chosen is None else self.chosen


@dataclass(frozen=True, eq=False, kw_only=True)
class Decider(ABC):
    """Each of a scorer's columns speaks for one topic or for none. Merged topics keep their columns."""

    kind: ClassVar[str]

    topic_of_column: NDArray[np.int32]
    offsets: NDArray[np.float64]
    threshold: float = NEVER_SURE
    """An answer is sure from this confidence up."""
    always_threshold: float = NEVER_SURE
    """The same, where every text is known to have a topic."""

    def __post_init__(self) -> None:
        columns = self.topic_of_column
        if columns.ndim != 1 or columns.dtype != np.int32 or self.offsets.shape != columns.shape:
            raise ValueError("its calibration has the wrong shape")
        topics = np.unique(columns[columns != NO_TOPIC_ID])
        if not np.array_equal(topics, np.arange(max(len(topics), 1))):
            raise ValueError("its columns do not cover its topics")
        if not all(np.isfinite(getattr(self, field.name)).all() for field in fields(self)):
            raise ValueError("its calibration is not finite")

    @cached_property
    def n_topics(self) -> int:
        return int(self.topic_of_column.max()) + 1

    @property
    def has_no_topic_column(self) -> bool:
        return bool((self.topic_of_column == NO_TOPIC_ID).any())

    def decide(
        self, scores: NDArray[np.floating], known: NDArray[np.bool_], always: bool = False
    ) -> Decisions:
        scores = np.ascontiguousarray(scores, np.float64)
        if scores.shape != (len(known), len(self.offsets)):
            raise ValueError("the scores and the calibration differ in their number of columns")
        return self._decide(scores, known, bool(always))

    @abstractmethod
    def _decide(self, scores: NDArray, known: NDArray, always: bool) -> Decisions: ...

    @abstractmethod
    def reweighted(self, priors: NDArray, shares: NDArray) -> Self:
        """Deciding for a mix of `shares` instead of `priors`. Both have "no topic" last."""

    def regrouped(self, new_ids: NDArray) -> Self:
        """With each topic's columns given to `new_ids[topic]`, which may be `NO_TOPIC_ID`."""
        return replace(
            self, topic_of_column=np.append(new_ids, NO_TOPIC_ID).astype(np.int32)[self.topic_of_column]
        )

    def state(self) -> dict[str, Any]:
        return {field.name: np.asarray(getattr(self, field.name)).tolist() for field in fields(self)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        def value(name: str, kind: Any) -> Any:
            if kind in (float, bool):
                return kind(state[name])
            return np.array(state[name], np.int32 if name == "topic_of_column" else np.float64)

        return cls(**{field.name: value(field.name, field.type) for field in fields(cls)})
