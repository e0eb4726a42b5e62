"""Find what is amiss in the labelled rows themselves, and say it."""

from collections.abc import Iterable

import numpy as np

from ghirbal.evaluation.cases import Cases
from ghirbal.evaluation.results import Audit, Conflict
from ghirbal.evaluation.splits import Split
from ghirbal.model.model import Model

MOST_NAMED = 6


def audit(cases: Cases, split: Split, model: Model | None = None) -> Audit:
    examples, labelled = cases.examples, len(cases.labelled)
    pairs = np.unique(np.column_stack([examples.groups, cases.truth[examples.rows]]), axis=0)
    groups, label_counts = np.unique(pairs[:, 0], return_counts=True)
    distinct_texts = np.bincount(pairs[:, 1], minlength=len(cases.topics)).tolist()
    return Audit(
        rows=len(cases.truth),
        without_label=len(cases.truth) - labelled,
        without_words=labelled - len(examples),
        repeats=len(examples) - len(groups),
        conflicts=_conflicts(cases, groups[label_counts > 1]),
        small_classes={
            topic: count
            for topic, count in zip(cases.topics, distinct_texts, strict=True)
            if count < split.texts_needed
        },
        new_labels=[] if model is None else cases.topics[len(model.topics) :],
    )


def _conflicts(cases: Cases, groups: np.ndarray) -> list[Conflict]:
    examples = cases.examples
    involved = np.isin(examples.groups, groups)
    members: dict[int, list[int]] = {}
    for group, row in zip(examples.groups[involved].tolist(), examples.rows[involved].tolist(), strict=True):
        members.setdefault(group, []).append(row)
    return [
        Conflict(
            text=str(cases.texts[rows[0]]),
            rows=[int(cases.places[row]) for row in rows],
            labels=[cases.topics[cases.truth[row]] for row in rows],
        )
        for rows in members.values()
    ]


def findings(found: Audit) -> list[str]:
    """One sentence for each thing worth knowing."""
    conflicts = (" and ".join(map(str, _disagreeing_rows(conflict))) for conflict in found.conflicts)
    small = (f'"{topic}" has {count}' for topic, count in found.small_classes.items())
    new = (f'"{label}"' for label in found.new_labels)
    sentences = [
        (found.without_label, "Rows with no label, left out: {}."),
        (found.without_words, "Rows with no word in the text, counted as misses: {}."),
        (found.repeats, "Rows that repeat another: {}."),
    ]
    lists = [
        (
            found.conflicts,
            f"Texts with conflicting labels: {len(found.conflicts):,} (rows {_some(conflicts)}).",
        ),
        (found.small_classes, f"Classes with too few texts for every part of the split: {_some(small)}."),
        (found.new_labels, f"Labels that the model does not have, counted as misses: {_some(new)}."),
    ]
    counted = [sentence.format(f"{count:,}") for count, sentence in sentences if count]
    return counted + [sentence for items, sentence in lists if items]


def _disagreeing_rows(conflict: Conflict) -> list[int]:
    """The first row with each label."""
    return [conflict.rows[conflict.labels.index(label)] for label in dict.fromkeys(conflict.labels)]


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = f"; and {len(listed) - MOST_NAMED:,} more" if len(listed) > MOST_NAMED else ""
    return "; ".join(listed[:MOST_NAMED]) + more
