"""Open a table of any format, and name its text and label columns."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from ghirbal.errors import LimitError
from ghirbal.files.cells import as_text
from ghirbal.files.columns import ColumnChooser
from ghirbal.files.formats import read_table
from ghirbal.files.table import Request, Table
from ghirbal.limits import MAX_TEXT_BYTES


class Source:
    """An open table. It streams, so its rows can be taken only once."""

    def __init__(self, table: Table, request: Request) -> None:
        first = next(table.frames)
        request = replace(request, label=request.label or table.label)
        text, label = ColumnChooser(first, request, table.has_header).choose()
        chosen = f'text from "{text}"' + (f', labels from "{label}"' if label else "")
        if not table.has_header:
            chosen = "no header; " + re.sub(r'"column_(\d+)"', r"column \1", chosen)
        logging.getLogger("ghirbal").info(f"{request.name}: {chosen}.")

        roles = {} if table.has_header else {text: "text", label: "label"}
        self.name = request.name
        self.columns = [roles.get(name, name) for name in first.columns]
        self.text_column = roles.get(text, text)
        self.label_column = label and roles.get(label, label)
        self.post_id_column = table.post_id
        self._frames: Iterator[pl.DataFrame] | None = chain([first], table.frames)

    def batches(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in order, in at least one frame. The text column holds strings."""
        frames, self._frames = self._frames, None
        if frames is None:
            raise RuntimeError(f"The rows of {self.name} have been taken already. Open it again.")
        rows = 0
        for frame in frames:
            frame.columns = self.columns
            texts = as_text(frame.get_column(self.text_column))
            if (too_long := texts.str.len_bytes() > MAX_TEXT_BYTES).any():
                raise LimitError(
                    f"{self.name}, row {rows + too_long.arg_true()[0] + 1:,}: the text is over the limit of "
                    f"{MAX_TEXT_BYTES:,} bytes. Split it, or look for a quote that is never closed."
                )
            rows += len(frame)
            yield frame.with_columns(texts)

    def read(self) -> pl.DataFrame:
        return pl.concat(self.batches())


def open_table(
    path: str | os.PathLike[str],
    text: str | None = None,
    label: str | None = None,
    encoding: str | None = None,
    need_label: bool = False,
) -> Source:
    """Open a file, a folder per class, or standard input (`-`).

    `text` and `label` are each a column's name, its number from 1, or a dotted path into JSON. Left out, they
    are found by their usual names or by their contents.
    """
    place = None if os.fspath(path) == "-" else Path(path).expanduser()
    request = Request(place.absolute().name if place else "standard input", text, label, encoding, need_label)
    return Source(read_table(place, request), request)
