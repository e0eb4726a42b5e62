"""Turn JSON values into rows, and rows into columns that lose nothing."""

import json
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from types import NoneType
from typing import Any

import polars as pl

from ghirbal.errors import InputError
from ghirbal.files.cells import JSON, as_json, json_column
from ghirbal.files.column_names import LABEL_NAMES, TEXT_NAMES, TITLE_RANK, name_key
from ghirbal.files.json_values import read_values, too_deep
from ghirbal.files.table import BATCH_ROWS, Request, Table, check_width
from ghirbal.files.tweets import X_KEYS, Record, field, posts_in
from ghirbal.limits import MAX_JSON_DEPTH

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def read_json(chunks: Iterator[bytes], request: Request) -> Table:
    return Table(_with_same_columns(_frames(chunks, request), request.name))


def _frames(chunks: Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    batches = filter(None, read_values(chunks, request.name))
    first = list(islice(batches, 2))
    if len(first) == 1 and len(first[0]) == 1:
        first = [_unwrapped(first[0][0], request)]
    paths = None
    for values in chain(first, batches):
        records = _records(values, request.name)
        if paths is None and records:
            paths = request.columns + ([] if request.text else _nested_usual_names(records[0]))
        for start in range(0, len(records), BATCH_ROWS):
            yield _frame(records[start : start + BATCH_ROWS], paths or [], request.name)


def _unwrapped(document: Any, request: Request) -> list[Any]:
    """The records of a file that is one object: a list under some key, or columns as pandas writes them."""
    if not isinstance(document, dict) or not document or posts_in(document) is not None:
        return [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if {"columns", "data"} <= lists.keys() and all(isinstance(row, list) for row in lists["data"]):
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]
    # A title or a description may be the whole document's.
    names = {name for name, rank in TEXT_NAMES.items() if rank < TITLE_RANK} | {
        name_key(request.text or "text")
    }
    texts = [value for key, value in document.items() if name_key(key) in names]
    if any(isinstance(text, str) for text in texts):
        return [document]
    if len(tables := [items for items in lists.values() if isinstance(items[0], dict)]) == 1:
        return tables[0]
    if texts and all(isinstance(value, list) and len(value) == len(texts[0]) for value in document.values()):
        return [dict(zip(document, row, strict=True)) for row in zip(*document.values(), strict=True)]
    if len(texts) == 1 and isinstance(texts[0], list) and len(lists) == 1:
        return texts[0]
    if all(key.isdecimal() and isinstance(value, str | NoneType) for key, value in document.items()):
        return [{"key": key, "text": text} for key, text in document.items()]
    if all(isinstance(value, dict) for value in document.values()):
        if texts and all(value.keys() == texts[0].keys() for value in document.values()):
            return [{name: column[row] for name, column in document.items()} for row in texts[0]]
        if all(key.isdecimal() for key in document):
            return [{"key": key} | record for key, record in document.items()]
    return [document]


def _records(values: list[Any], name: str) -> list[Record]:
    records: list[Any] = []
    for value in values:
        posts = posts_in(value) if isinstance(value, dict) and not X_KEYS.isdisjoint(value) else None
        if posts is None:
            records.append(value)
        else:
            records += posts
    return [record if isinstance(record, dict) else _bare_text(record, name) for record in records]


def _bare_text(value: Any, name: str) -> Record:
    if isinstance(value, str | NoneType):
        return {"text": value}
    kind = "list" if isinstance(value, list) else "number"
    raise InputError(f'{name} has a {kind} where a record should be. Write each as {{"text": "..."}}.')


def _nested_usual_names(record: Record) -> list[str]:
    """Paths such as `post.text`, for a record with no text at its top."""
    if any(name_key(key) in TEXT_NAMES and not isinstance(value, dict) for key, value in record.items()):
        return []
    return [
        f"{outer}.{inner}"
        for outer, value in record.items()
        if isinstance(value, dict)
        for inner in value
        if name_key(inner) in TEXT_NAMES or name_key(inner) in LABEL_NAMES
    ]


def _frame(records: list[Record], paths: list[str], name: str) -> pl.DataFrame:
    keys = dict.fromkeys(chain.from_iterable(records))
    check_width(len(keys), name)
    columns = {key: [record.get(key) for record in records] for key in keys or ["text"]}
    for path in paths:
        values = [] if path in columns else [_follow(record, path) for record in records]
        if values.count(None) < len(values):
            columns[path] = values
    return pl.DataFrame({_mended(key): _column(values, name) for key, values in columns.items()})


def _follow(record: Record, path: str) -> Any:
    keys = path.split(".")
    if keys[0] in ("data", "tweet", "statuses") and keys[0] not in record:
        keys = keys[1:]  # The record was taken out of that wrapper.
    if keys == ["full_text"]:
        keys = ["text"]  # Where a post's whole text now is.
    return field(record, *keys) if keys else None


def _column(values: list[Any], name: str) -> pl.Series:
    kinds = set(map(type, values)) - {NoneType}
    if not kinds:
        return pl.Series(values, dtype=pl.Null)
    if kinds <= {int, float}:
        largest = max(abs(value) for value in values if type(value) is int) if int in kinds else 0
        if largest < (2**53 if float in kinds else 2**63):
            return pl.Series(values, dtype=pl.Float64 if float in kinds else pl.Int64, strict=False)
    elif kinds == {bool}:
        return pl.Series(values, dtype=pl.Boolean)
    elif kinds == {str}:
        return _strings(values)
    return json_column(_strings([None if value is None else _source(value, name) for value in values]))


def _strings(values: list[str | None]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except UnicodeEncodeError:
        return pl.Series([value and _mended(value) for value in values], dtype=pl.String)


def _mended(text: str) -> str:
    """Half of an emoji, as cutting a text short leaves it, becomes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _source(value: Any, name: str) -> str:
    try:
        source = _ENCODER.encode(value)
    except RecursionError:
        raise too_deep(name) from None
    if source.count("[") + source.count("{") >= MAX_JSON_DEPTH:
        level = [value]
        for _ in range(MAX_JSON_DEPTH - 1):
            nested = (item for item in level if isinstance(item, list | dict))
            level = [
                inner for item in nested for inner in (item.values() if isinstance(item, dict) else item)
            ]
        if any(isinstance(item, list | dict) for item in level):
            raise too_deep(name)
    return source


def _with_same_columns(frames: Iterator[pl.DataFrame], name: str) -> Iterator[pl.DataFrame]:
    """A key may first appear on the last line, so all rows wait on disk until every column is known."""
    schema: dict[str, Any] = {}
    with tempfile.SpooledTemporaryFile(2**24) as spool:
        sizes = []
        for frame in frames:
            for key, dtype in frame.schema.items():
                schema[key] = _common_type(schema.get(key, pl.Null), dtype)
            check_width(len(schema), name)
            sizes.append(spool.write(frame.write_ipc_stream(None, compression="lz4").getbuffer()))
        if not sizes:
            yield pl.DataFrame(schema={"text": pl.String})
        spool.seek(0)
        for size in sizes:
            frame = pl.read_ipc_stream(spool.read(size))
            missing = pl.repeat(None, len(frame), eager=True)
            yield pl.DataFrame(
                {key: _cast(frame.get_column(key, default=missing), schema[key]) for key in schema}
            )


def _common_type(one: Any, other: Any) -> Any:
    return other if one in (pl.Null, other) else one if other == pl.Null else JSON


def _cast(column: pl.Series, dtype: Any) -> pl.Series:
    if dtype == JSON and column.dtype != JSON:
        return json_column(as_json(column).replace("null", None))
    return column.cast(pl.String if dtype == pl.Null else dtype)
