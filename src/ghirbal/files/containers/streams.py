"""The bytes of a file, a zip's entry or standard input, unzipped if they are gzipped."""

import gzip
import io
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ghirbal.files.containers.decoding import as_utf8
from ghirbal.files.notes import refusal
from ghirbal.files.table import BATCH_BYTES
from ghirbal.limits import MAX_TEXT_BYTES
from ghirbal.messages import say

GZIP, ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")


@dataclass(frozen=True)
class Stream:
    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    path: Path | None = None
    is_entry: bool = False
    """Whether it is inside a zip."""
    in_memory: bool = False
    """Whether it was given as a file object, of which nothing may be written to disk."""
    files: tuple["Stream", ...] = ()
    """Those of a folder that is in memory, or of which only some are read."""

    @classmethod
    def of(cls, source: Path | IO[bytes] | None, name: str | None = None) -> "Stream":
        """With no source, standard input."""
        if isinstance(source, Path):
            return cls(name or source.absolute().name, lambda: source.open("rb"), source)
        if source is None:
            return cls(name or say("files.standard_input"), lambda: nullcontext(sys.stdin.buffer))
        return cls(name or say("files.unnamed_file"), lambda: nullcontext(source), in_memory=True)

    @classmethod
    def of_upload(cls, file: IO[bytes], name: str) -> "Stream":
        """A file object that is read from its start each time, as the files of a folder are."""

        def rewound() -> AbstractContextManager[IO[bytes]]:
            file.seek(0)
            return nullcontext(file)

        return cls(name, rewound, in_memory=True)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @property
    def plain_path(self) -> Path | None:
        """The path of an ordinary file, which a library can read in any order."""
        if self.path is None or not self.path.is_file():
            return None
        with self.open() as file:
            return None if file.read(len(GZIP)) == GZIP else self.path

    def chunks(self) -> Iterator[bytes]:
        """Yield full chunks, and then the rest."""
        packing = "zip"
        try:
            with ExitStack() as closing:
                file = closing.enter_context(self.open())
                source: Any = _Rewound(file.read(len(GZIP)), file)
                if source.start == GZIP:
                    packing, source = "gzip", closing.enter_context(gzip.GzipFile(fileobj=source))
                while chunk := source.read(BATCH_BYTES):
                    yield chunk
        except (EOFError, RuntimeError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise refusal("damaged", file=self.name, format=packing, reason=str(error)) from error
        except OSError as error:
            reason = error.strerror or str(error)
            raise refusal("unreadable", file=str(self.path or self.name), reason=reason) from error

    def text(self, encoding: str | None) -> str:
        """The whole of a small text file."""
        data = io.BytesIO()
        for chunk in as_utf8(self.chunks(), self.name, encoding):
            if data.tell() + len(chunk) > MAX_TEXT_BYTES:
                raise refusal("long_document", file=self.name, limit=MAX_TEXT_BYTES)
            data.write(chunk)
        return data.getvalue().decode()


def read_text(path: Path | None, encoding: str | None = None) -> str:
    """The whole of a small text file or, with no path, of standard input."""
    return Stream.of(path).text(encoding)


class _Rewound:
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self.start = start
        self._rest = rest

    def read(self, size: int) -> bytes:
        start, self.start = self.start[:size], self.start[size:]
        return start + self._rest.read(size - len(start)) if start else self._rest.read(size)
