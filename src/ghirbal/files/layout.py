"""Work out a text file's separator, header and quoting from its first lines."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice

from ghirbal.files.column_names import TEXT_NAMES, is_usual_name, name_key
from ghirbal.files.contents import is_arabic
from ghirbal.files.header import (
    SAMPLE_ROWS,
    SUREST_NAMES,
    column_contents,
    count_filled,
    count_titles,
    find_header_by_contents,
    find_named_header,
    starts_with_lone_name,
)
from ghirbal.files.records import Cells, Dialect
from ghirbal.files.table import Request, check_width
from ghirbal.limits import MAX_COLUMNS

_SEPARATORS = "\t,;|\N{ARABIC SEMICOLON}"
_SAMPLE_BYTES = 2**18
_TABLE_SUFFIXES = {".csv": ",;", ".tsv": "\t", ".tab": "\t"}


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: Cells | None
    rows: list[Cells]
    """The first rows of data."""
    width: int
    start: int
    """Where the data starts, in bytes."""
    titles: list[Cells] = field(default_factory=list)
    """The rows skipped above a table with no header."""


class _Sample:
    """The first records that are not empty, as one separator would part them."""

    def __init__(self, text: str, start: int, separator: str | None) -> None:
        self.dialect = Dialect(separator)
        filled = (record for record in self.dialect.records(text[start:]) if count_filled(record[2]))
        records = list(islice(filled, SAMPLE_ROWS))
        self.rows = [cells for _, _, cells in records]
        # Where the text starts, and then where each record ends.
        self._bounds = [start] + [start + end for _, end, _ in records]
        self._under_gap = [start + record[0] > self._bounds[place] for place, record in enumerate(records)]
        self._text = text

    def layout(self, header: int | None) -> Layout:
        above = count_titles(self.rows, self._under_gap) if header is None else header + 1
        rows, start = self.rows[above:], len(self._text[: self._bounds[above]].encode())
        if header is not None:
            return Layout(self.dialect, self.rows[header], rows, len(self.rows[header]), start)
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
        return Layout(self.dialect, None, rows, width, start, self.rows[:above])


def find_layout(block: bytes, suffix: str, request: Request) -> Layout | None:
    """None stands for plain lines, where each line is one text whatever it holds."""
    text = block[: block.find(b"\n", _SAMPLE_BYTES) + 1 or None].decode()
    declared = re.match(r'"?sep=([\t -/:-@|])"?[\t,;]*\r?\n', text)  # Excel's way to name the separator.
    start = declared.end() if declared else 0
    marks = {mark: text.count(mark, 0, text.index("\n")) for mark in _SEPARATORS if mark in text}
    check_width(1 + max(marks.get(mark, 0) for mark in _TABLE_SUFFIXES.get(suffix, "\t")), request.name)
    separators = declared[1] if declared else [mark for mark in marks if marks[mark] < MAX_COLUMNS]
    samples = [_Sample(text, start, mark) for mark in separators]
    named = [sample.layout(find_named_header(sample.rows, request.columns)) for sample in samples]
    if tables := [layout for layout in named if _heads_a_table(layout)]:
        return _with_quoting(max(tables, key=lambda layout: layout.width), block)

    one_column = _Sample(text, start, None)
    header = _find_lone_name(one_column.rows, request.columns, suffix in _TABLE_SUFFIXES)
    for sample in samples:
        layout = sample.layout(find_header_by_contents(sample.rows))
        # A lone name is a header, unless it is the title above another header.
        if (header is None or layout.header) and _has_columns(layout, _TABLE_SUFFIXES.get(suffix, "")):
            return _with_quoting(layout, block)
    return one_column.layout(header) if header is not None or suffix in _TABLE_SUFFIXES else None


def _find_lone_name(rows: list[Cells], asked: list[str], is_table: bool) -> int | None:
    """The place of the header of a file with one column."""
    lines = [row[0] or "" for row in rows]
    names = {*TEXT_NAMES, *map(name_key, asked)} - {""}
    if lines and name_key(lines[0]) in names:
        return 0
    for place, line in enumerate(lines[:4] if is_table else []):
        if name_key(line) in ("text", "نص"):
            return place
    return 0 if starts_with_lone_name(lines, is_table) else None


def _heads_a_table(layout: Layout) -> bool:
    """A usual name may be a word of a sentence, as in "like, comment, share", so the rows must part too."""
    if layout.header is None or layout.width == 1:
        return False
    keys = {name_key(name or "") for name in layout.header} - {""}
    arabic = any(map(is_arabic, keys))
    if not keys.isdisjoint(SUREST_NAMES) or (not arabic and all(map(is_usual_name, keys))):
        return True
    return sum(len(row) > 1 for row in layout.rows) >= (0.8 if arabic else 0.5) * len(layout.rows)


def _is_table(layout: Layout, share: float) -> bool:
    return layout.width > 1 and sum(len(row) == layout.width for row in layout.rows) >= share * len(
        layout.rows
    )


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
        return _is_table(layout, 0.6 if numbered or labelled else 0.9) and (
            numbered or labelled or not spaced
        )
    plausible = not spaced and (numbered or labelled or layout.header is not None)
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
