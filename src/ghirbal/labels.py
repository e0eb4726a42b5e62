"""What a label is: its spelling, its number, "no topic", and lists of topics.

Files, Python and the page all read labels through `Labels.of`, so one rule holds everywhere.
"""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import is_null, require_column
from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_TOPICS

Topic = str | int | float | bool
Label = Topic | list[Topic] | None
Row = tuple[int, ...] | None

NO_TOPIC = "no topic"
"""The label of a text that fits none of the topics. An empty label means that nobody has said."""
NO_TOPIC_ID, UNLABELLED_ID = -1, -2
SEPARATOR = "|"
"""Joins several topics in a cell."""
NEVER_SPLIT = "none"

# Up to this many topics may each have one row: that is a file of keywords.
MOST_KEYWORD_ROWS = 200
# What pandas, databases and Excel write for nothing. "None" and "NA" are real classes too often.
_MISSING = {"", "nan", "null", "n/a", "#n/a", "<na>", "\\n"}
_NO_TOPIC_SPELLINGS = {NO_TOPIC, "no_topic", "no-topic", "بلا موضوع"}
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Verbatim(str):
    """A name that is meant as it stands: never split, and never taken for a missing value such as N/A."""


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of labels. Each row is the places of its topics: none for no topic, None if unlabelled.

    >>> Labels.of(["Sport ", "SPORT", "Sport", "2.0", "2", "nan", None, "No topic"]).tolist()
    ['Sport', 'Sport', 'Sport', '2', '2', None, None, 'no topic']
    >>> Labels.of(["war,Arts, Culture", "Arts, Culture", "war", "oil,war", "oil"]).tolist()
    [['Arts, Culture', 'war'], ['Arts, Culture'], ['war'], ['oil', 'war'], ['oil']]
    """

    topics: list[Topic]
    rows: list[Row]
    several: bool
    """Whether a text can have more than one topic."""
    separator: str | None = None
    """What cells were split at, if any were."""

    @classmethod
    def of(cls, column: "Iterable[Any] | Labels", separator: str | None = None) -> "Labels":
        """Read labels as users give them. `separator` overrules where cells are split; "none" is nowhere."""
        if isinstance(column, Labels):
            return column
        require_column(column, "labels")
        to_list = getattr(column, "to_pylist", None) or getattr(column, "tolist", None)
        cells = [_hashable(cell) for cell in (to_list() if to_list else column)]
        counts = Counter(cells)
        names, separator = _split_cells(counts, separator)
        spellings = _commonest_spellings(names, counts)
        _refuse_identifiers(len(spellings), sum(counts[cell] for cell in counts if names[cell]))

        topics = sorted(spellings.values(), key=lambda topic: (isinstance(topic, str), topic))
        places = {name_key(topic): place for place, topic in enumerate(topics)}
        rows = {
            cell: None if found is None else tuple(sorted({places[name_key(name)] for name in found}))
            for cell, found in names.items()
        }
        several = any(row and len(row) > 1 for row in rows.values())
        if several and rows.get("", ()) is None:
            # Joining no topics gives an empty string.
            rows[""] = ()
        return cls(topics, [rows[cell] for cell in cells], several, separator if several else None)

    def __len__(self) -> int:
        return len(self.rows)

    def tolist(self) -> list[Label]:
        """A topic, `NO_TOPIC` or None for each row; or, if `several`, a list of topics or None."""
        names = [as_meant(topic) for topic in self.topics]
        if self.several:
            return [None if row is None else [names[place] for place in row] for row in self.rows]
        return [None if row is None else names[row[0]] if row else NO_TOPIC for row in self.rows]

    def ids(self) -> NDArray[np.int64]:
        """Each row's first topic, or else `NO_TOPIC_ID` or `UNLABELLED_ID`."""
        firsts = (UNLABELLED_ID if row is None else row[0] if row else NO_TOPIC_ID for row in self.rows)
        return np.fromiter(firsts, np.int64, len(self))

    def indicators(self) -> NDArray[np.bool_]:
        """Rows × topics."""
        marks = np.zeros((len(self), len(self.topics)), np.bool_)
        lengths = [len(row or ()) for row in self.rows]
        marks[np.repeat(np.arange(len(self)), lengths), list(chain(*filter(None, self.rows)))] = True
        return marks

    def take(self, rows: Iterable[int]) -> "Labels":
        """Some of the rows, with only the topics that they have."""
        chosen = [self.rows[row] for row in rows]
        used = sorted({place for row in set(chosen) for place in row or ()})
        places = {old: new for new, old in enumerate(used)}
        return self._renumbered([self.topics[place] for place in used], places, chosen)

    def among(self, topics: Sequence[Topic], aliases: Mapping[Topic, str] | None = None) -> "Labels":
        """The same labels as places in `topics`, and then in any others that they name.

        A file spells the topic 3 as "3" or "3.0", and may use another letter case or a topic's alias.
        """
        known = {name_key(alias): topic for topic, alias in (aliases or {}).items()}
        known |= {name_key(topic): topic for topic in topics}
        exact = {str(topic): topic for topic in topics}
        matched = [exact.get(str(name), known.get(name_key(name), name)) for name in self.topics]
        widened = list(dict.fromkeys([*topics, *matched]))
        return self._renumbered(widened, dict(enumerate(map(widened.index, matched))), self.rows)

    def _renumbered(self, topics: list[Topic], places: dict[int, int], rows: list[Row]) -> "Labels":
        new_rows = {row: row and tuple(sorted({places[old] for old in row})) for row in set(rows)}
        return Labels(topics, [new_rows[row] for row in rows], self.several, self.separator)


