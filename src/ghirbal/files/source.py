"""Open a table and name its text and label columns."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ghirbal.errors import InputError


@dataclass
class Source:
    name: str
    text_column: str
    label_column: str | None
    frame: pl.DataFrame

    def batches(self) -> Iterator[pl.DataFrame]:
        yield self.frame

    def read(self) -> pl.DataFrame:
        return self.frame


def open_table(
    path: str | os.PathLike[str],
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
    need_label: bool = False,
) -> Source:
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    frame = pl.read_csv(data, infer_schema=False)
    text, label = text or "text", label or "label"
    for name in [text, label] if need_label else [text]:
        if name not in frame.columns:
            raise InputError(f'{path} has no column "{name}". Found: {", ".join(frame.columns)}.')
    return Source(Path(path).name, text, label if label in frame.columns else None, frame)
