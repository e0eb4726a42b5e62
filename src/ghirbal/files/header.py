"""Find the header among the first rows of a sheet or a delimited file."""

import logging
import re
from collections.abc import Sequence
from itertools import zip_longest

from ghirbal.files.column_names import LABEL_NAMES, TEXT_NAMES, is_usual_name, name_key, rank_name
from ghirbal.files.contents import Contents, is_arabic, is_number

Row = Sequence[str | None]

SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 20
SUREST_NAMES = ("text", "label")


def count_filled(row: Row) -> int:
    return sum(bool(cell and cell.strip()) for cell in row)


def column_contents(rows: Sequence[Row]) -> list[Contents]:
    return [Contents.of(cells) for cells in zip_longest(*rows)]


def find_named_header(rows: Sequence[Row], asked: list[str]) -> int | None:
    """The place of the row that has the most usual or asked-for names. `rows` has no empty rows."""
    asked_keys = {name_key(name) for name in asked if not name.isdecimal()} - {""}
    best, best_merit = None, (0, 0)
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        keys = [name_key(cell or "") for cell in row]
        telling = [
            column
            for column, key in enumerate(keys)
            if key in TEXT_NAMES or key in LABEL_NAMES or key in asked_keys
        ]
        # A cell that recurs in its column is a value, such as the label "comment".
        telling = [column for column in telling if not _recurs(row, column, rows)]
        known = sum(is_usual_name(key) or key in asked_keys for key in keys)
        under_title = all(count_filled(above) < max(count_filled(row), 2) for above in rows[:place])
        merit = (known, count_filled(row))
        possible = known > 1 or (under_title and not _is_data(row, rows[place + 1 :], telling))
        if telling and possible and merit > best_merit:
            best, best_merit = place, merit
    return best


def find_header_by_contents(rows: Sequence[Row]) -> int | None:
    """The place of the first row under any title, if it is unlike the rows below it."""
    usual = _usually_filled(rows)
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        # pandas leaves its index without a name.
        if count_filled(row) + (count_filled(row[:1]) == 0) >= max(usual, 2):
            return place if _is_unlike(row, column_contents(rows[place + 1 :])) else None
    return None


def starts_with_lone_name(lines: Sequence[str | None], is_table: bool) -> bool:
    """Say whether one column of Arabic texts starts with a name such as `clean_text`, or pandas' `0`."""
    if not lines or not Contents.of(lines[1:]).arabic:
        return False
    first = (lines[0] or "").strip()
    if is_table:
        return re.fullmatch(r"[A-Za-z]\w*( \w+)?|0", first, re.ASCII) is not None
    return first.isascii() and first.isidentifier() and rank_name(first, TEXT_NAMES) is not None


def count_titles(rows: Sequence[Row], under_gap: Sequence[bool]) -> int:
    """How many lone cells above a table with no header are its title. In doubt, they are rows.

    `under_gap` says of each row whether an empty row is above it.
    """
    lone = next((place for place, row in enumerate(rows) if count_filled(row) > 1), 0)
    if not 0 < lone <= _MOST_TITLE_ROWS or _usually_filled(rows[lone:]) < 2:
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


def tell_of_titles(titles: Sequence[Row], name: str) -> None:
    for row in titles:
        title = "".join(cell or "" for cell in row).strip()
        logging.getLogger("ghirbal").warning(f'{name}: skipped "{title[:60]}" as a title above the table.')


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
        if column.numeric and not column.repeats:
            votes += -2 if is_number(name) else 2
        elif name in column.cells and column.words <= 4:
            votes -= 2
        elif column.like_labels and column.repeats:
            votes += 2 if column.numeric and not is_number(name) else 0
        elif column.words >= 2:
            votes += _vote_above_texts(name, column)
    return votes > 0


def _vote_above_texts(name: str, column: Contents) -> int:
    """A name is short and plain. It tells nothing where the texts below are often as short."""
    if len(name.split()) > 2 or not re.fullmatch(r"\w[\w .:()/-]*", name):
        return -2
    alike = sum(len(cell.split()) <= 2 and is_arabic(cell) == is_arabic(name) for cell in column.cells)
    if alike > 0.05 * len(column.cells):
        return 0
    return 2 if column.arabic and not is_arabic(name) else int(column.words >= 4)