def name_key(name: Topic) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", _trimmed(str(name))).casefold()


def is_no_topic(name: Topic) -> bool:
    return name_key(name) in _NO_TOPIC_SPELLINGS


def as_meant(topic: Topic) -> Topic:
    """A topic in the form that `Labels.of` reads back as that topic, whatever its name."""
    return Verbatim(topic) if isinstance(topic, str) else topic


def of_one_type(topics: Sequence[Topic]) -> list[Topic]:
    """Topics that fit one column of a table: strings, unless they already share a type."""
    return list(topics) if len(set(map(type, topics))) == 1 else [str(topic) for topic in topics]


def _hashable(cell: Any) -> Any:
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
    raise InputError(f"The label {name!r:.60} is not a string or a number, or a list of them.")


def _split_cells(cells: Iterable[Any], separator: str | None) -> tuple[dict[Any, Any], str | None]:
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
        trimmed = (_trimmed(name) if isinstance(name, str) else name for name in found)
        return [name for name in trimmed if name != "" and not is_no_topic(name)]

    return {cell: None if found is None else topics_in(found) for cell, found in names.items()}, separator


def _written_list(cell: str) -> tuple[Topic, ...] | str:
    """The names in a cell that holds a list as Python, JSON or NumPy print it; or else the cell."""
    if re.fullmatch(r"\[.*\]|\(.*,.*\)|\{.*\}", cell.strip(), re.DOTALL):
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            found = _hashable(ast.literal_eval(re.sub(r"(?<=['\d])\s+(?=['\d])", ", ", cell.strip())))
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


def _commonest_spellings(names: dict[Any, Any], counts: Counter[Any]) -> dict[str, Topic]:
    uses: Counter[Topic] = Counter()
    for cell, found in names.items():
        for name in found or ():
            uses[name] += counts[cell]
    spellings: dict[str, Topic] = {}
    for name, _ in uses.most_common():
        spellings.setdefault(name_key(name), name)
    return spellings


def _trimmed(name: str) -> str:
    spaced = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split())
    # One empty cell makes pandas write a column of whole numbers as 1.0, 2.0.
    return re.sub(r"^(-?\d+)\.0+$", r"\1", spaced)


def _refuse_identifiers(n_topics: int, n_rows: int) -> None:
    if n_topics > MAX_TOPICS or (n_topics > MOST_KEYWORD_ROWS and n_topics > 0.9 * n_rows):
        raise LimitError(
            f"The labels have {n_topics:,} different values in {n_rows:,} rows, so they look like IDs or "
            f"texts, not topics (the limit is {MAX_TOPICS:,}). Choose the column of topics with --label."
        )
