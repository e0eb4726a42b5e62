"""Write a table in the format that its name asks for."""

import codecs
import io
import json
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

import polars as pl

from ghirbal.atomic import atomic_write
from ghirbal.errors import OutputError
from ghirbal.files.cells import as_json, as_text, holds_json, without_bytes
from ghirbal.files.forks import check_process
from ghirbal.files.formulas import guarded
from ghirbal.labels import SEPARATOR
from ghirbal.messages import say

Writer = Callable[[Iterator[pl.DataFrame], BinaryIO], None]

_LISTS_OF_LABELS = ("predicted", "label", "labels")


def write_table(frames: pl.DataFrame | Iterable[pl.DataFrame], path: str | os.PathLike[str] | None) -> None:
    """Write a whole file or none. With no path, CSV goes to standard output, and is exact in a pipe."""
    check_process(os.fspath(path or "standard output"))
    batches = iter([frames] if isinstance(frames, pl.DataFrame) else frames)
    if path is None:
        _write_delimited(batches, sys.stdout.buffer, for_spreadsheets=file_status(sys.stdout) is not None)
        return
    write = writer_for(path)
    with atomic_write(path) as file:
        write(batches, file)


def file_status(stream: TextIO) -> os.stat_result | None:
    """None unless the shell has redirected the stream to or from a file."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.fstat(stream.fileno())).st_mode):
            return status
    return None


def write_stream(frames: Iterable[pl.DataFrame], file: BinaryIO, suffix: str) -> None:
    """Write what a file with that extension would hold."""
    writer_for(f"table{suffix}")(iter(frames), file)


def writer_for(path: str | os.PathLike[str]) -> Writer:
    target = Path(path).expanduser()
    match target.suffix.lower():
        case ".csv":
            return _write_delimited
        case ".tsv":
            return partial(_write_delimited, separator="\t")
        case ".jsonl" | ".ndjson":
            return _write_json_lines
        case ".parquet":
            from ghirbal.files.writing.parquet import write_parquet

            return write_parquet
        case ".xlsx":
            from ghirbal.files.writing.excel import write_excel

            return lambda frames, file: write_excel(map(_with_labels_joined, frames), file)
        case "" if target.exists() and not target.is_file():
            return partial(_write_delimited, for_spreadsheets=False)
    raise OutputError(say("writing.unknown_format", output=str(path)))


def _write_delimited(
    frames: Iterator[pl.DataFrame], file: BinaryIO, separator: str = ",", for_spreadsheets: bool = True
) -> None:
    first = next(frames)
    header = pl.DataFrame([first.columns], orient="row")
    if for_spreadsheets:
        file.write(codecs.BOM_UTF8)  # Without it, Excel garbles Arabic.
    for frame in map(_with_labels_joined, chain([header, first], frames)):
        columns = [column if column.dtype.is_numeric() else as_text(column) for column in frame]
        if for_spreadsheets:
            columns = [guarded(column) for column in columns]
        if len(columns) == 1:
            columns = [as_text(columns[0]).fill_null("")]  # A blank line would be no row.
        _send(partial(pl.DataFrame(columns).write_csv, separator=separator, include_header=False), file)


def _with_labels_joined(frame: pl.DataFrame) -> pl.DataFrame:
    lists = (frame[name] for name in _LISTS_OF_LABELS if name in frame and frame[name].dtype == pl.List)
    flat = [column for column in lists if not column.explode().dtype.is_nested()]
    return frame.with_columns(column.cast(pl.List(pl.String)).list.join(SEPARATOR) for column in flat)


def _write_json_lines(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    for frame in frames:
        if not any(map(holds_json, frame)):
            _send(pl.DataFrame([without_bytes(column) for column in frame]).write_ndjson, file)
        elif len(frame):
            pairs = [json.dumps(column.name, ensure_ascii=False) + ":" + as_json(column) for column in frame]
            lines = "{" + pl.select(pl.concat_str(pairs, separator=",")).to_series() + "}\n"
            file.write(lines.str.join().cast(pl.Binary).item())


def _send(write: Callable[[BinaryIO], object], file: BinaryIO) -> None:
    """Write from Python, so that a full disk or a closed pipe raises its usual error."""
    buffer = io.BytesIO()
    write(buffer)
    file.write(buffer.getbuffer())
