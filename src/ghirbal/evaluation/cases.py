"""Labelled rows made ready for testing. A row is always known by its position in the input."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.buffers import Texts, as_list, rereadable
from ghirbal.arabic.words import starts_from
from ghirbal.errors import InputError
from ghirbal.labels import NO_TOPIC, NO_TOPIC_ID, Label, Labels, Topic
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.training.examples import Examples, gather_examples, read_examples


@dataclass(frozen=True, eq=False)
class Cases:
    texts: list[Any]
    places: Sequence[int]
    """What the user calls each row."""
    labels: Labels
    """Their topics are those that can be answered, in the model's order, and then any others."""
    examples: Examples
    """The rows that have a label and a word."""

    @property
    def topics(self) -> list[Topic]:
        return self.labels.topics

    @cached_property
    def labelled(self) -> NDArray[np.int64]:
        return np.flatnonzero([row is not None for row in self.labels.rows])

    @cached_property
    def truth(self) -> csr_array:
        """Rows × topics, with a 1 for each topic of the row's label."""
        rows = [row or () for row in self.labels.rows]
        ids, starts = np.fromiter(chain(*rows), np.int64), starts_from(list(map(len, rows)))
        return csr_array((np.ones_like(ids), ids, starts), shape=(len(rows), len(self.topics)))

    @cached_property
    def strata(self) -> NDArray[np.int64]:
        """The class that each row counts towards when folds are balanced: its rarest topic."""
        sizes = self.truth.sum(axis=0).tolist()
        return np.array([min(row, key=sizes.__getitem__) if row else NO_TOPIC_ID for row in self.labels.rows])

    @cached_property
    def groups(self) -> NDArray[np.int64]:
        """One id for the repeats of a text. A row with no word is alone."""
        groups = len(self.labels) + np.arange(len(self.labels))
        groups[self.examples.rows] = self.examples.groups
        return groups

    def label_of(self, row: int) -> Label:
        topics = [self.topics[place] for place in self.labels.rows[row] or ()]
        return topics if self.labels.several else topics[0] if topics else NO_TOPIC

    def examples_without(self, tested: NDArray) -> Examples:
        """The tested rows' words leave the list of words too."""
        kept = self.examples.take(np.flatnonzero(~np.isin(self.examples.rows, tested)))
        return replace(kept, batch=kept.batch.compact())


def gather_cases(
    texts: Texts, labels: Labels, places: Sequence[int] | None, model: Model | None = None
) -> Cases:
    column = rereadable(texts)
    if model is None:
        examples = gather_examples(column, labels)
        labels = labels.among(examples.topics)
    else:
        labels = labels.among(model.topics, model.arabic_names)
        labels = replace(labels, several=labels.several or model.several)
        examples = read_examples(column, labels)
    if all(row is None for row in labels.rows):
        raise InputError(say("evaluation.no_labels"))
    if places is not None and len(places) != len(labels):
        raise InputError(say("evaluation.uneven_rows", texts=len(labels), rows=len(places)))
    return Cases(as_list(column), range(len(labels)) if places is None else list(places), labels, examples)
