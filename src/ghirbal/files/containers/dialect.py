"""The grammar of delimited records, valid or as people really write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ghirbal.files.choosing.contents import is_number
from ghirbal.limits import MAX_ROW_BYTES

Cells = list[str | None]

_TAB, _FEED, _RETURN, _QUOTE = b'\t\n\r"'
_UNCLOSED = re.compile(r' *"(?:[^"]++|"")*+\Z')


@dataclass(frozen=True)
class Dialect:
    separator: str | None
    """None for a file of one column."""
    quoted: bool = True
    """False where quotes are just text."""

    def regular_length(self, data: bytes, width: int, tabs_in_quotes: bool = False) -> int:
        """How many leading bytes are valid rows of `width` cells, which a native parser reads rightly."""
        if width > 1 and self.native_separator != self.separator:
            return 0
        codes = np.frombuffer(data, np.uint8)
        separator = ord(self.native_separator)
        is_mark = codes <= _RETURN
        for mark in (separator, _QUOTE) if self.quoted else (separator,):
            is_mark |= codes == mark
        places = np.flatnonzero(is_mark)
        marks = codes[places]
        is_quote = marks == _QUOTE
        inside = np.logical_xor.accumulate(is_quote)
        quotes, returns = places[is_quote], places[(marks == _RETURN) & ~inside]
        opening, closing = quotes[::2], quotes[1::2]
        feeds = np.flatnonzero((marks == _FEED) & ~inside)
        ends = places[feeds]
        cells = np.diff(np.searchsorted(np.flatnonzero((marks == separator) & ~inside), feeds), prepend=0) + 1
        blank = np.diff(ends, prepend=-1) == 1 + (codes[ends - 1] == _RETURN)
        faults = [
            opening[~np.isin(codes[opening - 1], [separator, _FEED, _QUOTE])],
            closing[~np.isin(codes.take(closing + 1, mode="clip"), [separator, _FEED, _QUOTE, _RETURN])],
            returns[codes.take(returns + 1, mode="clip") != _FEED],
            ends[(cells != width) & ~blank],
        ]
        if separator == _TAB and not tabs_in_quotes:
            faults.append(places[(marks == _TAB) & inside])  # It may end a cell that has a stray quote.
        return int(ends[ends < np.concatenate(faults).min(initial=len(codes))].max(initial=-1)) + 1

    @property
    def native_separator(self) -> str:
        """A native parser takes one byte. Where there is none, it gets one that texts do not hold."""
        return self.separator if self.separator and self.separator.isascii() else "\x1f"

    def records(self, text: str, width: int = 0, more: bool = False) -> Iterator[tuple[int, int, Cells]]:
        """Yield each record's start, end and cells. With `more` text to come, stop at an unfinished one."""
        start = 0
        while start < len(text):
            end = text.index("\n", start) + 1
            cells = self._split(text[start:end])
            if self.quoted and text.find('"', start, end) >= 0:
                record = self._read_quoted(text, start, more and len(text) - start < MAX_ROW_BYTES)
                if record is None:
                    return
                if not self._has_stray_quotes(text[start : record[0]], len(record[1]), width):
                    end, cells = record
            yield start, end, cells
            start = end

    def unwrapped(self, cells: Cells) -> Cells:
        """The cells of a line that a spreadsheet took for one cell, and so quoted whole."""
        inside = [found for _, _, found in self.records(f"{cells[0] or ''}\n")] if len(cells) == 1 else []
        return inside[0] if len(inside) == 1 else cells

    def _split(self, line: str) -> Cells:
        return [cell or None for cell in line.rstrip("\r\n").split(self.separator or "\n")]

    def _read_quoted(self, text: str, position: int, more: bool) -> tuple[int, Cells] | None:
        cells: Cells = []
        while True:
            if more and _UNCLOSED.match(text, position):
                return None
            found = self._cell.match(text, position)
            assert found, "the last branch matches any line"
            doubled, escaped, bare, ending = found.groups()
            if doubled is not None:
                cells.append(doubled.replace('""', '"'))
            elif escaped is not None:
                cells.append(re.sub(r'\\(["\\])', r"\1", escaped))
            else:
                cells.append((bare.rstrip("\r") if ending == "\n" else bare) or None)
            position = found.end()
            if ending != self.separator:
                return position, cells

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        """Quotes doubled as in Excel, or escaped as in Spark; failing both, they are text."""
        separator = re.escape(self.separator or "\n")
        return re.compile(
            r'(?: *"((?:[^"]++|"")*+)" *| *"((?:[^"\\\n]++|\\.)*+)" *'
            rf"|([^{separator}\n]*))({separator}|\r*\n)"
        )

    def _has_stray_quotes(self, record: str, cells: int, width: int) -> bool:
        """Say whether a tab-separated record's lines are whole rows that two quotes happen to enclose."""
        if self.separator != "\t" or (cells == width and '""' in record):
            return False
        rows = [line.split("\t") for line in record.split("\n") if line.strip()]
        if any(len(row) != width for row in rows):
            return False
        # Rows start alike, where the lines of one cell do not: after an ID may come an indent or a word.
        starts = {(is_number(row[0]), not row[0].strip()) for row in rows}
        return len(starts) == 1 and (len(rows) > 1 or cells != width)
