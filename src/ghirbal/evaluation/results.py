"""What evaluation finds, as plain data. `dataclasses.asdict` gives what `--json` prints."""

from dataclasses import dataclass

from ghirbal.model.prediction import Topic


@dataclass(frozen=True)
class TopicScores:
    precision: float
    recall: float
    f1: float
    support: int
    """Tested rows with this label."""


@dataclass(frozen=True)
class Spread:
    """Standard deviations: between folds, or between resamples of a single test part."""

    precision: float
    recall: float
    macro_f1: float
    accuracy: float


@dataclass(frozen=True)
class Scores:
    """Over all tested rows. Averages weigh equally every topic that is a label or an answer."""

    macro_f1: float
    precision: float
    recall: float
    accuracy: float
    spread: Spread
    topics: list[Topic]
    per_class: dict[Topic, TopicScores]
    confusion: list[list[int]]
    """Labels by answers, both in the order of `topics`, with a last column for unknown."""


@dataclass(frozen=True)
class Conflict:
    """Repeats of one text that do not all have the same label."""

    text: str
    rows: list[int]
    labels: list[Topic]


@dataclass(frozen=True)
class Audit:
    """What the labelled rows are like, whatever the method."""

    rows: int
    without_label: int
    without_words: int
    """Labelled rows with an empty text. They are not learnt from, and count as misses."""
    repeats: int
    """Rows that repeat an earlier one."""
    conflicts: list[Conflict]
    small_classes: dict[Topic, int]
    """Topics with too few distinct texts to be in every part of the split, and how many they have."""
    new_labels: list[Topic]
    """Labels that the given model does not have."""


@dataclass(frozen=True)
class Certainty:
    """Shares of the tested rows, and how often the sure ones were right."""

    sure_share: float
    sure_precision: float | None
    promised_precision: float | None
    unsure_share: float
    unknown_share: float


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
    label: Topic
    predicted: Topic
    confidence: float


@dataclass(frozen=True)
class Evaluation(Scores):
    method: str
    classifier: str | None
    protocol: str
    """How the rows were tested, in words."""
    tested: int
    certainty: Certainty
    coverage: list[CoveragePoint]
    mislabelled: list[Suspect]
    telling_words: dict[Topic, list[str]]
    audit: Audit


@dataclass(frozen=True)
class MethodScores(Scores):
    method: str
    classifier: str
    """`nb` or `svm`; `auto` for the method that chooses its own."""


@dataclass(frozen=True)
class Comparison:
    results: list[MethodScores]
    """Best macro-F1 first."""
    protocol: str
    tested: int
    audit: Audit
    detail: Evaluation | None
    """The best method in full, if asked for."""

    def find(self, method: str, classifier: str) -> MethodScores | None:
        return next(
            (one for one in self.results if (one.method, one.classifier) == (method, classifier)), None
        )

    def gain(self, result: MethodScores) -> float | None:
        """Macro-F1 over plain TF-IDF: with the same classifier, or for `auto` with the better one."""
        plain = [
            one.macro_f1
            for one in self.results
            if one.method == "tfidf" and result.classifier in (one.classifier, "auto")
        ]
        return result.macro_f1 - max(plain) if plain and result.method != "tfidf" else None
