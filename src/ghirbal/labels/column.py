"""A column of labels, as places in its topics."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.buffers import as_list, require_column
from ghirbal.errors import LimitError
from ghirbal.labels.cells import hashable, split_cells
from ghirbal.labels.indicators import read_indicators
from ghirbal.labels.names import NO_TOPIC, Topic, as_meant, name_key
from ghirbal.limits import MAX_TOPICS
from ghirbal.messages import say

Label = Topic | list[Topic] | None
Row = tuple[int, ...] | None

NO_TOPIC_ID, UNLABELLED_ID = -1, -2
# Up to this many topics may each have one row: that is a file of keywords.
MOST_KEYWORD_ROWS = 200
# Joining no topics gives an empty cell. More of them than this share are rows that nobody has labelled yet.
MOST_EMPTY_SHARE = 0.1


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
        if indicators := read_indicators(column):
            column = indicators.as_lists()
        require_column(column, "labels")
        cells = [hashable(cell) for cell in as_list(column)]
        counts = Counter(cells)
        names, separator = split_cells(counts, separator)
        spellings = _commonest_spellings(names, counts)
        _refuse_identifiers(len(spellings), sum(counts[cell] for cell in counts if names[cell]))

        topics = sorted(spellings.values(), key=lambda topic: (isinstance(topic, str), topic))
        places = {name_key(topic): place for place, topic in enumerate(topics)}
        rows = {
            cell: None if found is None else tuple(sorted({places[name_key(name)] for name in found}))
            for cell, found in names.items()
        }
        several = any(row and len(row) > 1 for row in rows.values())
        if several and counts[""] <= max(MOST_EMPTY_SHARE * len(cells), 1):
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


def _commonest_spellings(names: dict[Any, Any], counts: Counter[Any]) -> dict[str, Topic]:
    uses: Counter[Topic] = Counter()
    for cell, found in names.items():
        for name in found or ():
            uses[name] += counts[cell]
    spellings: dict[str, Topic] = {}
    for name, _ in uses.most_common():
        spellings.setdefault(name_key(name), name)
    return spellings


def _refuse_identifiers(n_topics: int, n_rows: int) -> None:
    if n_topics > MAX_TOPICS or (n_topics > MOST_KEYWORD_ROWS and n_topics > 0.9 * n_rows):
        raise LimitError(say("labels.identifiers", topics=n_topics, rows=n_rows, limit=MAX_TOPICS))
