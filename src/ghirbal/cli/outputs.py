"""Refuse an output that would destroy an input, or could not be written, before the work starts."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from ghirbal.errors import OutputError


def check_output(output: str | os.PathLike[str], *inputs: str | os.PathLike[str] | None) -> None:
    """Raise `OutputError` unless `output` can be written without harm to any of `inputs`."""
    target = Path(output).expanduser()
    if target.is_dir():
        raise OutputError(f"Cannot write {output}: it is a folder. Give a file name.")
    if target.exists() and not target.is_file():
        return  # A device or a named pipe is written to, not replaced.
    for source in inputs:
        if source is not None and _holds(source, target):
            name = "standard input" if str(source) == "-" else source
            raise OutputError(f"Writing {output} would overwrite the input, {name}. Choose another name.")
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            target.open("r+b").close()
    except PermissionError:
        raise OutputError(
            f"Cannot write {output}: it is read-only, or open in another program. "
            "Close it, or choose another name."
        ) from None
    folder = target.resolve().parent
    if not folder.is_dir():
        raise OutputError(f"Cannot write {output}: there is no folder {folder}. Make it first.")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OutputError(f"Cannot write {output}: the folder {folder} is read-only. Choose another.")


def _holds(source: str | os.PathLike[str], target: Path) -> bool:
    """Say whether `target` is the file `source` under any name, or a file of a folder-per-class input."""
    with suppress(OSError):  # What does not exist cannot be overwritten.
        read = os.fstat(sys.stdin.fileno()) if str(source) == "-" else Path(source).expanduser().stat()
        return any(os.path.samestat(read, path.stat()) for path in (target, *target.resolve().parents[1:]))
    return False
