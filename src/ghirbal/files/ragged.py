"""Give frames whose columns and types differ the same ones."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ghirbal.files.cells import JSON, as_json, json_column
from ghirbal.files.table import Request


def with_same_columns(frames: Iterator[pl.DataFrame], request: Request) -> Iterator[pl.DataFrame]:
    """A key may first appear on the last line, so all rows wait in a spool until every column is known."""
    schema: dict[str, Any] = {}
    with request.spool() as spool:
        sizes = []
        for frame in frames:
            for key, dtype in frame.schema.items():
                schema[key] = _common_type(schema.get(key, pl.Null), dtype)
            request.check_width(len(schema))
            if len(frame):
                sizes.append(spool.write(frame.write_ipc_stream(None, compression="lz4").getbuffer()))
        if not sizes:
            yield pl.DataFrame(schema=dict.fromkeys(schema, pl.String))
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
