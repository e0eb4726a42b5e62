"""Choose a table's columns, and give its rows with the text of each gathered and repaired."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from ghirbal.files.cells import as_text
from ghirbal.files.checks import check_filling, check_variety, without_headers
from ghirbal.files.choosing.columns import Choice, ColumnChooser
from ghirbal.files.choosing.fields import field_in
from ghirbal.files.choosing.names import is_about_others
from ghirbal.files.ragged import with_same_columns
from ghirbal.files.repairs import repaired
from ghirbal.files.table import Request, Table, free_name, peek_rows
from ghirbal.limits import MAX_TEXT_BYTES


@dataclass(frozen=True)
class ChosenTable:
    table: Table
    columns: list[str]
    """Those of all its frames."""
    roles: dict[str, str]
    """The column of the "text", and of the "label", "date", "source" and "title" if it has them."""
    choice: Choice
    """The fields that they came from."""
    fields: list[str]


def choose_columns(table: Table, request: Request) -> ChosenTable:
    if table.platform:
        request.say("source", source=table.platform)
    first, frames = peek_rows(with_same_columns(table.frames, request) if table.ragged else table.frames)
    chooser = ColumnChooser(first, table, request)
    choice = chooser.choose()
    roles = choice.roles
    # A repost's text is taken first, but the column that gathers the texts should not bear its name.
    if len(choice.texts) > 1 and is_about_others(roles["text"]):
        roles["text"] = free_name("full_text", set(first.columns))
    added = [name for name in dict.fromkeys([*roles.values(), *choice.labels]) if name not in first]
    names = {} if table.has_header else {name: role for role, name in reversed(roles.items())}
    columns = [names.get(name, name) for name in first.columns + added]
    if not request.text and first.width > 1 and choice.texts[0] in chooser.fields:
        check_variety(choice.texts[0], chooser.fields[choice.texts[0]], request)
    # A header among the rows makes every column one of strings.
    may_hide_headers = {*first.dtypes} == {pl.String} and not (table.platform or request.no_header)

    def prepared() -> Iterator[pl.DataFrame]:
        rows = empty = 0
        for frame in frames:
            if may_hide_headers:
                frame = without_headers(frame, choice.texts[0], table.origin, rows, request)
            texts = _texts(frame, choice.texts, request).alias(roles["text"])
            if (too_long := texts.str.len_bytes() > MAX_TEXT_BYTES).any():
                raise request.refusal(
                    "long_text", row=rows + too_long.arg_true()[0] + 1, limit=MAX_TEXT_BYTES
                )
            rows, empty = rows + len(frame), empty + int((texts.str.len_bytes().fill_null(0) == 0).sum())
            frame = frame.hstack([texts if name == texts.name else _text_of(frame, name) for name in added])
            worded = [frame[name] for name in {roles.get("label"), roles.get("title")} - {texts.name} if name]
            mended = (_repaired(one, request) for one in [texts, *worded] if one.dtype == pl.String)
            frame = frame.with_columns(mended)
            frame.columns = columns
            yield frame
        if not table.platform:
            check_filling(choice.texts[0], empty, rows, request)

    named = {role: names.get(name, name) for role, name in roles.items()}
    return ChosenTable(replace(table, frames=prepared()), columns, named, choice, list(chooser.fields))


def _texts(frame: pl.DataFrame, fields: list[str], request: Request) -> pl.Series:
    texts = _text_of(frame, fields[0])
    for name in fields[1:]:
        if (empty := texts.fill_null("") == "").any():
            others = _text_of(frame, name)
            taken = empty & (others.fill_null("") != "")
            request.notes.count("filled", int(taken.sum()), column=fields[0], other=name)
            texts = others.zip_with(taken, texts)
    return texts


def _repaired(column: pl.Series, request: Request) -> pl.Series:
    fixed, count = repaired(column)
    request.notes.count("repaired", count, column=column.name)
    return fixed


def _text_of(frame: pl.DataFrame, path: str) -> pl.Series:
    column = field_in(frame, path)
    assert column is not None, "every batch has the columns of the first"
    return as_text(column)
