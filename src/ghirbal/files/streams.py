"""The bytes of a file or of standard input, unzipped if they are gzipped."""

import gzip
import sys
import zlib
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from ghirbal.errors import InputError
from ghirbal.files.table import BATCH_BYTES

_GZIP = b"\x1f\x8b"


def read_chunks(path: Path | None, name: str) -> Generator[bytes]:
    """Yield full chunks, and then the rest. With no path, read standard input."""
    try:
        with ExitStack() as closing:
            file: IO[bytes] = closing.enter_context(path.open("rb")) if path else sys.stdin.buffer
            source: Any = _Rewound(file.read(len(_GZIP)), file)
            if source.start == _GZIP:
                source = closing.enter_context(gzip.GzipFile(fileobj=source))
            while chunk := source.read(BATCH_BYTES):
                yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is a damaged or cut-off gzip file ({error}). Copy it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path or name}: {error.strerror or error}.") from error


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_GZIP)) == _GZIP


class _Rewound:
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self.start = start
        self._rest = rest

    def read(self, size: int) -> bytes:
        start, self.start = self.start[:size], self.start[size:]
        return start + self._rest.read(size - len(start)) if start else self._rest.read(size)
