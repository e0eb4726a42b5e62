"""Read CSV, TSV and their kin: valid rows natively, and the rest one record at a time."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from ghirbal.files.choosing.contents import is_number
from ghirbal.files.choosing.header import column_contents, count_filled
from ghirbal.files.containers.decoding import count_lines
from ghirbal.files.containers.dialect import Cells
from ghirbal.files.containers.layout import Layout
from ghirbal.files.containers.stray_quotes import rows_apart
from ghirbal.files.formulas import unguarded
from ghirbal.files.table import Request, Table, unique_names, without_empty_rows


def read_delimited(blocks: Iterator[bytes], layout: Layout, request: Request, guarded: bool) -> Table:
    """`guarded` says that the file was written for spreadsheets, with apostrophes before formulas."""
    request.check_width(layout.width)
    layout.heading.report(request)
    first = next(blocks)
    reader = _Reader(layout, request, line=1 + first.count(b"\n", 0, layout.start))
    frames = reader.frames(chain([first[layout.start :]], blocks))
    return Table(map(unguarded, frames) if guarded else frames, layout.heading.header is not None)


class _Reader:
    def __init__(self, layout: Layout, request: Request, line: int) -> None:
        self._layout, self._request, self._line = layout, request, line
        self._header = layout.heading.header
        self._schema = dict.fromkeys(unique_names(self._header or [None] * layout.width), pl.String)
        self._reported_short_row = False
        self._columns = columns = column_contents([row for row in layout.rows if len(row) <= layout.width])
        self._text_place = max(range(len(columns)), key=lambda place: columns[place].words, default=0)
        self._numbered = bool(layout.rows) and is_number(layout.rows[0][0])
        names = [name for name in (self._header or [])[1:] if name]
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
        self._line += (lines := count_lines(memoryview(data)[:length]))
        rest, rows, end = data[length:].decode(), [], 0
        for start, end, cells in dialect.records(rest, self._layout.width, more):
            if len(cells) != self._layout.width:
                cells = self._fitted(cells, rest[start:end])
            rows.append(cells)
            self._line += rest.count("\n", start, end)
        if rows:
            frame = pl.concat([frame, pl.DataFrame(rows, self._schema, orient="row")])
        if (rows or lines > len(frame)) and len(self._columns) == frame.width:
            frame = rows_apart(frame, dialect.separator, self._columns, self._text_place, self._request.notes)
        return self._tidy(frame), rest[end:].encode()

    def _fitted(self, cells: Cells, record: str) -> Cells:
        """Forgive separators too many or too few at the end of a row, where no cell can have shifted."""
        width = self._layout.width
        if len(inside := self._layout.dialect.unwrapped(cells)) == width:
            return inside
        if len(cells) > width:
            if count_filled(cells[width:]) == 0:
                return cells[:width]
        elif count_filled(cells) == 0 or self._lacks_only_its_end(cells, record):
            return cells + [None] * (width - len(cells))
        raise self._request.refusal("bad_row", line=self._line, cells=len(cells), width=width)

    def _lacks_only_its_end(self, cells: Cells, record: str) -> bool:
        header = self._header
        if header and count_filled(header[len(cells) :]) == 0:
            return True
        # What follows a bare line break lacks the text, or has words where the others have an ID.
        if len(cells) <= self._text_place or is_number(cells[0]) != self._numbered:
            return False
        if self._layout.dialect.quoted and record.count('"') % 2:
            return False
        if not self._reported_short_row:
            self._reported_short_row = True
            self._request.say("short_row", line=self._line)
        return True

    def _tidy(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self._layout.width == 1:
            # "" is an empty text, where a blank line is no row.
            texts = frame.to_series()
            kept = frame.filter((texts == "") | texts.str.contains(r"^\s*\S"))
        else:
            if (repeats := self._layout.heading.repeats(frame)).any():
                self._request.notes.count("repeated_headers", int(repeats.sum()))
                frame = frame.filter(~repeats)
            kept = without_empty_rows(frame.select(pl.all().str.strip_prefix(" ")) if self._spaced else frame)
        self._request.notes.count("blank_lines", len(frame) - len(kept))
        return kept


def _mostly_spaced(cells: list[str]) -> bool:
    return sum(cell[0] == " " for cell in cells) > len(cells) / 2
