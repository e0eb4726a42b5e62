"""What reading a file says and refuses. The sentences are in messages/files.toml."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ghirbal.errors import InputError, LimitError
from ghirbal.messages import Message, say, templates


class Note(Message):
    """Something that was chosen, skipped or guessed."""

    def __reduce__(self) -> tuple[type, tuple]:
        return Note, super().__reduce__()[1]

    @property
    def is_warning(self) -> bool:
        return "warning" in templates(self.area)[self.kind]

    def log(self) -> None:
        logging.getLogger("ghirbal").log(logging.WARNING if self.is_warning else logging.INFO, self)


def note(kind: str, **values: Any) -> Note:
    return Note(f"files.{kind}", values)


@dataclass
class Notes:
    """The notes on one input. Each is logged once, and counts wait for the last row."""

    said: list[Note] = field(default_factory=list)
    quiet: bool = False
    _counts: Counter[tuple[str, tuple[tuple[str, str], ...]]] = field(default_factory=Counter)
    _heard: set[str] = field(default_factory=set)

    def say(self, kind: str, **values: Any) -> None:
        new = note(kind, **values)
        # Of a year of daily files, what is routine is said for the first alone.
        gist = new if new.is_warning else note(kind, **values | {"file": ""})
        if not self.quiet and gist not in self._heard:
            self._heard.add(gist)
            self.said.append(new)
            new.log()

    def count(self, kind: str, count: int, **values: str) -> None:
        self._counts[kind, tuple(values.items())] += count

    def say_counts(self, file: str) -> None:
        for (kind, values), count in (+self._counts).items():
            self.say(kind, file=file, count=count, **dict(values))


class FileError(InputError):
    """A file cannot be read as it is. `kind` and `values` are those of its message."""

    kind: str
    values: dict[str, Any]
    sheets: Sequence[str] = ()
    """The sheets, or the files of a zip or folder, that could be read instead."""


class FileLimitError(FileError, LimitError):
    """A file is past a limit."""


def refusal(kind: str, **values: Any) -> FileError:
    if "role" in values:
        values["role"] = say(f"files.role_{values['role']}")
    is_limit = "limit" in templates("files")[kind]
    error = (FileLimitError if is_limit else FileError)(say(f"files.{kind}", **values))
    error.kind, error.values = kind, dict(values)
    return error
