"""Read CSV, TSV and their kin: valid rows natively, and the rest one record at a time."""

import logging
from collections.abc import Iterator
from itertools import chain

import polars as pl

from ghirbal.errors import InputError
from ghirbal.files.contents import is_number
from ghirbal.files.decoding import count_lines
from ghirbal.files.header import column_contents, count_filled, tell_of_titles
from ghirbal.files.layout import Layout
from ghirbal.files.records import Cells
from ghirbal.files.table import Table, check_width, unique_names, without_empty_rows


def read_delimited(first: bytes, blocks: Iterator[bytes], layout: Layout, name: str) -> Table:
    check_width(layout.width, name)
    tell_of_titles(layout.titles, name)
    reader = _Reader(layout, name, line=1 + first.count(b"\n", 0, layout.start))
    return Table(reader.frames(chain([first[layout.start :]], blocks)), layout.header is not None)


class _Reader:
    def __init__(self, layout: Layout, name: str, line: int) -> None:
        self._layout, self._name, self._line = layout, name, line
        self._schema = dict.fromkeys(unique_names(layout.header or [None] * layout.width), pl.String)
        self._told_of_short_rows = False
        columns = column_contents([row for row in layout.rows if len(row) <= layout.width])
        self._wordiest = max(range(len(columns)), key=lambda place: columns[place].words, default=0)
        self._numbered = bool(layout.rows) and is_number(layout.rows[0][0])
        names = [name for name in (layout.header or [])[1:] if name]
        cells = [cell for row in layout.rows for cell in row[1:] if cell]
        self._spaced = _mostly_spaced(names) and _mostly_spaced(cells)

    def frames(self, blocks: Iterator[bytes]) -> Iterator[pl.DataFrame]:
        unfinished = b""
        for block in blocks:
            frame, unfinished = self._read(unfinished + block, more=True)
            yield frame
        if unfinished:
            yield self._read(unfinished, more=False)[0]

    def _read(self, data: bytes, more: bool) -> tuple[pl.DataFrame, bytes]:
        dialect = self._layout.dialect
        length = dialect.regular_length(data, self._layout.width)
        frame = pl.read_csv(
            # Polars would take some first bytes for a byte-order mark or a sign of compression.
            b"".join([b"#\n", memoryview(data)[:length]]),
            skip_lines=1,
            has_header=False,
            schema=self._schema,
            separator=dialect.native_separator,
            quote_char='"' if dialect.quoted else None,
            missing_columns="insert",
        )
        self._line += count_lines(memoryview(data)[:length])
        rest, rows, end = data[length:].decode(), [], 0
        for start, end, cells in dialect.records(rest, self._layout.width, more):
            if len(cells) != self._layout.width:
                cells = self._fitted(cells, rest[start:end])
            rows.append(cells)
            self._line += rest.count("\n", start, end)
        if rows:
            frame = pl.concat([frame, pl.DataFrame(rows, self._schema, orient="row")])
        return self._tidy(frame), rest[end:].encode()

    def _fitted(self, cells: Cells, record: str) -> Cells:
        """Forgive separators too many or too few at the end of a row, where no cell can have shifted."""
        width = self._layout.width
        if len(cells) > width:
            if count_filled(cells[width:]) == 0:
                return cells[:width]
        elif count_filled(cells) == 0 or self._lacks_only_its_end(cells, record):
            return cells + [None] * (width - len(cells))
        raise InputError(
            f"{self._name}, line {self._line:,}: the row has {len(cells)} "
            f"{'cell' if len(cells) == 1 else 'cells'} where the table has {width}. Repair that line; "
            "a cell with a separator or a line break in it needs quotes around it."
        )

    def _lacks_only_its_end(self, cells: Cells, record: str) -> bool:
        header = self._layout.header
        if header and count_filled(header[len(cells) :]) == 0:
            return True
        # What follows a bare line break lacks the text, or has words where the others have an ID.
        if len(cells) <= self._wordiest or is_number(cells[0]) != self._numbered:
            return False
        if self._layout.dialect.quoted and record.count('"') % 2:
            return False
        if not self._told_of_short_rows:
            self._told_of_short_rows = True
            logging.getLogger("ghirbal").warning(
                f"{self._name}, line {self._line:,}: the row ends early. Its last cells count as empty."
            )
        return True

    def _tidy(self, frame: pl.DataFrame) -> pl.DataFrame:
        header = self._layout.header
        if self._layout.width == 1:
            # "" is an empty text, where a blank line is no row.
            texts = frame.to_series()
            return frame.filter((texts == "") | texts.str.contains(r"^\s*\S"))
        if header and header[-1] and (frame.to_series(-1) == header[-1]).any():
            # Files joined end to end repeat their header, perhaps after a byte-order mark.
            same = [
                pl.nth(place).str.strip_prefix("\ufeff").eq_missing(name) for place, name in enumerate(header)
            ]
            frame = frame.filter(~pl.all_horizontal(same))
        if self._spaced:
            frame = frame.select(pl.all().str.strip_prefix(" "))
        return without_empty_rows(frame)


def _mostly_spaced(cells: list[str]) -> bool:
    return sum(cell[0] == " " for cell in cells) > len(cells) / 2
