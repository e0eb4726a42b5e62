"""Before any work, refuse an output that would destroy an input, be read as one, or not be writable."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from ghirbal.errors import OutputError
from ghirbal.files.containers.folder import identity, walk, would_be_read
from ghirbal.files.writing.tables import file_status
from ghirbal.messages import say

Place = str | os.PathLike[str]
Read = Place | Sequence[Place] | None


def check_outputs(outputs: Iterable[Place | None], *inputs: Read) -> None:
    """Raise `OutputError` unless each output can be written without harm to another, or to any input."""
    named = [output for output in outputs if output is not None]
    places = [Path(output).expanduser().resolve() for output in named]
    for output, place in zip(named, places, strict=True):
        if str(output) == "-":
            raise OutputError(say("writing.not_to_standard_output"))
        if places.count(place) > 1:
            raise OutputError(say("writing.same_output", output=str(output)))
        check_output(output, *inputs)


def check_output(output: Place, *inputs: Read) -> None:
    target, name = Path(output).expanduser(), str(output)
    if target.is_dir():
        raise OutputError(say("writing.is_folder", output=name))
    if target.exists() and not target.is_file():
        return  # A device or a named pipe is written to, not replaced.
    for source in _each(inputs):
        shown = say("files.standard_input") if source == "-" else source
        if source == "-" or not Path(source).expanduser().is_dir():
            if _identity(source) == identity(target):
                raise OutputError(say("writing.is_input", output=name, input=shown))
        elif _lies_in(walk(Path(source).expanduser()), target):
            raise OutputError(say("writing.in_input", output=name, input=shown))
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            target.open("r+b").close()
    except PermissionError:
        raise OutputError(say("writing.read_only", output=name)) from None
    folder = target.resolve().parent
    if not folder.is_dir():
        raise OutputError(say("writing.no_folder", output=name, folder=str(folder)))
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OutputError(say("writing.read_only_folder", output=name, folder=str(folder)))


def check_standard_output(files: Sequence[str]) -> None:
    """With `>` or `>>` onto its own input, a command would read its own rows, now or at the next run."""
    written = _identity_of_open(sys.stdout)
    for file in files if written else []:
        found = {} if file == "-" else walk(Path(file).expanduser())
        path = found.get(written)
        if written == _identity(file) or (path and would_be_read(path)):
            raise OutputError(say("writing.redirected_to_input", input=str(path or file)))


def _lies_in(folder: dict[object, Path], target: Path) -> bool:
    same = folder.get(identity(target))
    places = [place for place in (target, target.resolve()) if identity(place.absolute().parent) in folder]
    return any(map(would_be_read, [same, *places] if same else places))


def _each(inputs: Iterable[Read]) -> list[str]:
    lists = ([one] if isinstance(one, str | os.PathLike) else one or [] for one in inputs)
    return [os.fspath(one) for places in lists for one in places]


def _identity(source: str) -> object:
    return _identity_of_open(sys.stdin) if source == "-" else identity(Path(source).expanduser())


def _identity_of_open(stream: TextIO) -> object:
    """None unless the shell has redirected it to a file."""
    found = file_status(stream)
    return found and (found.st_dev, found.st_ino)
