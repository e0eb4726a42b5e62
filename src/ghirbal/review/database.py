"""The review database: a log of changes that only grows, and the models made along the way."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ghirbal.errors import InputError, OutputError
from ghirbal.messages import say
from ghirbal.model.model import Model, from_bytes
from ghirbal.review.changes import Label, LoggedChange
from ghirbal.review.migration import migrate

APPLICATION_ID = int.from_bytes(b"GHRB")
FORMAT_VERSION = 3
# Undoing one of these is instant. An older one is trained again.
RETRAININGS_KEPT = 3
SECONDS_TO_WAIT_FOR_A_LOCK = 2

_TABLES = [
    """CREATE TABLE changes (
        id INTEGER PRIMARY KEY,
        made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        tab TEXT NOT NULL,
        kind TEXT NOT NULL,
        details TEXT NOT NULL
    )""",
    """CREATE TABLE retrainings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        step INTEGER NOT NULL UNIQUE REFERENCES changes,
        starting_model TEXT NOT NULL,
        quality TEXT NOT NULL,
        model BLOB NOT NULL
    )""",
    """CREATE TABLE bases (
        step INTEGER PRIMARY KEY REFERENCES changes,
        model BLOB NOT NULL,
        held_out TEXT NOT NULL DEFAULT '[]'
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
]


class Retraining(NamedTuple):
    step: int
    """The change that asked for it. It learnt from the log up to there."""
    starting_model: str
    """The identity of the model that the server was started with."""
    quality: dict[str, Any]
    model: bytes


class Base(NamedTuple):
    """The model that a `start` change leads to. It is trained once, whatever files are opened later."""

    model: Model
    held_out: Sequence[Label] = ()
    """For each of that change's labels, the answer in cross-validation."""


class DatabaseError(OutputError):
    """The review database is locked, or cannot be read or written."""


class ReviewDatabase:
    """The file is made by the first change, so a server that only answers leaves none behind.

    Processes may share the file. Threads must take turns.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def changes_after(self, change_id: int) -> list[LoggedChange]:
        rows = self._select("SELECT id, tab, kind, details FROM changes WHERE id > ? ORDER BY id", change_id)
        return [LoggedChange(number, tab, kind, json.loads(details)) for number, tab, kind, details in rows]

    def retraining_ids(self) -> dict[int, int]:
        """The id of each stored retraining, by its step."""
        return dict(self._select("SELECT step, id FROM retrainings"))

    def retraining(self, step: int) -> Retraining | None:
        query = "SELECT starting_model, quality, model FROM retrainings WHERE step = ?"
        for start, quality, model in self._select(query, step):
            return Retraining(step, start, json.loads(quality), model)
        return None

    def base(self, step: int) -> Base | None:
        for model, held_out in self._select("SELECT model, held_out FROM bases WHERE step = ?", step):
            return Base(from_bytes(model), [tuple(label) for label in json.loads(held_out)])
        return None

    def add_base(self, step: int, base: Base) -> None:
        row = (step, base.model.to_bytes(), json.dumps(base.held_out, ensure_ascii=False))
        with self._writing() as connection:
            connection.execute("REPLACE INTO bases VALUES (?, ?, ?)", row)

    def add_change(self, tab: str, kind: str, details: Any, discovery: bytes | None = None) -> None:
        with self._writing() as connection:
            row = (tab, kind, json.dumps(details, ensure_ascii=False))
            step = connection.execute(
                "INSERT INTO changes (tab, kind, details) VALUES (?, ?, ?)", row
            ).lastrowid
            if discovery is not None:
                connection.execute("INSERT INTO bases (step, model) VALUES (?, ?)", (step, discovery))

    def add_retraining(self, retraining: Retraining) -> None:
        step, start, quality, model = retraining
        with self._writing() as connection:
            connection.execute(
                "REPLACE INTO retrainings (step, starting_model, quality, model) VALUES (?, ?, ?, ?)",
                (step, start, json.dumps(quality), model),
            )
            connection.execute(
                """DELETE FROM retrainings
                   WHERE id NOT IN (SELECT id FROM retrainings ORDER BY id DESC LIMIT ?)""",
                (RETRAININGS_KEPT,),
            )

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _select(self, query: str, *values: Any) -> list[Any]:
        try:
            version = self._version() if self.path.exists() else 0
            if 0 < version < FORMAT_VERSION:
                self._upgrade()
            return self._connect().execute(query, values).fetchall() if version else []
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from error
            raise DatabaseError(say("review.unreadable", path=str(self.path), cause=str(error))) from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                # It holds users' texts. SQLite gives its journal the same permissions.
                self.path.touch(0o600)
            with self._transaction() as connection:
                for statement in _TABLES if self._version() == 0 else ():
                    connection.execute(statement)
                yield connection
        except (sqlite3.Error, OSError) as error:
            cause = str(getattr(error, "strerror", error))
            raise DatabaseError(say("review.unwritable", path=str(self.path), cause=cause)) from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connect() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _upgrade(self) -> None:
        try:
            with self._transaction() as connection:
                migrate(connection, self._version(), _TABLES)
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_READONLY"):
                raise
            # A file that cannot be written can still be read, through a copy that refuses changes too.
            self._connect().backup(copy := sqlite3.connect(":memory:", check_same_thread=False))
            self.close()
            self._connection = copy
            self._upgrade()
            copy.execute("PRAGMA query_only = ON")
        else:
            with suppress(OSError):
                self.path.chmod(self.path.stat().st_mode & 0o700)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, SECONDS_TO_WAIT_FOR_A_LOCK, check_same_thread=False)
        return self._connection

    def _version(self) -> int:
        """0 for a file with nothing in it yet."""
        query = """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
                   FROM pragma_application_id, pragma_user_version"""
        application, version, tables = self._connect().execute(query).fetchone()
        if application != APPLICATION_ID and (application, version, tables) != (0, 0, 0):
            raise self._foreign()
        if version > FORMAT_VERSION:
            raise InputError(say("review.newer", path=str(self.path), version=version, known=FORMAT_VERSION))
        return version

    def _foreign(self) -> InputError:
        return InputError(say("review.foreign", path=str(self.path)))
