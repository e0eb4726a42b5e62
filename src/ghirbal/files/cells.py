"""Cells of any type as text or as JSON."""

import polars as pl

# A column of nested or mixed JSON values keeps each as its source text, so JSON output can give it back.
_JSON_FIELD = "ghirbal:json"
JSON = pl.Struct({_JSON_FIELD: pl.String})


def holds_json(column: pl.Series) -> bool:
    return column.dtype == JSON


def json_column(sources: pl.Series) -> pl.Series:
    return sources.to_frame(_JSON_FIELD).to_struct(sources.name)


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
    if column.dtype == pl.Struct and column.struct.fields:
        fields = column.struct.unnest()
        inner = pl.DataFrame([without_bytes(field) for field in fields]).to_struct(column.name)
        return inner.zip_with(column.is_not_null(), pl.Series([None], dtype=inner.dtype))
    if column.dtype != pl.Binary:
        return column
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        return column.bin.encode("hex")
