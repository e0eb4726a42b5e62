"""Read files that were named one by one as one table, whatever the format and the columns of each."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ghirbal.files.choosing.columns import Choice
from ghirbal.files.choosing.parts import as_part, spellings
from ghirbal.files.containers.streams import Stream
from ghirbal.files.formats import read_table
from ghirbal.files.notes import FileError
from ghirbal.files.ragged import with_same_columns
from ghirbal.files.roles import ChosenTable, choose_columns
from ghirbal.files.table import Request, Table, free_name, peek


def read_together(files: list[Stream], request: Request) -> ChosenTable:
    """Each file's columns are chosen on its own, and take the names of the first with the same roles."""
    joiner = _Joiner(request)
    first, frames = peek(with_same_columns(joiner.frames(files), request), pl.DataFrame())
    if not joiner.tables:
        raise request.refusal("empty")
    roles, tables = joiner.roles, joiner.tables
    labels = [roles["label"]] if "label" in roles else list(joiner.topics)
    choice = Choice([roles["text"]], labels, roles.get("date"), roles.get("source"), roles.get("title"))
    platform = next(filter(None, (table.platform for table in tables)), None)
    post_id = next(filter(None, (table.post_id for table in tables)), None)
    table = Table(frames, platform=platform, post_id=post_id, origin=roles["file"])
    return ChosenTable(table, first.columns, choice.roles, choice, list(joiner.fields))


class _Joiner:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._columns: dict[str, None] = {}
        self.roles: dict[str, str] = {}
        self.topics: dict[str, None] = {}
        self.fields: dict[str, None] = {}
        self.tables: list[Table] = []

    def frames(self, files: list[Stream]) -> Iterator[pl.DataFrame]:
        for file in files:
            request = replace(self._request, name=file.name)
            try:
                part = choose_columns(read_table(file, request), request)
            except FileError as error:
                if error.kind != "empty":
                    raise
                request.say("empty_part")
                continue
            names = self._names(part, request)
            for frame in part.table.frames:
                yield as_part(frame, file.name, names, self.roles["file"], part.table.origin)
            self.tables.append(replace(part.table, frames=iter([])))

    def _names(self, part: ChosenTable, request: Request) -> dict[str, str]:
        """What each of a file's columns is called in the joined table."""
        own_file = [] if part.table.origin == "file" else part.columns
        self.roles.setdefault("file", free_name("file", {*own_file}))
        names = spellings(part.columns, list(self._columns))
        for role, column in part.roles.items():
            self.roles.setdefault(role, free_name(names[column], {*self.roles.values()}))
            if names[column] != self.roles[role]:
                request.say("joined_column", column=column, other=self.roles[role])
        reserved = {*self.roles.values()}
        names = {
            old: free_name(new, reserved | {*names.values()}) if new in reserved else new
            for old, new in names.items()
        }
        names |= {column: self.roles[role] for role, column in part.roles.items()}
        self._columns |= dict.fromkeys(names.values())
        self.topics |= dict.fromkeys(names[name] for name in part.choice.topics)
        self.fields |= dict.fromkeys(part.fields)
        return names
