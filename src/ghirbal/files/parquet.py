"""Read and write Parquet, a batch at a time."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ghirbal.errors import InputError
from ghirbal.files.cells import as_text, holds_json
from ghirbal.files.table import BATCH_BYTES, Request, Table, check_width, unique_names

# Few, since repeated texts take far more room in memory than the file says.
_MOST_ROWS_AT_ONCE = 20_000


def read_parquet(source: Path | Iterator[bytes], request: Request) -> Table:
    return Table(_frames(source, request))


def _frames(source: Path | Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    with ExitStack() as closing:
        if isinstance(source, Path):
            file: IO[bytes] = closing.enter_context(source.open("rb"))
        else:
            file = closing.enter_context(tempfile.TemporaryFile())
            file.writelines(source)  # The index is at the end, and a pipe cannot seek.
        try:
            reader = pq.ParquetFile(file, buffer_size=BATCH_BYTES, pre_buffer=False)
            check_width(len(reader.schema_arrow), request.name)
            names = unique_names(reader.schema_arrow.names)
            batches = reader.iter_batches(_rows_at_once(reader.metadata), use_threads=False)
            for batch in (
                batches if reader.metadata.num_rows else [pa.Table.from_batches([], reader.schema_arrow)]
            ):
                yield _with_fields(pl.DataFrame(batch.rename_columns(names)), request.columns)
        except (pa.ArrowException, OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{request.name} is a damaged Parquet file ({error}). Copy it again.") from error


def _rows_at_once(metadata: pq.FileMetaData) -> int:
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    return min(metadata.num_rows * BATCH_BYTES // max(size, 1) + 1, _MOST_ROWS_AT_ONCE)


def _with_fields(frame: pl.DataFrame, paths: list[str]) -> pl.DataFrame:
    """Make a column of each dotted path that leads into a column of structs."""
    for path in paths:
        name, *fields = path.split(".")
        column = frame.get_column(name, default=None)
        for field in fields:
            inside = column is not None and column.dtype == pl.Struct and field in column.struct.fields
            column = column.struct.field(field) if column is not None and inside else None
        if column is not None and path not in frame.columns:
            frame = frame.with_columns(column.alias(path))
    return frame


def write_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    tables = (
        frame.with_columns(as_text(column) for column in frame if holds_json(column)).to_arrow()
        for frame in frames
    )
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
