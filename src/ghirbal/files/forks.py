"""A forked process lacks the threads that Polars started in its parent, and would wait for them for ever."""

import os

from ghirbal.files.notes import refusal

_users: list[int] = []


def check_process(name: str) -> None:
    if not _users:
        _users.append(os.getpid())
    if _users[0] != os.getpid():
        raise refusal("forked", file=name)
