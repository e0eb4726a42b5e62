"""Work out a text file's separator, header and quoting from its first lines."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

from ghirbal.files.choosing.contents import is_arabic
from ghirbal.files.choosing.header import (
    SUREST_NAMES,
    Heading,
    column_contents,
    count_filled,
    find_header_by_contents,
    find_lone_name,
    find_named_header,
)
from ghirbal.files.choosing.names import is_usual_name, name_key
from ghirbal.files.containers.dialect import Cells, Dialect
from ghirbal.files.table import SAMPLE_ROWS, Request
from ghirbal.limits import MAX_COLUMNS

_SEPARATORS = "\t,;|\N{ARABIC SEMICOLON}"
_SAMPLE_BYTES = 2**18
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t"}
_TABLE_SUFFIXES = {".csv": ",;", ".tsv": "\t", ".tab": "\t"}


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    heading: Heading
    rows: list[Cells]
    """The first rows of data."""
    width: int
    start: int
    """Where the data starts, in bytes."""


class _Sample:
    """The first records that are not empty, as one separator would split them."""

    def __init__(self, text: str, start: int, separator: str | None) -> None:
        self.dialect = Dialect(separator)
        filled = (record for record in self.dialect.records(text[start:]) if count_filled(record[2]))
        records = list(islice(filled, SAMPLE_ROWS))
        self.rows = [cells for _, _, cells in records]
        if self.rows and all(len(row) == 1 for row in self.rows):
            inside = [self.dialect.unwrapped(row) for row in self.rows]
            if len(inside[0]) > 1 and find_named_header(inside, []) == 0:
                self.rows = inside
        # Where the text starts, and then where each record ends.
        self._bounds = [start] + [start + end for _, end, _ in records]
        self._under_gap = [start + record[0] > self._bounds[place] for place, record in enumerate(records)]
        self._text = text

    def layout(self, header: int | None) -> Layout:
        heading = Heading.of(self.rows, header, self._under_gap)
        rows = [row for row in self.rows[heading.start :] if row is not heading.header]
        widths = Counter(map(len, rows if header is None else [self.rows[header]]))
        start = len(self._text[: self._bounds[heading.start]].encode())
        return Layout(self.dialect, heading, rows, max(widths, key=widths.__getitem__, default=1), start)


def find_layout(block: bytes, suffix: str, request: Request) -> Layout | None:
    """None stands for plain lines, where each line is one text whatever it holds."""
    asked = _NAMED_SEPARATORS.get(request.separator or "", request.separator)
    if asked == "none":
        return None
    if asked is not None and (len(asked) != 1 or asked in '"\r\n'):
        raise request.refusal("bad_separator", separator=asked)
    text = block[: block.find(b"\n", _SAMPLE_BYTES) + 1 or None].decode()
    declared = re.match(r'"?sep=([\t -/:-@|])"?[\t,;]*\r?\n', text)  # Excel's way to name the separator.
    start, known = (declared.end(), asked or declared[1]) if declared else (0, asked)
    marks = {mark: text.count(mark, 0, text.index("\n")) for mark in known or _SEPARATORS if mark in text}
    request.check_width(1 + max(marks.get(mark, 0) for mark in known or _TABLE_SUFFIXES.get(suffix, "\t")))
    samples = [_Sample(text, start, mark) for mark in marks if marks[mark] < MAX_COLUMNS]
    headed = not request.no_header
    named = [sample.layout(find_named_header(sample.rows, request.columns)) for sample in samples if headed]
    if tables := [layout for layout in named if _heads_a_table(layout)]:
        return _with_quoting(max(tables, key=lambda layout: layout.width), block)

    one_column = _Sample(text, start, None)
    header = find_lone_name(one_column.rows, request.columns, suffix in _TABLE_SUFFIXES) if headed else None
    for sample in samples:
        layout = sample.layout(find_header_by_contents(sample.rows) if headed else None)
        # A lone name is a header, unless it is the title above another header.
        possible = header is None or layout.heading.header
        if asked or (possible and _has_columns(layout, _TABLE_SUFFIXES.get(suffix, ""))):
            return _with_quoting(layout, block)
    return one_column.layout(header) if header is not None or suffix in _TABLE_SUFFIXES else None


def _heads_a_table(layout: Layout) -> bool:
    """A usual name may be a word of a sentence, as in "like, comment, share", so the rows must split too."""
    if layout.heading.header is None or layout.width == 1:
        return False
    keys = {name_key(name or "") for name in layout.heading.header} - {""}
    arabic = any(map(is_arabic, keys))
    if not keys.isdisjoint(SUREST_NAMES) or (not arabic and all(map(is_usual_name, keys))):
        return True
    return sum(len(row) > 1 for row in layout.rows) >= (0.8 if arabic else 0.5) * len(layout.rows)


def _is_table(layout: Layout, share: float) -> bool:
    whole = sum(len(row) == layout.width for row in layout.rows)
    return layout.width > 1 and whole >= share * len(layout.rows)


def _has_columns(layout: Layout, expected_separators: str) -> bool:
    """Tell a table with no usual names from sentences that happen to hold its separator."""
    separator = layout.dialect.separator or ""
    if separator == "\t":
        return _is_table(layout, 0.6)
    rows = [row for row in layout.rows if len(row) == layout.width]
    columns = column_contents(rows)
    spaced = sum((row[-1] or "").startswith(" ") for row in rows) > len(rows) / 2
    numbered = any(column.numeric for column in columns)
    labelled = any(
        column.like_labels and (column.repeats or column.words == 1 < len(rows)) for column in columns
    )
    if separator in expected_separators:
        return _is_table(layout, 0.6) if numbered or labelled else not spaced and _is_table(layout, 0.9)
    plausible = not spaced and (numbered or labelled or layout.heading.header is not None)
    return plausible and _is_table(layout, 0.9)


def _with_quoting(layout: Layout, block: bytes) -> Layout:
    """In a tab-separated file whose lines are whole rows, one invalid quote shows that all are text."""
    data, literal = block[layout.start :], Dialect("\t", quoted=False)
    if (
        layout.dialect.separator == "\t"
        and b'"' in data
        and layout.dialect.regular_length(data, layout.width, tabs_in_quotes=True) < len(data)
        and literal.regular_length(data, layout.width) == len(data)
    ):
        return replace(layout, dialect=literal)
    return layout
