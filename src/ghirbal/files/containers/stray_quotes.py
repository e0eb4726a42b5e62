"""Find the rows that two stray quotes have made into one valid cell."""

import polars as pl

from ghirbal.files.choosing.contents import Contents, is_number
from ghirbal.files.notes import Notes


def rows_apart(
    frame: pl.DataFrame, separator: str | None, columns: list[Contents], text_place: int, notes: Notes
) -> pl.DataFrame:
    """Split each cell whose lines, read with its quotes as text, are all rows of the table."""
    texts = frame.to_series(text_place)
    breaks = texts.str.count_matches("\n", literal=True)
    if separator is None:
        notes.count("multiline_texts", int((breaks > 0).sum()))  # With one column, nothing tells them apart.
        return frame
    places = (breaks > 0).arg_true()
    marks = texts.gather(places).str.count_matches(separator, literal=True)
    pieces, done = [], 0
    for place in places.filter(marks >= breaks.gather(places) * (frame.width - 1)):
        cells = [cell or "" for cell in frame.row(place)]
        cells[text_place] = f'"{cells[text_place]}"'
        rows = [_cells(line, separator) for line in separator.join(cells).split("\n")]
        if all(len(row) == frame.width for row in rows) and _are_rows(rows, text_place, columns):
            pieces += [frame[done:place], pl.DataFrame(rows, frame.schema, orient="row")]
            done = place + 1
            notes.count("stray_quotes", len(rows))
    return pl.concat([*pieces, frame[done:]]) if pieces else frame


def _cells(line: str, separator: str) -> list[str | None]:
    return [cell or None for cell in line.rstrip("\r").split(separator)]


def _are_rows(rows: list[list[str | None]], text_place: int, columns: list[Contents]) -> bool:
    """Beside the text, every line needs cells like the table's: IDs as long as its own, or its labels."""
    signs = 0
    for place, column in enumerate(columns):
        cells = [row[place] or "" for row in rows]
        inside = cells[1:] if place < text_place else cells[:-1]
        if place == text_place:
            if any(cell[:3].isdecimal() for cell in cells[1:]):
                return False  # A line that starts with 1,500.
        elif column.numeric:
            lengths = {len(cell) + more for cell in column.cells for more in (0, 1)}
            if not all(is_number(cell) and len(cell) in lengths for cell in inside):
                return False
            signs += 1
        elif column.words <= 4:
            signs += any(cell in column.cells for cell in inside) or len(set(inside)) < len(inside) - 1
    return signs > 0
