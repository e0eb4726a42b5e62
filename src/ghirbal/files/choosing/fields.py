"""The fields that a table offers: its columns, and the values nested inside them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

import polars as pl

from ghirbal.files.cells import as_json, as_text, column_of
from ghirbal.files.choosing.contents import Contents
from ghirbal.files.paths import dotted, follow, leaves
from ghirbal.files.repairs import repaired
from ghirbal.files.table import SAMPLE_ROWS
from ghirbal.limits import MAX_COLUMNS


def contents_of(cells: Sequence[str | None]) -> Contents:
    """Garbled cells are judged by what they will read as."""
    found = Contents.of(cells)
    if all(cell.isascii() and not {"\\", "&"} & set(cell) for cell in found.cells) or found.arabic:
        return found
    whole = [cell and cell[:5000].encode(errors="replace").decode() for cell in cells]
    return Contents.of(repaired(pl.Series(whole, dtype=pl.String))[0])


class Fields(dict[str, Contents]):
    """A sample of each field, by its name or dotted path."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.nested: set[str] = set()
        """The fields that hold objects, or several values for a row."""
        # Rows from all over the batch, since files are often sorted by label, and at no fixed step, since
        # kinds of row may take turns.
        sample = frame[sorted(Random(0).sample(range(len(frame)), min(len(frame), SAMPLE_ROWS)))]
        self.update((column.name, contents_of(as_text(column).to_list())) for column in sample)
        for column in sample:
            if column.dtype.is_nested() and any(cell[0] in "[{" for cell in self[column.name].cells):
                self.nested.add(column.name)
                self._add_inside(column)

    def _add_inside(self, column: pl.Series) -> None:
        found: dict[str, dict[int, str]] = defaultdict(dict)
        for row, value in enumerate(values_of(column)):
            for path, _, leaf in leaves(value, (column.name,)):
                if row in found[name := dotted(path)]:
                    self.nested.add(name)
                found[name][row] = str(leaf)
        for name, cells in found.items():
            if name not in self and len(self) < 2 * MAX_COLUMNS:
                self[name] = contents_of([cells.get(row) for row in range(len(column))])


def values_of(column: pl.Series) -> list[Any]:
    return json.loads(f"[{as_json(column).str.join(',').item()}]")


def field_in(frame: pl.DataFrame, path: str) -> pl.Series | None:
    """The column with this name, or the values that this dotted path leads to inside a column."""
    if path in frame:
        return frame[path]
    name = next((name for name in frame.columns if path.startswith(f"{name}.")), None)
    if name is None or not frame[name].dtype.is_nested():
        return None
    column, keys = frame[name], path[len(name) + 1 :].split(".")
    while keys and column.dtype == pl.Struct and keys[0] in column.struct.fields:
        column = column.struct.field(keys.pop(0))
    if keys:
        found = (follow(value, keys) for value in values_of(column))
        column = column_of([one if len(one) > 1 else one[0] if one else None for one in found], path)
    return column.alias(path)
