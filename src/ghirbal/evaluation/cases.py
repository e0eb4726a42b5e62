"""Labelled rows made ready for testing. A row is always known by its position in the input."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import Texts
from ghirbal.errors import InputError
from ghirbal.model.model import Model
from ghirbal.model.prediction import Topic
from ghirbal.training.examples import Examples, gather_examples, read_examples
from ghirbal.training.labels import as_topics_of, clean_labels


@dataclass(frozen=True, eq=False)
class Cases:
    texts: list[Any]
    places: Sequence[int]
    """What the user calls each row."""
    topics: list[Topic]
    """Those that can be answered, in the model's order, and then any other labels."""
    truth: NDArray[np.int64]
    """Places in `topics`; -1 for a row with no label."""
    examples: Examples
    """The rows that have a label and a word."""

    @property
    def labelled(self) -> NDArray[np.int64]:
        return np.flatnonzero(self.truth >= 0)

    def examples_without(self, tested: NDArray) -> Examples:
        """Not even the list of words tells of the tested rows."""
        kept = self.examples.take(np.flatnonzero(~np.isin(self.examples.rows, tested)))
        return replace(kept, batch=kept.batch.compact())


def gather_cases(
    texts: Texts, labels: Iterable[Any], places: Sequence[int] | None, model: Model | None = None
) -> Cases:
    column: Any = list(texts) if isinstance(texts, Iterator) else texts
    names = clean_labels(labels)
    if model is None:
        examples = gather_examples(column, names)
    else:
        names = as_topics_of(model, names)
        examples = read_examples(column, names)
    labelled = [name for name in names if name is not None]
    if not labelled:
        raise InputError("No row has a label, so there is nothing to score against.")
    if places is not None and len(places) != len(names):
        raise InputError(f"There are {len(names):,} texts and {len(places):,} row numbers. Give one a text.")
    topics = list(dict.fromkeys([*(examples.topics if model is None else model.topics), *labelled]))
    ids = {topic: place for place, topic in enumerate(topics)}
    truth = np.array([-1 if name is None else ids[name] for name in names], np.int64)
    listed = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    return Cases(listed, range(len(names)) if places is None else list(places), topics, truth, examples)
