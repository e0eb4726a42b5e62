"""Read a table more than once, though it may come down a pipe or be slow to parse."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import polars as pl

from ghirbal.cli.terminal import progress

Frames = Callable[[], Iterator[pl.DataFrame]]

BYTES_IN_MEMORY = 2**28


@contextmanager
def rereadable(frames: Iterable[pl.DataFrame], name: str) -> Iterator[Frames]:
    """Read `frames` to their end. Those that do not fit in memory go to a temporary file with no name."""
    held: list[pl.DataFrame] = []
    ends, size, rows = [0], 0.0, 0
    with tempfile.SpooledTemporaryFile(1) as spool:
        with progress(f"Reading {name}", "rows") as update:
            for frame in frames:
                if (size := size + frame.estimated_size()) <= BYTES_IN_MEMORY:
                    held.append(frame)
                else:
                    frame.write_ipc(buffer := io.BytesIO())
                    ends.append(ends[-1] + spool.write(buffer.getbuffer()))
                update(rows := rows + len(frame))

        def again() -> Iterator[pl.DataFrame]:
            yield from held
            for start, end in pairwise(ends):
                spool.seek(start)
                yield pl.read_ipc(spool.read(end - start))

        yield again
