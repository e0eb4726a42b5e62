"""Choose among the sheets of a workbook or the files of a zip or folder. Like parts are one table."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import PurePosixPath

import polars as pl

from ghirbal.files.choosing.columns import ColumnChooser
from ghirbal.files.choosing.names import POST_RANK, name_key, text_rank
from ghirbal.files.notes import FileError, FileLimitError, Notes
from ghirbal.files.table import SAMPLE_ROWS, Request, Table, free_name, peek_rows

Part = Callable[[Request], Table]

_NOTES = re.compile("note|read ?me|about|info|instruction|ملاحظ|تعليمات|وصف|دليل", re.IGNORECASE)
_NOT_DAMAGE = ("empty", "no_texts", "no_column", "not_records", "other_format", "zip_in_zip", "hidden_sheet")


@dataclass(frozen=True)
class _Preview:
    """What the first rows of a part show."""

    table: Table
    schema: pl.Schema
    text: str
    score: float

    def joins(self, other: "_Preview") -> bool:
        kinds = {(one.table.platform, one.table.has_header, one.score > 0) for one in (self, other)}
        mine, theirs = ({*map(name_key, one.schema.keys() - {one.table.origin})} for one in (self, other))
        # A sheet may have gained a column, and files of JSON seldom have quite the same keys.
        widened = min(len(mine), len(theirs)) > 1 and (mine < theirs or mine > theirs)
        nearly = (widened and self.table.has_header) or (self.table.ragged and other.table.ragged)
        same_text = name_key(self.text) == name_key(other.text)
        return len(kinds) == 1 and (mine == theirs or (nearly and same_text))


def read_parts(parts: Mapping[str, Part], column: str, request: Request) -> Table:
    """Where several parts are read, `column` says which one each row is from."""
    try:
        names = _asked(list(parts), request)
        table = parts[names[0]](request) if len(names) == 1 else _best(parts, names, column, request)
    except FileError as error:
        error.sheets = list(parts)
        raise
    return replace(table, sheets=list(parts), sheets_read=names if len(names) == 1 else table.sheets_read)


def _asked(names: list[str], request: Request) -> list[str]:
    if (asked := request.sheet) is None:
        return names
    found = [name for name in names if name == asked] or [
        name
        for name in names
        if fnmatch(f"/{name.strip()}/".casefold(), f"*/{asked.strip(' /')}/*".casefold())
    ]
    if not found and asked.isdecimal() and 1 <= int(asked) <= len(names):
        return [names[int(asked) - 1]]
    if not found:
        raise request.refusal("no_sheet", asked=asked, sheets=names)
    return found


def _best(parts: Mapping[str, Part], names: list[str], column: str, request: Request) -> Table:
    previews, errors = {}, {}
    for name in names:
        try:
            previews[name] = _preview(name, parts[name], replace(request, notes=Notes(quiet=True)))
        except FileError as error:
            errors[name] = error
    if not previews:
        raise min(errors.values(), key=lambda error: error.kind == "empty")
    groups: dict[str, list[str]] = {}
    for name in sorted(previews, key=lambda name: -previews[name].score):
        leader = next((one for one in groups if previews[one].joins(previews[name])), name)
        groups.setdefault(leader, []).append(name)
    best = max(groups, key=lambda leader: sum(previews[name].score for name in groups[leader]))
    chosen = [name for name in previews if name in groups[best]]
    for name, failure in errors.items():
        damaged_sibling = failure.kind not in _NOT_DAMAGE and _kind(name) == _kind(best)
        if damaged_sibling or isinstance(failure, FileLimitError):
            raise failure
    request.say("parts", parts=chosen)
    if unlike := [name for name in previews if name not in chosen]:
        request.say("parts_left_out", parts=unlike, other=best)
    _report_unread(errors, column, request)
    if len(chosen) == 1:
        return replace(parts[best](request), sheets_read=chosen)
    table, schema = previews[best].table, previews[best].schema
    column = column if table.origin == column else free_name(column, set(schema))
    frames = _joined({name: parts[name] for name in chosen}, list(schema), column, request)
    ragged = any(previews[name].table.ragged or previews[name].schema != schema for name in chosen)
    return replace(table, frames=frames, ragged=ragged, origin=column, sheets_read=chosen)


def _report_unread(errors: dict[str, FileError], column: str, request: Request) -> None:
    by_kind: dict[str, list[str]] = {}
    for name, error in errors.items():
        by_kind.setdefault(error.kind, []).append(name)
    for kind, names in by_kind.items():
        if (kind, column) != ("empty", "sheet"):  # Excel starts a workbook with spare sheets.
            request.say("parts_unread", parts=names, reason=errors[names[0]].args[0])


def _preview(name: str, part: Part, request: Request) -> _Preview:
    table = part(request)
    first = next(table.frames) if table.ragged else peek_rows(table.frames)[0]
    chooser = ColumnChooser(first, table, request)
    texts = chooser.likeliest_texts()
    if not texts or texts[0] not in chooser.fields:
        raise request.refusal("no_column", asked="text", role="text", columns=list(chooser.fields))
    field = chooser.fields[texts[0]]
    named = text_rank(texts[0]) <= POST_RANK
    is_notes = first.width == 1 and not named and _NOTES.search(name)
    # The amount of text, times 4 for each sign of a table, and times 16 if it is Arabic.
    signs = named + table.has_header + (first.width > 1) + 2 * field.arabic
    score = 0 if is_notes else (1 + field.variety) * max(len(first) / SAMPLE_ROWS, 1) * 4**signs
    return _Preview(replace(table, frames=iter([])), first.schema, texts[0], score)


def _kind(name: str) -> tuple[PurePosixPath, str]:
    return PurePosixPath(name).parent, PurePosixPath(name).suffix


def _joined(
    parts: dict[str, Part], names: list[str], column: str, request: Request
) -> Iterator[pl.DataFrame]:
    for name, part in parts.items():
        table = part(request)
        for frame in table.frames:
            yield as_part(frame, name, spellings(frame.columns, names), column, table.origin)


def as_part(
    frame: pl.DataFrame, name: str, names: dict[str, str], column: str, inner: str | None
) -> pl.DataFrame:
    """Rows under the joined table's `names`. `column` holds the part's `name`, then any `inner` file's."""
    origins = pl.repeat(name, len(frame), eager=True)
    if inner == "file":
        origins += "/" + frame[inner]
        frame = frame.drop(inner)
    return frame.rename(names, strict=False).with_columns(origins.alias(column))


def spellings(columns: list[str], known: list[str]) -> dict[str, str]:
    """Each column's name as the table already spells it, such as "text" for "Text"."""
    spelt = {name_key(name): name for name in known}
    names = {old: old for old in columns}
    for old in columns:
        if old not in known and (new := spelt.get(name_key(old), old)) not in names.values():
            names[old] = new
    return names
