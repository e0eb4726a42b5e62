"""What every reader is asked, and what it gives back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar

import polars as pl

from ghirbal.files.notes import FileError, Notes, refusal
from ghirbal.limits import MAX_COLUMNS, MAX_JSON_DEPTH

Item = TypeVar("Item")
Record = dict[str, Any]

BATCH_BYTES = 2**22
BATCH_ROWS = 50_000
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Request:
    """The input's name, for messages, and the user's options."""

    name: str
    text: str | None = None
    label: str | None = None
    encoding: str | None = None
    need_label: bool = False
    date: str | None = None
    sheet: str | None = None
    separator: str | None = None
    no_header: bool = False
    label_separator: str | None = None
    source: str | None = None
    title: str | None = None
    in_memory: bool = False
    """Whether nothing of the input may be written to disk."""
    notes: Notes = field(default_factory=Notes)

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.text, self.label, self.date, self.source, self.title) if name]

    def say(self, kind: str, **values: Any) -> None:
        self.notes.say(kind, file=self.name, **values)

    def refusal(self, kind: str, **values: Any) -> FileError:
        return refusal(kind, file=self.name, **values)

    def check_width(self, width: int) -> None:
        if width > MAX_COLUMNS:
            raise self.refusal("many_columns", count=width, limit=MAX_COLUMNS)

    @contextmanager
    def limited_depth(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise self.refusal("deep_nesting", limit=MAX_JSON_DEPTH) from None


@dataclass(frozen=True)
class Table:
    frames: Iterator[pl.DataFrame]
    """At least one."""
    has_header: bool = True
    ragged: bool = False
    """Whether the frames may differ in their columns and types."""
    platform: str | None = None
    """Whose export this is, if known. Its posts are then in the column "text"."""
    label: str | None = None
    """The label column, where the format itself says which it is."""
    post_id: str | None = None
    """The column that tells which rows are one post, in a format that repeats posts."""
    origin: str | None = None
    """The column that says which of several files or sheets each row is from."""
    sheets: Sequence[str] = ()
    sheets_read: Sequence[str] = ()


def peek(items: Iterator[Item], default: Item) -> tuple[Item, Iterator[Item]]:
    """The first item, and all of them."""
    first = next(items, default)
    return first, chain([first], items)


def peek_rows(frames: Iterator[pl.DataFrame]) -> tuple[pl.DataFrame, Iterator[pl.DataFrame]]:
    """Enough rows to choose columns by, since a first page may hold few or none; and all the frames."""
    taken = [next(frames)]
    while sum(map(len, taken)) < SAMPLE_ROWS and sum(one.estimated_size() for one in taken) < BATCH_BYTES:
        if (frame := next(frames, None)) is None:
            break
        taken.append(frame)
    return pl.concat(taken), chain(taken, frames)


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


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop the rows of a table of strings that hold nothing but spaces."""
    filled = pl.repeat(False, len(frame), eager=True)
    for column in frame:
        filled |= column.str.contains(r"^\s*\S").fill_null(False)
        if filled.all():
            return frame
    return frame.filter(filled)
