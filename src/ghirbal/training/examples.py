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
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.errors import InputError
from ghirbal.labels import NO_TOPIC, NO_TOPIC_ID, UNLABELLED_ID, Labels, Topic
from ghirbal.model.scorer import Scorer


@dataclass(frozen=True, eq=False)
class Examples:
    batch: WordBatch
    targets: NDArray[np.int64]
    """Places in `topics`, or `NO_TOPIC_ID`. Of several topics, the rarest."""
    topics: list[Topic]
    groups: NDArray[np.int64]
    """Repeats of one text share an id."""
    rows: NDArray[np.int64]
    """Places in the input."""
    skipped: int = 0
    """Rows of the input with no label or no word."""
    indicators: NDArray[np.bool_] | None = None
    """Rows × topics, where a text can have several."""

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
            indicators=None if self.indicators is None else self.indicators[chosen],
        )

    @property
    def on_topic(self) -> NDArray[np.int64]:
        return np.flatnonzero(self.targets != NO_TOPIC_ID)

    def among(self, topics: list[Topic]) -> "Examples":
        """The same rows, numbered by `topics` and then by any others that they have."""
        widened = list(dict.fromkeys([*topics, *self.topics]))
        places = np.array([*map(widened.index, self.topics), NO_TOPIC_ID])
        indicators = (
            None
            if self.indicators is None
            else self.indicators @ (places[:-1, None] == np.arange(len(widened)))
        )
        return replace(self, topics=widened, targets=places[self.targets], indicators=indicators)

    def one_topic_a_row(self) -> "Examples":
        """A row with several topics is repeated for each."""
        rows, topics = np.nonzero(self.members())
        return replace(self.take(rows), targets=topics.astype(np.int64), indicators=None)

    def members(self) -> NDArray[np.bool_]:
        """Rows × topics: which each row has."""
        return (
            self.targets[:, None] == np.arange(len(self.topics))
            if self.indicators is None
            else self.indicators
        )

    def as_classes(self) -> "Examples":
        """With "no topic" as one more class, the last, if any row has it."""
        if len(self.on_topic) == len(self):
            return self
        return replace(self, targets=self.targets % (len(self.topics) + 1), topics=[*self.topics, NO_TOPIC])


@dataclass(frozen=True, eq=False)
class Fit:
    """A scorer, and scores that some rows got from a scorer fitted without them.

    It has a column for each topic, and may have one more for "no topic".
    """

    scorer: Scorer
    held_out_rows: NDArray[np.integer]
    held_out_scores: NDArray[np.floating]
    chosen: dict[str, Any] = field(default_factory=dict)
    usual_sharpness: float = 1.0
    """What turns this method's scores into fair probabilities, for when few rows can tell."""
    stream_scores: NDArray[np.floating] | None = None
    """Held-out scores of the unlabelled texts, if the model is to be calibrated for them."""
    catch_all: int | None = None
    """The topic that takes in off-topic texts, where the labels have one."""
    from_labels: bool = True
    notes: tuple[str, ...] = ()
    may_mix: bool = True
    """Whether calibration may learn which topics are mistaken for which."""


def gather_examples(texts: Texts, labels: Iterable[Any] | Labels) -> Examples:
    """Leave out rows with no label or no word, and refuse what no method can learn from."""
    examples = read_examples(texts, labels)
    if len(examples.on_topic) == 0:
        raise InputError(
            "No row has both a topic and a text with a word in it. There is nothing to learn from."
        )
    return examples


def read_examples(texts: Texts, labels: Iterable[Any] | Labels, alphabet: Alphabet | None = None) -> Examples:
    column, batch = Labels.of(labels), read_words(texts, alphabet)
    if len(batch) != len(column):
        raise InputError(f"There are {len(batch):,} texts and {len(column):,} labels. Give one label a text.")
    rows = np.flatnonzero((column.ids() != UNLABELLED_ID) & (batch.lengths() > 0))
    kept, batch = column.take(rows), batch.take(rows).compact()
    targets, indicators = kept.ids(), None
    if kept.several and kept.topics:
        indicators = kept.indicators()
        rarest = np.where(indicators, indicators.sum(axis=0), len(rows) + 1).argmin(axis=1)
        targets = np.where(targets == NO_TOPIC_ID, targets, rarest)
    return Examples(
        batch, targets, kept.topics, repeat_groups(batch), rows, len(column) - len(rows), indicators
    )
