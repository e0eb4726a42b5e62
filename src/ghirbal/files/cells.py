"""Cells of any type as text or as JSON."""

import json
from contextlib import suppress
from types import NoneType
from typing import Any

import polars as pl

from ghirbal.files.notes import refusal
from ghirbal.files.paths import items_of
from ghirbal.limits import MAX_JSON_DEPTH

# A column of nested or mixed JSON values keeps each as its source text, so JSON output can give it back.
_JSON_FIELD = "ghirbal:json"
JSON = pl.Struct({_JSON_FIELD: pl.String})
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def holds_json(column: pl.Series) -> bool:
    return column.dtype == JSON


def json_column(sources: pl.Series) -> pl.Series:
    wrapped = pl.struct(pl.lit(sources).alias(_JSON_FIELD))
    return pl.select(pl.when(sources.is_not_null()).then(wrapped)).to_series().alias(sources.name)


def as_json(column: pl.Series) -> pl.Series:
    """Each cell's JSON source."""
    if holds_json(column):
        return column.struct.field(_JSON_FIELD).fill_null("null").alias(column.name)
    objects = without_bytes(column).to_frame("v").to_struct(column.name).struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}")


def as_text(column: pl.Series) -> pl.Series:
    """Each cell as a person would read it: lists and objects as JSON, and nulls still null."""
    if column.dtype.is_nested():
        sources = as_json(column).replace("null", None)
        strings = sources.set(~sources.str.starts_with('"').fill_null(False), None).str.json_decode(pl.String)
        return strings.fill_null(sources)
    if column.dtype == pl.Duration:
        return column.dt.to_string()
    if column.dtype == pl.Datetime:
        zone = "%:z" if getattr(column.dtype, "time_zone", None) else ""
        return column.dt.to_string(f"%Y-%m-%d %H:%M:%S%.f{zone}")
    return without_bytes(column).cast(pl.String)


def without_bytes(column: pl.Series) -> pl.Series:
    """Bytes as the text that they spell or, if they spell none, in hexadecimal."""
    if "Binary" not in str(column.dtype):
        return column
    if column.dtype == pl.Binary:
        with suppress(pl.exceptions.PolarsError):
            return column.cast(pl.String)
    return pl.select(_in_hexadecimal(pl.lit(column), column.dtype)).to_series()


def _in_hexadecimal(cells: pl.Expr, dtype: Any) -> pl.Expr:
    if isinstance(dtype, pl.Struct):
        return cells.struct.with_fields(
            _in_hexadecimal(pl.field(one.name), one.dtype) for one in dtype.fields
        )
    if isinstance(dtype, pl.List | pl.Array):
        return cells.cast(pl.List(dtype.inner)).list.eval(_in_hexadecimal(pl.element(), dtype.inner))
    return cells.bin.encode("hex") if dtype == pl.Binary else cells


def column_of(values: list[Any], name: str) -> pl.Series:
    """JSON values as a column that loses nothing. `name` is the file's."""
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
        return pl.Series([value and without_half_emoji(value) for value in values], dtype=pl.String)


def without_half_emoji(text: str) -> str:
    """Half of an emoji, as cutting a text short leaves it, becomes U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _source(value: Any, name: str) -> str:
    source = _ENCODER.encode(value)
    if source.count("[") + source.count("{") >= MAX_JSON_DEPTH:
        level = [value]
        for _ in range(MAX_JSON_DEPTH - 1):
            nested = (item for item in level if isinstance(item, list | dict))
            level = [inner for item in nested for inner in items_of(item)]
        if any(isinstance(item, list | dict) for item in level):
            raise refusal("deep_nesting", file=name, limit=MAX_JSON_DEPTH)
    return source
