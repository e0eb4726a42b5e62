"""Find the header among the first rows of a sheet or a delimited file."""

from collections.abc import Sequence
from itertools import zip_longest

from ghirbal.files.column_names import LABEL_NAMES, TEXT_NAMES, is_usual_name, name_key
from ghirbal.files.contents import Contents, is_arabic, is_number

Row = Sequence[str | None]

SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 20
_SUREST_NAMES = ("text", "label")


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
    usual = sorted(map(count_filled, rows))[len(rows) // 2] if rows else 0
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        # pandas leaves its index without a name.
        if count_filled(row) + (count_filled(row[:1]) == 0) >= max(usual, 2):
            return place if _is_unlike(row, column_contents(rows[place + 1 :])) else None
    return None


def _recurs(row: Row, column: int, rows: Sequence[Row]) -> bool:
    same = sum(other != row and column < len(other) and other[column] == row[column] for other in rows)
    return same > 0 and name_key(row[column] or "") not in _SUREST_NAMES


def _is_data(row: Row, below: Sequence[Row], named: list[int]) -> bool:
    """Say whether a row holds a sentence above sentences, and its usual name above mere labels."""
    if not named or name_key(row[named[0]] or "") in _SUREST_NAMES:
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
        elif column.like_labels and column.repeats:
            votes += -2 if name in column.cells else 2 if column.numeric and not is_number(name) else 0
        elif column.words >= 2:
            short = len(name.split()) <= 2
            votes += (
                -2 if not short else 2 if column.arabic and not is_arabic(name) else int(column.words >= 4)
            )
    return votes > 0
