"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ghirbal.errors import OutputError


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only if the block ends without an error."""
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():
            # A device or a named pipe must be written to, not replaced.
            with target.open("wb") as file:
                yield file
        else:
            with _replacing(target.resolve()) as file:
                yield file
    except OSError as error:
        if isinstance(error, OutputError | BrokenPipeError):
            raise
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".ghirbal-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            if not file.closed:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
