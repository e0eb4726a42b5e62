"""Read Parquet and Arrow files, with the class names that Hugging Face keeps beside them."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import polars as pl

from ghirbal.files.sources.annotations import class_names, with_class_names
from ghirbal.files.table import BATCH_BYTES, Request, Table

PARQUET, ARROW_FILE, ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"
_MOST_ROWS_AT_ONCE = 20_000


def read_arrow(head: bytes, source: Path | Iterator[bytes], request: Request) -> Table:
    return Table(_frames(head, source, request))


def _frames(head: bytes, source: Path | Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    with ExitStack() as closing:
        file = closing.enter_context(source.open("rb") if isinstance(source, Path) else request.spool())
        if not isinstance(source, Path):
            file.writelines(source)  # The index is at the end, and a pipe cannot seek.
            file.seek(0)
        try:
            rows, metadata = _scan(head, file)
            request.check_width(len(schema := rows.collect_schema()))
            names, empty = class_names(metadata), True
            for batch in rows.collect_batches(chunk_size=_MOST_ROWS_AT_ONCE):
                frame = with_class_names(pl.DataFrame([_stored(column) for column in batch]), names)
                # A file stores a repeated text once, so only its rows tell how large a batch is.
                size = sum(
                    column.str.len_bytes().cast(pl.Int64).sum()
                    for column in frame
                    if column.dtype == pl.String
                )
                yield from frame.iter_slices(len(frame) // (int(size) // (2 * BATCH_BYTES) + 1) or 1)
                empty &= frame.is_empty()
            if empty:
                yield pl.DataFrame(schema=schema)
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            kind = "Parquet" if head.startswith(PARQUET) else "Arrow"
            raise request.refusal("damaged", format=kind, reason=str(error).partition("\n")[0]) from error


def _scan(head: bytes, file: IO[bytes]) -> tuple[pl.LazyFrame, str]:
    """The rows, and text that holds the schema's metadata. An Arrow file starts with its schema."""
    if head.startswith(PARQUET):
        metadata = pl.read_parquet_metadata(file).get("huggingface", "")
        file.seek(0)
        return pl.scan_parquet(file), metadata
    rows = pl.scan_ipc(file) if head.startswith(ARROW_FILE) else pl.read_ipc_stream(file).lazy()
    return rows, head[: 2**20].decode(errors="replace")


def _stored(column: pl.Series) -> pl.Series:
    """Polars cannot spell out an extension type, such as DuckDB's JSON, but can what it is stored as."""
    return column.ext.storage() if isinstance(column.dtype, pl.BaseExtension) else column
