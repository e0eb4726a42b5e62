"""Keep a table's rows, to read them again."""

import io
import tempfile
import weakref
from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from ghirbal.files.table import BATCH_BYTES


class Spool:
    """Frames past the first `in_memory` bytes go to a temporary file with no name, or else are compressed."""

    def __init__(self, in_memory: int = 8 * BATCH_BYTES, off_disk: bool = False) -> None:
        self._held: list[pl.DataFrame] = []
        self._room: float = in_memory
        self._ends = [0]
        self._file = io.BytesIO() if off_disk else tempfile.SpooledTemporaryFile(1)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, frame: pl.DataFrame) -> None:
        self._room -= frame.estimated_size()
        if self._room >= 0:
            self._held.append(frame)
        else:
            self._file.seek(self._ends[-1])
            self._file.write(frame.write_ipc_stream(None, compression="lz4").getbuffer())
            self._ends.append(self._file.tell())

    def __iter__(self) -> Iterator[pl.DataFrame]:
        yield from map(pl.DataFrame.clone, self._held)
        for start, end in pairwise(self._ends):
            self._file.seek(start)
            yield pl.read_ipc_stream(self._file.read(end - start))
