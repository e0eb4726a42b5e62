"""Find what is amiss in the labelled rows themselves, and say it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ghirbal.evaluation.cases import Cases
from ghirbal.evaluation.splits import Split
from ghirbal.labels import Label, Topic
from ghirbal.messages import say
from ghirbal.model.model import Model

MOST_NAMED = 6


@dataclass(frozen=True)
class Conflict:
    """Repeats of one text that do not all have the same label."""

    text: str
    rows: list[int]
    labels: list[Label]

    def first_rows(self) -> list[int]:
        """The first row with each label."""
        return [self.rows[place] for place in sorted(set(map(self.labels.index, self.labels)))]


@dataclass(frozen=True)
class Audit:
    """What the labelled rows are like, whatever the method."""

    rows: int
    without_label: int
    without_words: int
    """Labelled rows with an empty text. They are not learnt from, and are answered as unknown."""
    repeats: int
    """Rows that repeat an earlier one, exactly or nearly."""
    near_repeats: int
    """Those of the repeats whose words differ from every earlier row's."""
    conflicts: list[Conflict]
    small_classes: dict[Topic, int]
    """Topics with too few distinct texts to be in every part of the split, and how many they have."""
    new_labels: list[Topic]
    """Labels that the given model does not have."""
    off_topic_left_out: int = 0
    """Rows labelled as having no topic, which `compare` leaves out."""

    def findings(self) -> list[str]:
        """One sentence for each thing worth knowing."""
        conflicts = _some(" and ".join(map(str, conflict.first_rows())) for conflict in self.conflicts)
        small = _some(f'"{topic}" has {count}' for topic, count in self.small_classes.items())
        new = _some(f'"{label}"' for label in self.new_labels)
        near = say("evaluation.near_repeats", count=self.near_repeats) if self.near_repeats else ""
        sentences = [
            (self.without_label, say("evaluation.without_label", count=self.without_label)),
            (self.off_topic_left_out, say("evaluation.off_topic_left_out", count=self.off_topic_left_out)),
            (self.without_words, say("evaluation.without_words", count=self.without_words)),
            (self.repeats, say("evaluation.repeats", count=self.repeats, near=near)),
            (self.conflicts, say("evaluation.conflicts", count=len(self.conflicts), rows=conflicts)),
            (self.small_classes, say("evaluation.small_classes", classes=small)),
            (self.new_labels, say("evaluation.new_labels", labels=new)),
        ]
        return [sentence for found, sentence in sentences if found]


def audit(split: Split, model: Model | None = None) -> Audit:
    cases = split.cases
    examples, labelled = cases.examples, len(cases.labelled)
    members: dict[int, list[int]] = {}
    for group, row in zip(examples.groups.tolist(), examples.rows.tolist(), strict=True):
        members.setdefault(group, []).append(row)
    distinct_texts = np.zeros(len(cases.topics), np.int64)
    conflicts = []
    for rows in members.values():
        labels = {cases.labels.rows[row] or () for row in rows}
        distinct_texts[list(set().union(*labels))] += 1
        if len(labels) > 1:
            conflicts.append(_conflict(cases, rows))
    wordings = {
        ids.tobytes() for ids in np.split(examples.batch.word_ids, examples.batch.text_starts[1:])[:-1]
    }
    return Audit(
        rows=len(cases.labels),
        without_label=len(cases.labels) - labelled,
        without_words=labelled - len(examples),
        repeats=len(examples) - len(members),
        near_repeats=len(wordings) - len(members),
        conflicts=conflicts,
        small_classes={
            topic: count
            for topic, count in zip(cases.topics, distinct_texts.tolist(), strict=True)
            if count < split.texts_needed
        },
        new_labels=[] if model is None else cases.topics[len(model.topics) :],
    )


def _conflict(cases: Cases, rows: list[int]) -> Conflict:
    places = [int(cases.places[row]) for row in rows]
    return Conflict(str(cases.texts[rows[0]]), places, [cases.label_of(row) for row in rows])


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = f"; and {len(listed) - MOST_NAMED:,} more" if len(listed) > MOST_NAMED else ""
    return "; ".join(listed[:MOST_NAMED]) + more
