"""The review database: a log of changes that only grows, and the model last trained from it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ghirbal.errors import InputError, OutputError

APPLICATION_ID = int.from_bytes(b"GHRB")
FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS changes (
    id INTEGER PRIMARY KEY,
    made_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tab TEXT NOT NULL,
    kind TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS retrainings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    starting_model TEXT NOT NULL,
    last_change INTEGER NOT NULL,
    quality TEXT NOT NULL,
    model BLOB NOT NULL
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Change(NamedTuple):
    id: int
    tab: str
    kind: str
    details: Any


class Retraining(NamedTuple):
    starting_model: str
    """The SHA-256 of the model that it was built on."""
    last_change: int
    quality: dict[str, Any]
    model: bytes


class ReviewDatabase:
    """The file is made by the first change, so a server that only answers leaves none behind.

    Processes may share the file. Threads must take turns.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def changes_after(self, change_id: int) -> list[Change]:
        rows = self._select("SELECT id, tab, kind, details FROM changes WHERE id > ? ORDER BY id", change_id)
        return [Change(number, tab, kind, json.loads(details)) for number, tab, kind, details in rows]

    def retraining_after(self, retraining_id: int) -> tuple[int, Retraining] | None:
        """The stored retraining with its id, unless the caller has it already."""
        query = "SELECT id, starting_model, last_change, quality, model FROM retrainings WHERE id > ?"
        for number, start, last_change, quality, model in self._select(query, retraining_id):
            return number, Retraining(start, last_change, json.loads(quality), model)
        return None

    def add_change(self, tab: str, kind: str, details: Any) -> None:
        with self._transaction() as connection:
            row = (tab, kind, json.dumps(details, ensure_ascii=False))
            connection.execute("INSERT INTO changes (tab, kind, details) VALUES (?, ?, ?)", row)

    def replace_retraining(self, retraining: Retraining) -> None:
        start, last_change, quality, model = retraining
        with self._transaction() as connection:
            connection.execute("DELETE FROM retrainings")
            connection.execute(
                "INSERT INTO retrainings (starting_model, last_change, quality, model) VALUES (?, ?, ?, ?)",
                (start, last_change, json.dumps(quality), model),
            )

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _select(self, query: str, *values: Any) -> list[Any]:
        try:
            if not self.path.exists() or not self._has_tables():
                return []
            return self._connect().execute(query, values).fetchall()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from error
            raise InputError(f"Cannot read the review database {self.path}: {error}.") from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._has_tables():
                self._connect().executescript(_SCHEMA)
            with self._connect() as connection:
                yield connection
        except sqlite3.Error as error:
            raise OutputError(
                f"Nothing was saved, since {self.path} cannot be written: {error}. "
                "Put that right, or start again with --database."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self.path, check_same_thread=False)
        return self._connection

    def _has_tables(self) -> bool:
        query = """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
                   FROM pragma_application_id, pragma_user_version"""
        application, version, tables = self._connect().execute(query).fetchone()
        if (application, version, tables) == (0, 0, 0):
            return False
        if application != APPLICATION_ID:
            raise self._foreign()
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, from a newer Ghirbal. "
                f"This one reads up to version {FORMAT_VERSION}. Upgrade Ghirbal."
            )
        return True

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not a Ghirbal review database. Name another file with --database.")
