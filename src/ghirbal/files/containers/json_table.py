"""Turn JSON values into rows, and rows into columns that lose nothing."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from ghirbal.files.cells import column_of, mended
from ghirbal.files.choosing.records import record_finder, transposed
from ghirbal.files.containers.json_values import too_deep
from ghirbal.files.sources.annotations import with_labels
from ghirbal.files.sources.posts import PostFinder
from ghirbal.files.table import BATCH_ROWS, Record, Request, Table, peek

_SAMPLE_VALUES = 200


def read_json(batches: Iterator[list[Any]], request: Request) -> Table:
    """The rows are a known platform's posts or, failing that, the records that hold the texts."""
    batches = filter(None, batches)
    first = list(chain.from_iterable(islice(batches, 2)))
    try:
        first = transposed(first[0]) if len(first) == 1 else first
        sample = first[:: len(first) // _SAMPLE_VALUES + 1]
        platform = PostFinder.platform_of(sample)
        find = PostFinder(request.notes).posts if platform else record_finder(sample, request)
        start, records = peek(filter(None, map(find, chain([first], batches))), [])
    except RecursionError:
        raise too_deep(request.name) from None
    records, label, post_id = with_labels(start, records)
    if platform:
        request.say("source", source=platform)
    return Table(frames_of(records, request), ragged=True, platform=platform, label=label, post_id=post_id)


def frames_of(batches: Iterable[list[Record]], request: Request) -> Iterator[pl.DataFrame]:
    try:
        for records in batches:
            for start in range(0, len(records) or 1, BATCH_ROWS):
                yield _frame(records[start : start + BATCH_ROWS], request)
    except RecursionError:
        raise too_deep(request.name) from None


def _frame(records: list[Record], request: Request) -> pl.DataFrame:
    keys = dict.fromkeys(chain.from_iterable(records))
    request.check_width(len(keys))
    columns = {key: [record.get(key) for record in records] for key in keys or ["text"]}
    return pl.DataFrame({mended(key): column_of(values, request.name) for key, values in columns.items()})
