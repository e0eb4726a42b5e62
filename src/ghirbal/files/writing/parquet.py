"""Write Parquet a batch at a time."""

import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Full, Queue
from typing import Any, BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from ghirbal.files.cells import as_text, holds_json
from ghirbal.files.table import BATCH_ROWS, peek


def write_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    """Polars pulls batches on its own thread. They are made on this one, which errors and Ctrl-C reach."""
    plain = (frame.with_columns(as_text(one) for one in frame if holds_json(one)) for frame in frames)
    first, batches = peek(plain, pl.DataFrame())
    queue: Queue[pl.DataFrame | None] = Queue(2)
    rows = register_io_source(lambda *_: _taken(queue), schema=first.schema)
    written = _Written()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(rows.sink_parquet, written, compression="snappy", row_group_size=BATCH_ROWS)

        def send(frame: pl.DataFrame | None) -> None:
            while not writing.done():
                with suppress(Full):
                    queue.put(frame, timeout=0.1)
                    return
            writing.result()

        try:
            for frame in batches:
                send(frame)
                written.pass_on(file)
        finally:
            send(None)
        writing.result()
    written.pass_on(file)


class _Written(io.BytesIO):
    """Holds Polars' bytes for Python to write, so that a full disk raises its usual error."""

    def __init__(self) -> None:
        self._chunks: deque[bytes] = deque()

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def pass_on(self, file: BinaryIO) -> None:
        while self._chunks:
            file.write(self._chunks.popleft())


def _taken(queue: Queue[pl.DataFrame | None]) -> Iterator[pl.DataFrame]:
    while (frame := queue.get()) is not None:
        yield frame
