"""Users' texts, in whatever container, as runs small enough to stay in the processor's cache."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import ceil
from multiprocessing import parent_process
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import starts_from
from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_TEXT_BYTES
from ghirbal.messages import say

Texts = Iterable[Any]
"""A list or other iterable of strings, or a NumPy, pandas, Polars or Arrow column. Nulls are empty texts."""

RUN_LENGTH = 2**18
STRINGS_AT_ONCE = 1024
FEWEST_POLARS_ROWS, POLARS_BYTES_AT_ONCE = 256, 2**22
# From each of these code points up, UTF-8 takes one more byte.
UTF8_STEPS = (0x80, 0x800, 0x10000)


class Run(NamedTuple):
    """Text `i` is `buffer[offsets[i]:offsets[i + 1]]`.

    The buffer is what the container gives most cheaply: UTF-8 from columns, and code points from strings.
    """

    buffer: NDArray[np.uint8] | NDArray[np.uint32]
    offsets: NDArray[np.int64]


def text_runs(texts: Texts) -> Iterator[Run]:
    """The texts in order, in at least one run."""
    done = 0
    for whole in _buffers(texts):
        buffer, offsets = whole
        if offsets[-1] - offsets[0] <= RUN_LENGTH:
            yield whole
        else:
            _refuse_long_texts(whole, done)
            for first, last in _parts(offsets, RUN_LENGTH):
                yield Run(buffer, offsets[first : last + 1])
        done += len(offsets) - 1


def lone_run(texts: Texts) -> Run | None:
    """The run of a list of one string. A service calls with those, and there every microsecond shows."""
    if type(texts) is list and len(texts) == 1 and type(text := texts[0]) is str and len(text) <= RUN_LENGTH:
        return Run(_code_points(text), np.array((0, len(text)), np.int64))
    return None


def _buffers(texts: Texts) -> Iterator[Run]:
    if not isinstance(texts, list):
        require_column(texts, "texts")
        if _library(texts) == "polars" and str(getattr(texts, "dtype", None)) == "String":
            yield from _from_polars(texts)
            return
        if (chunks := arrow_strings(texts)) is not None:
            yield from map(_from_arrow, chunks)
            return
        texts = texts.tolist() if hasattr(texts, "tolist") else list(texts)
        if texts and hasattr(texts[0], "as_py"):
            texts = [text.as_py() for text in texts]
    # Equal parts, so that threads finish together.
    size = ceil(len(texts) / ceil(len(texts) / STRINGS_AT_ONCE)) if texts else 1
    for first in range(0, len(texts) or 1, size):
        yield _from_strings(texts[first : first + size], first)


def require_column(values: Any, name: str) -> None:
    """Refuse what would be read wrongly if it were looped over."""
    dimensions = len(getattr(values, "shape", (0,)))
    if isinstance(values, str | bytes) or dimensions == 0:
        raise InputError(say("texts.one_value", name=name))
    if dimensions > 1 or isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise InputError(say("texts.not_a_column", name=name, type=type(values).__name__))


def as_list(column: Any) -> list[Any]:
    """A column's cells as plain Python values, whichever library holds it."""
    to_list = getattr(column, "to_pylist", None) or getattr(column, "tolist", None)
    return to_list() if to_list else list(column)


def rereadable(texts: Texts) -> Texts:
    return list(texts) if isinstance(texts, Iterator) else texts


def _library(texts: Any) -> str:
    return type(texts).__module__.partition(".")[0]


def _from_polars(texts: Any) -> Iterator[Run]:
    """Polars keeps its strings scattered, so they are joined."""
    import polars as pl

    # Its engine costs more than it saves on a short column, and hangs in a forked worker.
    if len(texts) <= FEWEST_POLARS_ROWS or parent_process() is not None:
        yield from _buffers(texts.to_list())
        return
    texts = texts.fill_null("")
    offsets = starts_from(texts.str.len_bytes().to_numpy())
    for first, last in _parts(offsets, POLARS_BYTES_AT_ONCE):
        joined = texts[first:last].str.join().cast(pl.Binary).item()
        yield Run(np.frombuffer(joined, np.uint8), offsets[first : last + 1] - offsets[first])


def _parts(offsets: NDArray[np.int64], length: int) -> Iterator[tuple[int, int]]:
    """Ranges of rows, each with about `length` of the buffer."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], length))
    return pairwise(np.unique([0, *cuts, len(offsets) - 1]).tolist())


def arrow_strings(texts: Any) -> list[Any] | None:
    """The chunks of a column that already holds its strings as Arrow does."""
    library = _library(texts)
    if library == "pandas" and hasattr(texts.dtype, "storage") and texts.dtype.storage == "pyarrow":
        texts = getattr(texts, "array", texts).__arrow_array__()
    elif library != "pyarrow":
        return None
    if len(texts) == 0 or str(texts.type) not in ("string", "large_string", "string_view"):
        return None
    return [chunk for chunk in getattr(texts, "chunks", [texts]) if len(chunk)]


def _from_arrow(chunk: Any) -> Run:
    if str(chunk.type) == "string_view":
        chunk = chunk.cast("large_string")
    width = np.int64 if str(chunk.type) == "large_string" else np.int32
    validity, raw_offsets, data = chunk.buffers()
    rows = slice(chunk.offset, chunk.offset + len(chunk))
    offsets = np.frombuffer(raw_offsets, width, rows.stop + 1)[rows.start :].astype(np.int64)
    if chunk.null_count:
        valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[rows]
        # Arrow lets a null keep the bytes of the value that it replaced.
        if np.diff(offsets)[valid == 0].any():
            return _from_arrow(chunk.fill_null(""))
    buffer = np.frombuffer(data or b"", np.uint8)
    buffer.flags.writeable = False  # Always, or Numba would compile the decoder for both cases.
    return Run(buffer, offsets)


def _from_strings(texts: list[Any], first_row: int) -> Run:
    try:
        joined = "".join(texts)
    except TypeError:
        joined = "".join(texts := [_as_string(text, row) for row, text in enumerate(texts, first_row)])
    offsets = starts_from(np.fromiter(map(len, texts), np.int64, len(texts)))
    return Run(_code_points(joined), offsets)


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.array((text,)).view(np.uint32)


def _as_string(text: Any, row: int) -> str:
    if is_null(text):
        return ""
    if isinstance(text, str | int | float | np.number):
        # A spreadsheet's column of texts can hold a number.
        return str(text)
    raise InputError(say("texts.not_a_string", number=row + 1, type=type(text).__name__))


def is_null(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _refuse_long_texts(run: Run, done: int) -> None:
    for row in np.flatnonzero(np.diff(run.offsets) * run.buffer.itemsize > MAX_TEXT_BYTES).tolist():
        text = run.buffer[run.offsets[row] : run.offsets[row + 1]]
        size = len(text) + (text.itemsize > 1) * sum(np.count_nonzero(text >= code) for code in UTF8_STEPS)
        if size > MAX_TEXT_BYTES:
            raise LimitError(
                say("texts.too_long", number=done + row + 1, size=int(size), limit=MAX_TEXT_BYTES)
            )
