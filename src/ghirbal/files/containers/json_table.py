"""Turn JSON values into rows, and rows into columns that lose nothing."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from ghirbal.files.cells import column_of, without_half_emoji
from ghirbal.files.choosing.header import Row, find_heading
from ghirbal.files.choosing.records import record_finder, transposed
from ghirbal.files.sources.annotations import with_labels
from ghirbal.files.sources.posts import PostFinder, platform_in
from ghirbal.files.table import BATCH_ROWS, SAMPLE_ROWS, Record, Request, Table, peek, unique_names


def read_json(batches: Iterator[list[Any]], request: Request) -> Table:
    """The rows are a known platform's posts or, failing that, the records that hold the texts."""
    with request.limited_depth():
        first = list(chain.from_iterable(islice(batches, 2)))
        first = transposed(first[0]) if len(first) == 1 else first
        sample = first[:: len(first) // SAMPLE_ROWS + 1]
        platform = platform_in(sample)
        find = PostFinder(request.notes).posts if platform else record_finder(sample, request)
        rows = filter(None, map(find, chain([first], batches)))
        start = next(rows, [])
    header: Row | None = None
    if of_cells := bool(start) and all(isinstance(row, list) for row in start):
        header, start = _under_header(start, request)
    start, records = peek((_named(batch, header or []) for batch in chain([start], rows)), [])
    records, label, post_id = with_labels(start, records)
    frames, has_header = frames_of(records, request), header is not None or not of_cells
    return Table(frames, has_header, ragged=True, platform=platform, label=label, post_id=post_id)


def frames_of(batches: Iterable[list[Record]], request: Request) -> Iterator[pl.DataFrame]:
    with request.limited_depth():
        for records in batches:
            for start in range(0, len(records) or 1, BATCH_ROWS):
                yield _frame(records[start : start + BATCH_ROWS], request)


def _under_header(rows: list[list[Any]], request: Request) -> tuple[Row | None, list[list[Any]]]:
    cells = [[None if cell is None else str(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    heading = find_heading(cells, [False] * len(cells), request)
    heading.report(request)
    return heading.header, [row for row in rows[heading.start :] if row != heading.header]


def _named(rows: list[Any], header: Row) -> list[Record]:
    """A row that is a list of cells takes the header's names."""
    width = max((len(row) for row in rows if isinstance(row, list)), default=0)
    names = unique_names([*header, *[None] * (width - len(header))])
    return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows]


def _frame(records: list[Record], request: Request) -> pl.DataFrame:
    keys = dict.fromkeys(chain.from_iterable(records))
    request.check_width(len(keys))
    columns = {key: [record.get(key) for record in records] for key in keys or ["text"]}
    return pl.DataFrame(
        {without_half_emoji(key): column_of(values, request.name) for key, values in columns.items()}
    )
