"""Take a labelled sample in any of the forms that a user has it in."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ghirbal.analysis.shares.labelled_sample import LabelledSample
from ghirbal.arabic.buffers import as_list
from ghirbal.corpus.columns import as_column
from ghirbal.errors import InputError
from ghirbal.files import Labelled, Source, open_table
from ghirbal.labels import Labels
from ghirbal.messages import say

RANDOM_COLUMN = "random"
"""In what `ghirbal review` writes, it says which rows were drawn at random."""


def as_sample(given: Any, texts: pl.Series) -> LabelledSample:
    """`texts` are all the posts, for a sample that is given as a column beside them."""
    if isinstance(given, LabelledSample):
        return given
    if isinstance(given, str | os.PathLike):
        return read_sample(open_table(given, need_label=True))
    if isinstance(given, Labelled):
        return _of_columns(given.texts, given.labels)
    if hasattr(given, "columns") or (isinstance(given, Mapping) and {"text", "label"} <= given.keys()):
        return _of_table(given)
    if isinstance(given, Mapping):
        return _of_columns(list(given), list(given.values()))
    items = as_list(given) if hasattr(given, "__iter__") else []
    if len(items) == 2 and all(hasattr(item, "__len__") and not isinstance(item, str) for item in items):
        return _of_columns(*items)
    if items and all(isinstance(item, tuple) and len(item) == 2 for item in items):
        return _of_columns(*map(list, zip(*items, strict=True)))
    if len(items) == len(texts):
        return _of_columns(texts, items)
    raise InputError(say("shares.sample_form", kind=type(given).__name__))


def read_sample(source: Source) -> LabelledSample:
    """From a table that was opened with `need_label`."""
    frame = source.read()
    return _of_columns(
        frame[source.text_column], source.labels(frame), frame.get_column(RANDOM_COLUMN, default=None)
    )


def _of_table(table: Any) -> LabelledSample:
    names = list(getattr(table, "columns", table))
    found = {str(name).casefold(): name for name in names}
    if {"text", "label"} <= found.keys():
        random = table[RANDOM_COLUMN] if RANDOM_COLUMN in names else None
        return _of_columns(table[found["text"]], table[found["label"]], random)
    if len(names) != 2:
        raise InputError(say("shares.sample_columns", columns=[str(name) for name in names]))
    return _of_columns(
        *(table[name] for name in sorted(names, key=lambda name: -len(set(map(str, table[name])))))
    )


def _of_columns(texts: Any, labels: Any, random: Any = None) -> LabelledSample:
    texts, labels = as_column(texts), Labels.of(labels)
    if len(texts) != len(labels):
        raise InputError(say("corpus.unequal_columns", texts=len(texts), count=len(labels), name="labels"))
    marks = None if random is None else np.array([str(cell).lower() not in ("false", "0") for cell in random])
    return LabelledSample(texts, labels, marks)
