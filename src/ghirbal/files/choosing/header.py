"""Find the header among the first rows of a sheet or a delimited file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import polars as pl

from ghirbal.files.choosing.contents import Contents, is_arabic, is_number, is_timestamp
from ghirbal.files.choosing.names import (
    LABEL_NAMES,
    TEXT_NAMES,
    is_usual_name,
    name_key,
    names_a_person,
    rank_name,
)
from ghirbal.files.table import Request

Row = Sequence[str | None]

_MAX_TITLE_ROWS = 20
SUREST_NAMES = ("text", "label")


@dataclass(frozen=True)
class Heading:
    """What stands above the data, among the first rows that are not empty."""

    header: Row | None
    titles: Sequence[Row]
    start: int
    """The place of the first row of data, which may be above the header if two files were joined."""

    @classmethod
    def of(cls, rows: Sequence[Row], header: int | None, under_gap: Sequence[bool]) -> "Heading":
        """`under_gap` says of each row whether an empty row is above it."""
        if header is None:
            titles = _count_titles(rows, under_gap)
            return cls(None, rows[:titles], titles)
        others = [*rows[:header], *rows[header + 1 :]]
        columns = column_contents(rows[header + 1 :] or others) if header else []
        start = next((at for at in range(header) if _fits(rows[at], len(rows[header]), columns)), header)
        start = start if start < _MAX_TITLE_ROWS else 0
        return cls(rows[header], rows[:start], start + (start == header))

    def report(self, request: Request) -> None:
        for row in self.titles:
            request.say("title", title=_quoted(row))
        keys = [name_key(name or "") for name in self.header or []]
        alone_and_doubtful = len(keys) == 1 and keys[0] not in ("text", "نص")
        usual = any(is_usual_name(word) for key in keys for word in key.split())
        if keys and (alone_and_doubtful or not usual):
            request.say("guessed_header", header=_quoted(self.header or []))

    def repeats(self, frame: pl.DataFrame) -> pl.Series:
        """The rows where files joined end to end repeat their header, perhaps after a byte-order mark."""
        named = [(place, name) for place, name in enumerate(self.header or []) if name]
        if len(named) < 2 or not (frame.to_series(named[-1][0]) == named[-1][1]).any():
            return pl.repeat(False, len(frame), eager=True)
        same = [pl.nth(place).str.strip_prefix("\ufeff").eq_missing(name) for place, name in named]
        return frame.select(pl.all_horizontal(same)).to_series()


def find_heading(rows: Sequence[Row], under_gap: Sequence[bool], request: Request) -> Heading:
    """The heading of rows that are split into cells already, as a sheet's are."""
    if request.no_header:
        header = None
    elif all(len(row) == 1 for row in rows):
        header = find_lone_name(rows, request.columns, is_table=True)
    elif (header := find_named_header(rows, request.columns)) is None:
        header = find_header_by_contents(rows)
    return Heading.of(rows, header, under_gap)


def count_filled(row: Row) -> int:
    return sum(bool(cell and cell.strip()) for cell in row)


def column_contents(rows: Sequence[Row]) -> list[Contents]:
    return [Contents.of(cells) for cells in zip_longest(*rows)]


def find_named_header(rows: Sequence[Row], asked: list[str]) -> int | None:
    """The place of the row that has the most usual or asked-for names. `rows` has no empty rows."""
    asked_keys = {name_key(name) for name in asked if not name.isdecimal()} - {""}
    wanted = {*TEXT_NAMES, *LABEL_NAMES, *asked_keys}
    best, best_score = None, (0, 0)
    for place, row in enumerate(rows):
        if place >= _MAX_TITLE_ROWS and (best is not None or "text" not in row):
            continue
        keys = [name_key(cell or "") for cell in row]
        usual = [at for at, key in enumerate(keys) if key in wanted]
        # A cell that recurs in its column is a value, such as the label "comment".
        named = [column for column in usual if not _recurs(row, column, rows)]
        known = sum(is_usual_name(key) or key in asked_keys for key in keys)
        under_title = all(count_filled(above) < max(count_filled(row), 2) for above in rows[:place])
        score = (known, count_filled(row))
        possible = known > 1 or (under_title and not _is_data(row, rows[place + 1 :], named))
        if named and possible and score > best_score:
            best, best_score = place, score
    return best


def find_header_by_contents(rows: Sequence[Row]) -> int | None:
    """The place of the first row under any title, if it is unlike the rows below it."""
    usual = _usually_filled(rows)
    for place, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        # pandas leaves its index without a name.
        if count_filled(row) + (count_filled(row[:1]) == 0) >= max(usual, 2):
            return place if _is_unlike(row, column_contents(rows[place + 1 :])) else None
    return None


