"""Users' texts, in whatever container, as runs of UTF-8 small enough to stay in the processor's cache."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import starts_from
from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_TEXT_BYTES

Texts = Iterable[Any]
"""A list or other iterable of strings, or a NumPy, pandas, Polars or Arrow column. Nulls are empty texts."""

RUN_BYTES = 2**18
STRINGS_AT_ONCE = 1024


class Utf8(NamedTuple):
    """Text `i` is `buffer[offsets[i]:offsets[i + 1]]`."""

    buffer: NDArray[np.uint8]
    offsets: NDArray[np.int64]


def utf8_runs(texts: Texts) -> Iterator[Utf8]:
    """The texts in order, in at least one run."""
    done = 0
    for buffer, offsets in _buffers(texts):
        if offsets[-1] - offsets[0] <= RUN_BYTES:
            yield Utf8(buffer, offsets)
        else:
            _refuse_long_texts(np.diff(offsets), done)
            cuts = np.unique(np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], RUN_BYTES)))
            for first, last in zip(cuts, [*cuts[1:], len(offsets) - 1], strict=True):
                yield Utf8(buffer, offsets[first : last + 1])
        done += len(offsets) - 1


def _buffers(texts: Texts) -> Iterator[Utf8]:
    if not isinstance(texts, list):
        require_column(texts, "texts")
        if (chunks := _arrow_strings(texts)) is not None:
            yield from map(_from_arrow, chunks)
            return
        texts = texts.tolist() if hasattr(texts, "tolist") else list(texts)
        if texts and hasattr(texts[0], "as_py"):
            texts = [text.as_py() for text in texts]
    for first in range(0, len(texts) or 1, STRINGS_AT_ONCE):
        yield _from_strings(texts[first : first + STRINGS_AT_ONCE], first)


def require_column(values: Any, name: str) -> None:
    """Refuse what would be read wrongly if it were looped over."""
    dimensions = len(getattr(values, "shape", (0,)))
    if isinstance(values, str | bytes) or dimensions == 0:
        raise InputError(f"Expected a list of {name}, and got one value. Put it in a list.")
    if dimensions > 1 or isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise InputError(
            f"Expected one column of {name}, and got a {type(values).__name__}. Pass the column."
        )


def _arrow_strings(texts: Any) -> list[Any] | None:
    """The chunks of a column that already holds its strings as Arrow does."""
    library = type(texts).__module__.partition(".")[0]
    if library == "polars":
        texts = texts.to_arrow()
    elif library == "pandas" and hasattr(texts.dtype, "storage") and texts.dtype.storage == "pyarrow":
        texts = getattr(texts, "array", texts).__arrow_array__()
    elif library != "pyarrow":
        return None
    if len(texts) == 0 or str(texts.type) not in ("string", "large_string", "string_view"):
        return None
    return [chunk for chunk in getattr(texts, "chunks", [texts]) if len(chunk)]


def _from_arrow(chunk: Any) -> Utf8:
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
    buffer.flags.writeable = False  # As for bytes, so that one compiled kernel serves both.
    return Utf8(buffer, offsets)


def _from_strings(texts: list[Any], first_row: int) -> Utf8:
    try:
        encoded = list(map(str.encode, texts))
    except (TypeError, UnicodeEncodeError):
        encoded = [_encode(text, row) for row, text in enumerate(texts, first_row)]
    offsets = starts_from(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    return Utf8(np.frombuffer(b"".join(encoded), np.uint8), offsets)


def _encode(text: Any, row: int) -> bytes:
    if is_null(text):
        return b""
    if isinstance(text, str | int | float | np.number):
        # A spreadsheet's column of texts can hold a number.
        return str(text).encode("utf-8", "surrogatepass")
    raise InputError(f"Text {row + 1} is of type {type(text).__name__}. Pass strings, or None for no text.")


def is_null(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _refuse_long_texts(sizes: NDArray[np.int64], done: int) -> None:
    if sizes.max() > MAX_TEXT_BYTES:
        row = int(sizes.argmax())
        raise LimitError(
            f"Text {done + row + 1:,} has {sizes[row]:,} bytes, and the limit is {MAX_TEXT_BYTES:,}. "
            "Split or shorten it."
        )
