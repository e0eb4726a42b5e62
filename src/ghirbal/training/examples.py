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
from ghirbal.labels import NO_TOPIC_ID, UNLABELLED_ID, Labels, Topic
from ghirbal.messages import Message, say
from ghirbal.model.scorer import Scorer
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE

# Fewer texts than this say little about their kind.
FEWEST_TELLING_ROWS = 30
FEWEST_ROWS_PER_TOPIC_FOR_FOLDS = 4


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

    @property
    def has_rows_of_no_topic(self) -> bool:
        return len(self.on_topic) < len(self)

    @property
    def are_too_few_to_hold_out(self) -> bool:
        return len(np.unique(self.groups)) < FEWEST_ROWS_PER_TOPIC_FOR_FOLDS * len(self.topics)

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
        if self.indicators is None:
            return self
        rows, columns = np.nonzero(np.column_stack([self.targets == NO_TOPIC_ID, self.indicators]))
        return replace(self.take(rows), targets=columns.astype(np.int64) - 1, indicators=None)

    def members(self) -> NDArray[np.bool_]:
        """Rows × topics: which each row has."""
        return (
            self.targets[:, None] == np.arange(len(self.topics))
            if self.indicators is None
            else self.indicators
        )


@dataclass(frozen=True, eq=False)
class Fit:
    """A scorer, and scores that some rows got from a scorer fitted without them.

    It has a column for each topic, and any further ones stand for no topic.
    """

    scorer: Scorer
    held_out_rows: NDArray[np.integer]
    held_out_scores: NDArray[np.floating]
    chosen: dict[str, Any] = field(default_factory=dict)
    usual_inverse_temperature: float = USUAL_INVERSE_TEMPERATURE
    """What turns this method's scores into fair probabilities, for when few rows can tell."""
    stream_scores: NDArray[np.floating] | None = None
    """Held-out scores of the unlabelled texts, if the model is to be calibrated for them."""
    n_gates: int = 0
    """So many of the last columns were fitted apart, and are already on the scale of the others."""
    from_labels: bool = True
    notes: tuple[Message, ...] = ()


def gather_examples(texts: Texts, labels: Iterable[Any] | Labels) -> Examples:
    """Leave out rows with no label or no word, and refuse what no method can learn from."""
    examples = read_examples(texts, labels)
    if len(examples.on_topic) == 0:
        raise InputError(say("training.nothing_to_learn"))
    return examples


def read_examples(texts: Texts, labels: Iterable[Any] | Labels, alphabet: Alphabet | None = None) -> Examples:
    column, batch = Labels.of(labels), read_words(texts, alphabet)
    if len(batch) != len(column):
        raise InputError(say("training.uneven_columns", texts=len(batch), labels=len(column)))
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
