"""Cells of any type as text or as JSON."""

from contextlib import suppress
from typing import Any

import polars as pl

# A column of nested or mixed JSON values keeps each as its source text, so JSON output can give it back.
_JSON_FIELD = "ghirbal:json"
JSON = pl.Struct({_JSON_FIELD: pl.String})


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
