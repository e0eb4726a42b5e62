"""Rewrite a review database of an earlier format in the present one."""

import json
import sqlite3
from typing import Any

FORMER_IDENTITY = ""
"""Format 1 knew a starting model by the bytes of its zip file, which a later release cannot reproduce."""


def migrate(connection: sqlite3.Connection, version: int, tables: list[str]) -> None:
    """Within the caller's transaction."""
    if version == 1:
        _rewrite_format_1(connection, tables)
    elif version == 2:
        connection.execute("ALTER TABLE discoveries RENAME TO bases")
        connection.execute("ALTER TABLE bases ADD COLUMN held_out TEXT NOT NULL DEFAULT '[]'")
        connection.execute("PRAGMA user_version = 3")


def _rewrite_format_1(connection: sqlite3.Connection, tables: list[str]) -> None:
    """Ids are doubled, to make room for the retraining as a step."""
    changes = connection.execute("SELECT id, made_at, tab, kind, details FROM changes").fetchall()
    retrainings = connection.execute("SELECT last_change, quality, model FROM retrainings").fetchall()
    for statement in ("DROP TABLE changes", "DROP TABLE retrainings", *tables):
        connection.execute(statement)
    add = "INSERT INTO changes VALUES (?, ?, ?, ?, ?)"
    for number, made_at, tab, old_kind, old_details in changes:
        kind, details = _upgraded(old_kind, json.loads(old_details))
        connection.execute(add, (2 * number, made_at, tab, kind, json.dumps(details, ensure_ascii=False)))
    for last_change, quality, model in retrainings:
        step, made_at = 2 * last_change + 1, max((change[1] for change in changes), default="")
        connection.execute(add, (step, made_at, "", "retrain", "{}"))
        connection.execute(
            "INSERT INTO retrainings (step, starting_model, quality, model) VALUES (?, ?, ?, ?)",
            (step, FORMER_IDENTITY, quality, model),
        )


def _upgraded(kind: str, details: Any) -> tuple[str, dict[str, Any]]:
    match kind:
        case "labels":
            return kind, {"labels": {text: key if key is None else [key] for text, key in details.items()}}
        case "add" | "rename":
            return kind, {"names": details}
        case "keywords":
            return "start", {
                "basis": "keywords" if details else "model",
                "names": {key: topic["name"] for key, topic in details.items()},
                "keywords": {key: topic["words"] for key, topic in details.items()},
                "keep": True,
            }
        case "undo":
            return kind, {"step": 2 * details}
    raise ValueError(f'a change is of the unknown kind "{kind}"')
