"""The names in a cell of labels, which may be a list, a printed list, or several names joined."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from ghirbal.arabic.buffers import is_null
from ghirbal.errors import InputError
from ghirbal.labels.names import Topic, Verbatim, is_no_topic, name_key, trimmed
from ghirbal.messages import say

SEPARATOR = "|"
"""Joins several topics in a cell."""
NEVER_SPLIT = "none"
# What pandas, databases and Excel write for nothing. "None" and "NA" are real classes too often.
_MISSING = {"", "nan", "null", "n/a", "#n/a", "<na>", "\\n"}


def hashable(cell: Any) -> Any:
    """A plain value or None, or a tuple of names that are already apart."""
    if type(cell) is str:
        return cell
    if isinstance(cell, Verbatim):
        return (str(cell),)
    if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return tuple(name for name in map(_plain, cell) if name is not None)
    return _plain(cell)


def _plain(name: Any) -> Topic | None:
    name = name.item() if isinstance(name, np.generic) else name
    if is_null(name):
        return None
    if isinstance(name, str):
        return str(name)
    if isinstance(name, int) or (isinstance(name, float) and np.isfinite(name)):
        return name
    raise InputError(say("labels.wrong_type", label=f"{name!r:.60}"))


def split_cells(cells: Iterable[Any], separator: str | None) -> tuple[dict[Any, Any], str | None]:
    """The names in each distinct cell, or None if it is unlabelled; and the separator that was used."""
    names: dict[Any, Any] = {}
    for cell in cells:
        if cell is None or (isinstance(cell, str) and name_key(cell) in _MISSING):
            names[cell] = None
        elif isinstance(cell, str) and separator != NEVER_SPLIT:
            names[cell] = _written_list(cell)
        else:
            names[cell] = cell if isinstance(cell, tuple) else (cell,)
    joined = [cell for cell, found in names.items() if isinstance(found, str)]
    split, separator = _split_joined(joined, separator)
    names |= split

    def topics_in(found: Iterable[Topic]) -> list[Topic]:
        tidy = (trimmed(name) if isinstance(name, str) else name for name in found)
        return [name for name in tidy if name != "" and not is_no_topic(name)]

    return {cell: None if found is None else topics_in(found) for cell, found in names.items()}, separator


def _written_list(cell: str) -> tuple[Topic, ...] | str:
    """The names in a cell that holds a list as Python, JSON or NumPy print it; or else the cell."""
    if re.fullmatch(r"\[.*\]|\(.*,.*\)|\{.*\}", cell.strip(), re.DOTALL):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            found = hashable(ast.literal_eval(re.sub(r"(?<=['\d])\s+(?=['\d])", ", ", cell.strip())))
            if isinstance(found, tuple):
                return found
    return cell


def _split_joined(cells: list[str], separator: str | None) -> tuple[dict[str, list[str]], str | None]:
    if separator is not None:
        return {cell: cell.split(separator) for cell in cells}, separator
    whole = {cell: [cell] for cell in cells}
    # A bar is no part of a name. Other marks may be, so they need evidence.
    for marks in (SEPARATOR, ",،", ";؛", "#"):
        pieces = {cell: [one for one in re.split(f"[{marks}]", cell) if one.strip()] for cell in cells}
        pairs = {pair for found in pieces.values() for pair in pairwise(map(name_key, found))}
        uses = Counter(name_key(one) for found in pieces.values() for one in found)
        if pairs and (marks == SEPARATOR or any(uses[one] > 1 and uses[other] > 1 for one, other in pairs)):
            mark = max(marks, key="".join(cells).count)
            return (pieces if marks == SEPARATOR else _rejoined(pieces, uses, mark)), mark
    return whole, None


def _rejoined(pieces: dict[str, list[str]], uses: Counter[str], mark: str) -> dict[str, list[str]]:
    """Pieces that never occur apart, such as those of "Arts, Culture", are one name."""
    together = Counter(pair for found in pieces.values() for pair in pairwise(map(name_key, found)))
    rejoined = {}
    for cell, found in pieces.items():
        names = found[:1]
        for before, piece in pairwise(found):
            one, other = name_key(before), name_key(piece)
            if mark != "#" and uses[one] == uses[other] == together[one, other]:
                names[-1] += mark + piece
            else:
                names.append(piece)
        rejoined[cell] = names
    return rejoined
