"""What every reader is asked, and what it gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from ghirbal.errors import LimitError
from ghirbal.limits import MAX_COLUMNS

BATCH_BYTES = 2**22
BATCH_ROWS = 50_000


@dataclass(frozen=True)
class Request:
    """The input's name, for messages, and the user's options."""

    name: str
    text: str | None = None
    label: str | None = None
    encoding: str | None = None
    need_label: bool = False

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.text, self.label) if name is not None]


@dataclass(frozen=True)
class Table:
    frames: Iterator[pl.DataFrame]
    """At least one, all with the same columns and types."""
    has_header: bool = True
    label: str | None = None
    """The label column, where the format itself says which it is."""
    post_id: str | None = None
    """The column that tells which rows are one post, in a format that repeats posts."""


def unique_names(header: Iterable[str | None]) -> list[str]:
    """Give every column a name of its own.

    >>> unique_names([" id ", "", "id", "id_2"])
    ['id', 'column_2', 'id_3', 'id_2']
    """
    given = [(name or "").strip() for name in header]
    taken = set(given)
    names: dict[str, None] = {}
    for place, name in enumerate(given, 1):
        if not name or name in names:
            name = free_name(name or f"column_{place}", taken)
            taken.add(name)
        names[name] = None
    return list(names)


def free_name(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def check_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise LimitError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}. Keep those you need.")


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop the rows of a table of strings that hold nothing but spaces."""
    filled = pl.repeat(False, len(frame), eager=True)
    for column in frame:
        filled |= column.str.contains(r"^\s*\S").fill_null(False)
        if filled.all():
            return frame
    return frame.filter(filled)
