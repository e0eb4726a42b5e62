"""Labelled texts, checked and read into words; and what a method makes of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.arabic.alphabet import Alphabet
from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_TOPICS
from ghirbal.model.prediction import Topic
from ghirbal.model.scorer import Scorer
from ghirbal.training.labels import clean_labels
from ghirbal.training.repeats import repeat_groups

# Up to this many topics may each have one row: that is a file of keywords.
MOST_KEYWORD_ROWS = 200


@dataclass(frozen=True, eq=False)
class Examples:
    batch: WordBatch
    targets: NDArray[np.int64]
    """Places in `topics`."""
    topics: list[Topic]
    groups: NDArray[np.int64]
    """Repeats of one text share an id."""
    rows: NDArray[np.int64]
    """Places in the input."""
    skipped: int = 0
    """Rows of the input with no label or no word."""

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: ArrayLike) -> "Examples":
        """Some of the rows. `topics` stays whole, so a topic may be left without any."""
        chosen = np.asarray(rows)
        return replace(
            self,
            batch=self.batch.take(chosen),
            targets=self.targets[chosen],
            groups=self.groups[chosen],
            rows=self.rows[chosen],
        )


@dataclass(frozen=True, eq=False)
class Fit:
    """A scorer, and scores that some rows got from a scorer fitted without them."""

    scorer: Scorer
    held_out_rows: NDArray[np.integer]
    held_out_scores: NDArray[np.floating]
    chosen: dict[str, Any] = field(default_factory=dict)
    usual_sharpness: float | None = None
    """What turns this method's scores into fair probabilities, for when few rows can tell."""


def gather_examples(texts: Texts, labels: Iterable[Any]) -> Examples:
    """Leave out rows with no label or no word, and refuse what no method can learn from."""
    examples = read_examples(texts, labels)
    if len(examples) == 0:
        raise InputError(
            "No row has both a label and a text with a word in it. There is nothing to learn from."
        )
    if len(examples.topics) == 1:
        raise InputError(f'Every row has the label "{examples.topics[0]}". Give rows of two classes or more.')
    return examples


def read_examples(texts: Texts, labels: Iterable[Any], alphabet: Alphabet | None = None) -> Examples:
    names = clean_labels(labels)
    _refuse_identifiers(names)
    batch = read_words(texts, alphabet)
    if len(batch) != len(names):
        raise InputError(f"There are {len(batch):,} texts and {len(names):,} labels. Give one label a text.")
    rows = np.flatnonzero(np.array([name is not None for name in names], np.bool_) & (batch.lengths() > 0))
    kept = [names[row] for row in rows.tolist()]
    topics = sorted(set(kept) - {None}, key=lambda topic: (isinstance(topic, str), topic))
    places = {topic: place for place, topic in enumerate(topics)}
    batch = batch.take(rows).compact()
    targets = np.array([places[name] for name in kept], np.int64)
    return Examples(batch, targets, topics, repeat_groups(batch), rows, len(names) - len(rows))  # type: ignore[arg-type]


def _refuse_identifiers(names: list[Topic | None]) -> None:
    count, rows = len(set(names) - {None}), len(names) - names.count(None)
    if count > MAX_TOPICS or (count > MOST_KEYWORD_ROWS and count > 0.9 * rows):
        raise LimitError(
            f"The labels have {count:,} different values in {rows:,} rows, so they look like IDs or texts, "
            f"not topics (the limit is {MAX_TOPICS:,}). Choose the column of topics with --label."
        )
