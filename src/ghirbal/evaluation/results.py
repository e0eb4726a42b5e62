"""What `evaluate` finds, as plain data. `dataclasses.asdict` gives what `--json` prints."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ghirbal.evaluation.audit import Audit
from ghirbal.evaluation.confidence import Certainty, CoveragePoint, OffTopic, Suspect
from ghirbal.evaluation.scores import Scores
from ghirbal.evaluation.tables import ResultTable, fold_table, topic_table, with_spread
from ghirbal.evaluation.wording import counted, method_name, percent
from ghirbal.labels import NO_TOPIC, Topic
from ghirbal.notebook import html_table


@dataclass(frozen=True, repr=False)
class Evaluation(Scores):
    method: str
    classifier: str | None
    protocol: str
    """How the rows were tested, in words."""
    tested: int
    several: bool
    """Whether a label or an answer may be several topics."""
    certainty: Certainty
    off_topic: OffTopic | None
    """If any row is labelled as having no topic."""
    coverage: list[CoveragePoint]
    mislabelled: list[Suspect]
    telling_words: dict[Topic, list[str]]
    audit: Audit
    version: str
    seed: int | None
    """None for a trained model."""
    options: dict[str, Any]
    """What was asked for, defaults included."""

    @property
    def headline(self) -> str:
        """What was tested, and how."""
        name = method_name(self.method, self.classifier)
        return f"method {name}, {self.protocol}, {counted(self.tested, 'row')} tested"

    @property
    def facts(self) -> dict[str, str]:
        """The main figures, in words."""
        facts = {"Macro-F1": with_spread(self, "macro_f1")}
        if self.several:
            facts |= {"Micro-F1": with_spread(self, "micro_f1"), "Jaccard": with_spread(self, "jaccard")}
        facts["Exact match" if self.several else "Accuracy"] = with_spread(self, "accuracy")
        certainty = self.certainty
        facts["Sure"] = f"{percent(certainty.sure_share)}% of rows. {certainty.verdict(self.several)}"
        if certainty.no_topic_share:
            facts["No topic"] = f"{percent(certainty.no_topic_share)}% of rows fit none of the topics"
        if certainty.no_known_word_share:
            facts["No known word"] = f"{percent(certainty.no_known_word_share)}% of rows"
        if self.off_topic:
            facts["Off topic"] = self.off_topic.verdict()
        return facts

    @property
    def advice(self) -> list[str]:
        """What to know about the rows, and what to try."""
        sentences = self.audit.findings()
        if self.certainty.no_topic_share and not self.off_topic:
            sentences.append(
                'Every row is labelled with a topic, so "no topic" counts as a miss. '
                "If every text that you will sort has a topic too, use --always."
            )
        return sentences

    @property
    def provenance(self) -> str:
        return f"Ghirbal {self.version}" + ("" if self.seed is None else f", seed {self.seed}")

    @property
    def confusion_labels(self) -> list[Topic]:
        """What the rows of `confusion` stand for."""
        return [*self.topics, NO_TOPIC][: len(self.confusion)]

    @property
    def confusion_headings(self) -> tuple[str, str]:
        return ("Missed", "Given wrongly") if self.several else ("Label", "Answer")

    def commonest_confusions(self, count: int) -> list[tuple[Topic, Topic, int]]:
        """A label, a wrong answer, and the number of such rows."""
        wrong = np.array(self.confusion)
        np.fill_diagonal(wrong, 0)
        labels = [*self.topics, "—" if self.several else NO_TOPIC]
        answers = [*self.topics, "—" if self.several else "unknown"]
        cells = np.argwhere(wrong)[np.argsort(-wrong[wrong > 0], kind="stable")[:count]]
        return [(labels[label], answers[answer], int(wrong[label, answer])) for label, answer in cells]

    def tables(self) -> dict[str, ResultTable]:
        """`topics` and `folds`, for export."""
        return {
            "topics": topic_table(self),
            "folds": fold_table({method_name(self.method, self.classifier): self}),
        }

    def __repr__(self) -> str:
        return f"<Evaluation: macro-F1 {with_spread(self, 'macro_f1')}; {self.headline}>"

    def _repr_html_(self) -> str:
        return html_table(self.headline, [], self.facts.items()) + topic_table(self)._repr_html_()