def find_lone_name(rows: Sequence[Row], asked: list[str], is_table: bool) -> int | None:
    """The place of the header of one column: a usual name, one such as `clean_text`, or pandas' `0`."""
    lines = [(row[0] or "").strip() for row in rows]
    if not lines or name_key(lines[0]) in {*TEXT_NAMES, *map(name_key, asked)} - {""}:
        return 0 if lines else None
    for place, line in enumerate(lines[:4] if is_table else []):
        if name_key(line) in ("text", "نص") and all(len(above.split()) <= 3 for above in lines[:place]):
            return place
    if not re.fullmatch(r"[A-Za-z]\w*( \w+)?|0", lines[0], re.ASCII) or not Contents.of(lines[1:]).arabic:
        return None
    usual, one_word = rank_name(lines[0], TEXT_NAMES) is not None, " " not in lines[0]
    return 0 if usual + one_word + is_table >= 2 else None


def _count_titles(rows: Sequence[Row], under_gap: Sequence[bool]) -> int:
    """How many lone cells above a table with no header are its title. In doubt, they are rows."""
    lone = next((place for place, row in enumerate(rows) if count_filled(row) > 1), 0)
    if not 0 < lone <= _MAX_TITLE_ROWS or _usually_filled(rows[lone:]) < 2:
        return 0
    gaps = [place for place in range(1, lone + 1) if under_gap[place]]
    double_spaced = any(under_gap[lone + 1 : lone + 2])
    if gaps and not double_spaced:
        return gaps[-1]
    # With no gap, a title shows only by standing where the other rows have an ID or a label.
    columns = column_contents(rows[lone:])
    misplaced = [
        not is_number(cell) and (column.numeric or (column.like_labels and len(cell.split()) > column.words))
        for row in rows[:lone]
        for cell, column in zip(row, columns, strict=False)
        if cell and cell.strip() and cell.strip() not in column.cells
    ]
    return lone if sum(misplaced) == lone else 0


def _fits(row: Row, width: int, columns: list[Contents]) -> bool:
    """Say whether a row above the header is like those below it, and so no title."""
    if len(row) != width or count_filled(row) < 2:
        return False
    cells = [(cell.strip(), column) for cell, column in zip(row, columns, strict=False) if cell]
    return all(is_number(cell) for cell, column in cells if column.numeric) and any(
        column.numeric or cell in column.cells or min(len(cell.split()), column.words) >= 3
        for cell, column in cells
    )


def _quoted(row: Row) -> str:
    return ", ".join(cell.strip() for cell in row if cell and cell.strip())[:80]


def _usually_filled(rows: Sequence[Row]) -> int:
    return sorted(map(count_filled, rows))[len(rows) // 2] if rows else 0


def _recurs(row: Row, column: int, rows: Sequence[Row]) -> bool:
    same = sum(other != row and column < len(other) and other[column] == row[column] for other in rows)
    return same > 0 and name_key(row[column] or "") not in SUREST_NAMES


def _is_data(row: Row, below: Sequence[Row], named: list[int]) -> bool:
    """Say whether a row holds a sentence above sentences, and its usual name above mere labels."""
    if not named or name_key(row[named[0]] or "") in SUREST_NAMES:
        return False
    columns = column_contents([row, *below])
    return columns[named[0]].words < 3 and any(
        len((cell or "").split()) >= 4 and column.words >= 4
        for cell, column in zip(row, columns, strict=False)
    )


def _is_unlike(row: Row, columns: list[Contents]) -> bool:
    votes = 0
    for cell, column in zip(row, columns, strict=False):
        name = (cell or "").strip()
        if not name or not column.cells:
            continue
        if all(map(is_timestamp, column.cells)):
            return not re.search(r"\d", name)  # A form's header is questions as long as their answers.
        if column.numeric and not column.repeats:
            votes += -2 if is_number(name) else 2
        elif name in column.cells and column.words <= 4:
            votes -= 2
        elif names_a_person(name):
            votes += 2
        elif column.like_labels and column.repeats:
            votes += 2 if column.numeric and not is_number(name) else 0
        elif column.words >= 2:
            votes += _vote_above_texts(name, column)
    return votes > 0


def _vote_above_texts(name: str, column: Contents) -> int:
    """A name is short and plain. It tells nothing where the texts below are often as short."""
    if name.endswith(("?", "؟")):
        return 0  # A form's question, or a post that asks one.
    if len(name.split()) > 2 or not re.fullmatch(r"\w[\w .:()/-]*", name):
        return -2
    alike = sum(len(cell.split()) <= 2 and is_arabic(cell) == is_arabic(name) for cell in column.cells)
    if alike > 0.05 * len(column.cells):
        return 0
    return 2 if column.arabic and not is_arabic(name) else int(column.words >= 4)
