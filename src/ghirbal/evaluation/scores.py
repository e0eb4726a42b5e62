"""A method's scores, as plain data."""

from dataclasses import dataclass
from typing import Any

from ghirbal.evaluation.wording import method_name
from ghirbal.labels import Topic


@dataclass(frozen=True)
class TopicScores:
    precision: float
    recall: float
    f1: float
    support: int
    """Tested rows with this label."""


@dataclass(frozen=True)
class Averages:
    """The first three weigh equally every topic that is a label or an answer."""

    macro_f1: float
    precision: float
    recall: float
    accuracy: float
    """The share of rows whose answer is exactly their label."""
    micro_f1: float
    jaccard: float
    """The mean, over rows, of the topics in both label and answer over those in either."""


@dataclass(frozen=True)
class FoldScores(Averages):
    seed: int
    fold: int
    """From 1."""
    rows: int
    chosen: dict[str, Any]
    """The settings that were tuned inside this fold's training rows."""


@dataclass(frozen=True)
class Scores(Averages):
    """Over all tested rows."""

    spread: Averages
    """Standard deviations between folds; or, for a single test part, standard errors."""
    topics: list[Topic]
    per_class: dict[Topic, TopicScores]
    confusion: list[list[int]]
    """Labels by answers, in the order of `topics`. The last column is unknown, and an extra row no topic."""
    folds: list[FoldScores]


@dataclass(frozen=True)
class Difference:
    """A method's macro-F1 less another's, with a 95% interval.

    The interval and `p_value` are corrected for overlapping folds, and for the number of differences.
    """

    against: str
    """The other method's `name`."""
    macro_f1: float
    low: float
    high: float
    p_value: float
    single_p_value: float
    """As if this were the only difference tested."""

    @property
    def is_significant(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class MethodScores(Scores):
    method: str
    classifier: str
    """`nb` or `svm`; `auto` for the method that chooses its own."""
    settings: dict[str, Any]
    """Its values of the settings that were swept."""
    differences: list[Difference]

    @property
    def name(self) -> str:
        return method_name(self.method, self.classifier, self.settings)
