"""Read and write Parquet, a batch at a time."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, BinaryIO, cast

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ghirbal.errors import InputError
from ghirbal.files.cells import as_text, holds_json
from ghirbal.files.table import BATCH_BYTES, Request, Table, check_width, unique_names

_MOST_ROWS_AT_ONCE = 20_000
_MOST_REPEATED_BYTES = 2**26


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
            empty = [pa.Table.from_batches([], reader.schema_arrow)]
            for batch in _batches(reader, file) if reader.metadata.num_rows else empty:
                frame = pl.DataFrame(batch.rename_columns(names))
                yield _with_fields(pl.DataFrame([_stored(column) for column in frame]), request.columns)
        except (pa.ArrowException, OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{request.name} is a damaged Parquet file ({error}). Copy it again.") from error


def _batches(reader: pq.ParquetFile, file: IO[bytes]) -> Iterator[pa.RecordBatch]:
    """A file stores a repeated text once, so a batch must fit even if every row has the longest of those."""
    metadata = reader.metadata
    groups = range(metadata.num_row_groups)
    size = max(sum(metadata.row_group(group).total_byte_size for group in groups), 1)
    longest = max(_longest_repeatable(file, metadata, group) for group in groups)
    rows = min(metadata.num_rows * BATCH_BYTES // size, _MOST_REPEATED_BYTES // longest, _MOST_ROWS_AT_ONCE)
    return reader.iter_batches(max(rows, 1), use_threads=False)


def _longest_repeatable(file: IO[bytes], metadata: pq.FileMetaData, group: int) -> int:
    """The most bytes that one row can take from its group's dictionaries, which come with its first row."""
    columns = map(metadata.row_group(group).column, range(metadata.num_columns))
    paths = [
        one.path_in_schema for one in columns if one.physical_type == "BYTE_ARRAY" and one.has_dictionary_page
    ]
    packed = pq.ParquetFile(
        file, metadata=metadata, read_dictionary=paths, buffer_size=BATCH_BYTES, pre_buffer=False
    )
    first_rows = islice(packed.iter_batches(1, [group], use_threads=False), 1)
    return 1 + sum(_longest_entries(column) for row in first_rows for column in row.columns)


def _longest_entries(column: pa.Array) -> int:
    """The bytes of the longest entry in each of a column's dictionaries, added up."""
    if isinstance(column, pa.DictionaryArray):
        return cast(int, pl.Series(column.dictionary).cast(pl.Binary).bin.size().max() or 0)
    if isinstance(column, pa.StructArray):
        return sum(map(_longest_entries, column.flatten()))
    return _longest_entries(column.values) if hasattr(column, "values") else 0


def _stored(column: pl.Series) -> pl.Series:
    """Polars cannot spell out an extension type, such as DuckDB's JSON, but can what it is stored as."""
    return column.ext.storage() if isinstance(column.dtype, pl.BaseExtension) else column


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
