"""Read a table more than once, though it may come down a pipe or be slow to parse."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import polars as pl

from ghirbal.cli.terminal import progress
from ghirbal.files.spool import Spool
from ghirbal.messages import say

Frames = Callable[[], Iterator[pl.DataFrame]]

BYTES_IN_MEMORY = 2**28


@contextmanager
def rereadable(frames: Iterable[pl.DataFrame], name: str) -> Iterator[Frames]:
    """Read `frames` to their end. Those that do not fit in memory go to a temporary file with no name."""
    spool, rows = Spool(BYTES_IN_MEMORY), 0
    with progress(say("inputs.reading", file=name), "rows") as update:
        for frame in frames:
            spool.add(frame)
            update(rows := rows + len(frame))
    yield spool.__iter__
