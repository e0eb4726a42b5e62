"""Give frames whose columns and types differ the same ones."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ghirbal.files.cells import JSON, as_json, json_column
from ghirbal.files.spool import Spool
from ghirbal.files.table import Request


def with_same_columns(frames: Iterator[pl.DataFrame], request: Request) -> Iterator[pl.DataFrame]:
    """A key may first appear on the last line, so all rows are read, and wait in a spool."""
    schema: dict[str, Any] = {}
    spool, rows = Spool(off_disk=request.in_memory), 0
    for frame in frames:
        for key, dtype in frame.schema.items():
            schema[key] = _common_type(schema.get(key, pl.Null), dtype)
        request.check_width(len(schema))
        if len(frame):
            spool.add(frame)
            rows += len(frame)
    if not rows:
        return iter([pl.DataFrame(schema=dict.fromkeys(schema, pl.String))])
    return (_conformed(frame, schema) for frame in spool)


def _conformed(frame: pl.DataFrame, schema: dict[str, Any]) -> pl.DataFrame:
    missing = pl.repeat(None, len(frame), eager=True)
    return pl.DataFrame({key: _cast(frame.get_column(key, default=missing), schema[key]) for key in schema})


def _common_type(one: Any, other: Any) -> Any:
    return other if one in (pl.Null, other) else one if other == pl.Null else JSON


def _cast(column: pl.Series, dtype: Any) -> pl.Series:
    if dtype == JSON and column.dtype != JSON:
        return json_column(as_json(column).replace("null", None))
    return column.cast(pl.String if dtype == pl.Null else dtype)
