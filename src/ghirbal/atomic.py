"""Write a file whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ghirbal.errors import OutputError
from ghirbal.messages import say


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
        raise OutputError(
            say("writing.failed", output=str(path), reason=error.strerror or str(error))
        ) from error


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    _clear_abandoned(target.parent)
    # The draft gets the name that others look for only once it is locked.
    new = target.with_name(f".ghirbal-{os.urandom(6).hex()}.new")
    draft = new.with_suffix(".part")
    with ExitStack() as ending:
        for path in (new, draft):
            ending.callback(path.unlink, missing_ok=True)
        new.touch(exist_ok=False)
        with suppress(OSError):  # Some network drives have no locks.
            ending.enter_context(_locked(new))
        with new.rename(draft).open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            if not file.closed:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)


def _clear_abandoned(folder: Path) -> None:
    """Remove the drafts of runs that were killed. A living run holds a lock on its own."""
    for draft in folder.glob(f".ghirbal-{'[0-9a-f]' * 12}.part"):
        with suppress(OSError), _locked(draft):
            draft.unlink()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    if sys.platform == "win32":
        yield  # Windows itself refuses to remove a file that is open.
    else:
        import fcntl

        with path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield
