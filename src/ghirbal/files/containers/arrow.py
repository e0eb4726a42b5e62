"""Read Parquet and Arrow files, with the class names that Hugging Face keeps beside them."""

import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import polars as pl

from ghirbal.files.sources.annotations import class_names, with_class_names
from ghirbal.files.table import BATCH_BYTES, Request, Table

PARQUET, ARROW_FILE, ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"
_MAX_ROWS_AT_ONCE = 20_000
_BATCHES_IN_A_SLICE = 8


def read_arrow(head: bytes, source: Path | Iterator[bytes], request: Request) -> Table:
    return Table(_frames(head, source, request))


def _frames(head: bytes, source: Path | Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    scratch: Callable[[], IO[bytes]] = io.BytesIO if request.in_memory else tempfile.TemporaryFile
    with nullcontext(source) if isinstance(source, Path) else scratch() as file:
        if not isinstance(file, Path) and not isinstance(source, Path):
            file.writelines(source)  # The index is at the end, and a pipe cannot seek.
            file.seek(0)
        try:
            rows, metadata = _scan(head, file)
            request.check_width(len(rows.collect_schema()))
            names = class_names(metadata)
            for batch in _batches(rows):
                yield with_class_names(pl.DataFrame([_stored(column) for column in batch]), names)
        except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            kind = "Parquet" if head.startswith(PARQUET) else "Arrow"
            raise request.refusal("damaged", format=kind, reason=str(error).partition("\n")[0]) from error


def _batches(rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    """Polars' own streaming reads several row groups ahead, which can be gigabytes. A slice reads no more."""
    total, done, wanted = rows.select(pl.len()).collect().item(), 0, _MAX_ROWS_AT_ONCE
    if not total:
        yield rows.collect()
    while done < total:
        piece = rows.slice(done, wanted).collect()
        # A file stores a repeated text once, so only its rows tell how large a batch is.
        fitting = int(len(piece) * BATCH_BYTES // max(piece.estimated_size(), 1))
        yield from piece.iter_slices(min(max(fitting, 1), _MAX_ROWS_AT_ONCE))
        done, wanted = done + wanted, max(_BATCHES_IN_A_SLICE * fitting, 1)


def _scan(head: bytes, file: Path | IO[bytes]) -> tuple[pl.LazyFrame, str]:
    """The rows, and text that holds the schema's metadata. An Arrow file starts with its schema."""
    if head.startswith(PARQUET):
        return pl.scan_parquet(file, glob=False), pl.read_parquet_metadata(file).get("huggingface", "")
    rows = pl.scan_ipc(file, glob=False) if head.startswith(ARROW_FILE) else pl.read_ipc_stream(file).lazy()
    return rows, head[: 2**20].decode(errors="replace")


def _stored(column: pl.Series) -> pl.Series:
    """Polars cannot spell out an extension type, such as DuckDB's JSON, but can what it is stored as."""
    return column.ext.storage() if isinstance(column.dtype, pl.BaseExtension) else column
