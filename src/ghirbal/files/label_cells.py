"""What only a file shows about its labels. `Labels.of` does the rest."""

import json
from contextlib import suppress
from typing import Any

import polars as pl

from ghirbal.errors import LimitError
from ghirbal.files.cells import as_text
from ghirbal.files.choosing.contents import as_boolean
from ghirbal.files.choosing.fields import values_of
from ghirbal.files.choosing.names import name_key
from ghirbal.files.notes import FileError
from ghirbal.files.sources.annotations import PRODIGY_COLUMNS, PRODIGY_POST, chosen_labels, prodigy_labels
from ghirbal.files.table import Request
from ghirbal.labels import SEPARATOR, Labels
from ghirbal.limits import MAX_TOPICS

REVIEWED = "reviewed"
"""The true/false column by which a file that the page wrote is known."""


def read_labels(rows: pl.DataFrame, names: list[str], all_columns: list[str], request: Request) -> Labels:
    """`names` is the label column, or a 0/1 column for each topic."""
    if len(names) > 1:
        return Labels.of(_marked(rows, names, request))
    column = rows[names[0]]
    if _holds_ids(column):
        raise _not_topics(column, request)
    if column.name == "accepted" and {PRODIGY_POST, "answer"} <= {*rows.columns}:
        cells = _as_annotators_agree(rows, request)
    elif _is_the_pages(rows, column.name, all_columns):
        cells = _as_the_page_wrote(column)
    else:
        cells = _cells(column, request)
    try:
        labels = Labels.of(cells, request.label_separator)
    except LimitError as error:
        raise _not_topics(column, request) from error
    if labels.several:
        return labels
    # Where texts have one label each, an empty list is a text that nobody has labelled yet.
    ids = [None if cell == [] else row for cell, row in zip(cells, labels.rows, strict=True)]
    return Labels(labels.topics, ids, several=False)


def report_labels(labels: Labels, request: Request) -> None:
    if labels.several:
        joined = {"separator": labels.separator} if labels.separator else {}
        request.say("split_labels" if joined else "listed_labels", topics=len(labels.topics), **joined)
        if count := labels.rows.count(()):
            request.say("no_topics", count=count)
        if count := labels.rows.count(None):
            request.say("unlabelled", count=count)


def _holds_ids(column: pl.Series) -> bool:
    ids = as_text(column).drop_nulls()
    named = "id" in name_key(column.name).split()
    return ids.n_unique() == len(ids) > 2 and (named or ids.str.contains(r"^\d{8,}$").all())


def _not_topics(column: pl.Series, request: Request) -> FileError:
    count = as_text(column).n_unique()
    return request.refusal("not_topics", column=column.name, count=count, limit=MAX_TOPICS)


def _cells(column: pl.Series, request: Request) -> list[Any]:
    """An empty cell is an empty string, which can mean no topics in a file of several labels."""
    cells = as_text(column).fill_null("null" if column.dtype.is_nested() else "")
    nested = cells.filter(cells.str.contains(r'^(?:\[\s*["\d{\[\]]|\{\s*")')).unique()
    parsed = {cell: _parsed(cell, column.name, request) for cell in nested}
    return [parsed.get(cell, cell) for cell in cells]


def _parsed(cell: str, name: str, request: Request) -> Any:
    with suppress(json.JSONDecodeError):
        value = json.loads(cell)
        labels = value if isinstance(value, list) else chosen_labels(value)
        if labels is None or any(isinstance(label, list | dict) for label in labels):
            raise request.refusal("nested_column", column=name, role="label", columns=[])
        return [label if label is None else str(label) for label in labels]
    return cell


def _marked(rows: pl.DataFrame, topics: list[str], request: Request) -> pl.DataFrame:
    marks = []
    for topic in topics:
        cells = as_text(rows[topic]).str.strip_chars().replace("", None)
        read = {cell: as_boolean(cell) for cell in cells.drop_nulls().unique()}
        marks.append(cells.replace_strict(read, default=None, return_dtype=pl.Boolean))
        if len(others := cells.filter(marks[-1].is_null()).drop_nulls()):
            raise request.refusal("not_zero_or_one", column=topic, value=others[0][:60])
    return pl.DataFrame(marks)


def _as_annotators_agree(rows: pl.DataFrame, request: Request) -> list[Any]:
    columns = {name: values_of(rows[name]) for name in PRODIGY_COLUMNS if name in rows}
    cells, ties = prodigy_labels(
        [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    )
    if ties:
        request.say("tied_answers", count=ties)
    return cells


def _is_the_pages(rows: pl.DataFrame, name: str, all_columns: list[str]) -> bool:
    """Its sorted posts have their topics in "predicted", and its corrections in "label"."""
    if REVIEWED not in rows or name != ("predicted" if "predicted" in all_columns else "label"):
        return False
    return bool(as_text(rows[REVIEWED]).str.to_lowercase().is_in(["true", "false"]).all())


def _as_the_page_wrote(column: pl.Series) -> list[Any]:
    """Names in a list are meant as they stand, so a topic may be called N/A."""
    if column.dtype.is_nested():
        return values_of(column)
    return [cell.split(SEPARATOR) if cell else None for cell in as_text(column)]
