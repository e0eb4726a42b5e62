"""A model's answers for a column of texts."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.errors import InputError
from ghirbal.labels import Label, Topic
from ghirbal.messages import say
from ghirbal.notebook import MOST_ROWS, html_table

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

CERTAINTIES = ("sure", "unsure", "unknown")
SURE, UNSURE, UNKNOWN = range(3)
_CERTAINTY_NAMES = np.array(CERTAINTIES, object)
# Up to this many, a Python loop is quicker than NumPy.
FEW_ROWS = 16
_BY_ROW = ("topic_ids", "confidence", "certainty_ids", "no_topic", "sets", "next_ids", "next_probabilities")


@dataclass(eq=False)
class Prediction:
    """One answer for each text, in order: a sequence of records, and as an array the labels."""

    topics: Sequence[Topic]
    topic_ids: NDArray[np.int32]
    """Places in `topics`, or -1 for an unknown text. Of several topics, the likeliest."""
    confidence: NDArray[np.float64]
    """The probability that the label is right; 0 where there is none."""
    certainty_ids: NDArray[np.int8]
    """Places in `CERTAINTIES`."""
    no_topic: NDArray[np.bool_]
    """Which unknown texts fit no topic. The others have no word that the model knows."""
    sets: NDArray[np.bool_] | None = None
    """`chosen`, where a text can have several topics."""
    next_ids: NDArray[np.int32] | None = None
    """Texts × ranks: the likeliest topics that were not given, if they were asked for; or -1."""
    next_probabilities: NDArray[np.float64] | None = None
    index: Any = field(default=None, repr=False)
    """The index of the pandas column that the texts came in."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns = {name: np.concatenate([vars(part)[name] for part in parts]) for name in parts[0]._filled()}
        return cls(parts[0].topics, **columns)

    def take(self, rows: ArrayLike | slice) -> Self:
        columns = {name: vars(self)[name][rows] for name in self._filled()}
        return replace(self, **columns, index=None if self.index is None else self.index[rows])

    @cached_property
    def labels(self) -> list[Label]:
        """A topic or None for each text; or, where a text can have several, a list of topics."""
        if self.sets is None:
            return self._named(self.topic_ids)
        rows, ids = np.divmod(np.flatnonzero(self.sets), len(self.topics))
        return _split(self._named(ids), np.bincount(rows, minlength=len(self)).cumsum().tolist())

    @cached_property
    def certainty(self) -> list[str]:
        """`sure`, `unsure` or `unknown`."""
        return _CERTAINTY_NAMES[self.certainty_ids].tolist()

    @property
    def chosen(self) -> NDArray[np.bool_]:
        """Texts × topics: which were given."""
        return self.topic_ids[:, None] == np.arange(len(self.topics)) if self.sets is None else self.sets

    @property
    def runners_up(self) -> list[list[tuple[Topic, float]]]:
        """For each text, the next likeliest topics and their probabilities. `top=` asks for them."""
        if self.next_ids is None or self.next_probabilities is None:
            return [[] for _ in range(len(self))]
        rows = zip(self.next_ids.tolist(), self.next_probabilities.tolist(), strict=True)
        pairs = (zip(*row, strict=True) for row in rows)
        return [[(self.topics[one], chance) for one, chance in row if one >= 0] for row in pairs]

    def to_dict(self) -> dict[str, Any]:
        """The columns that `ghirbal predict` adds."""
        columns = {"predicted": self.labels, "confidence": self.confidence, "certainty": self.certainty}
        if self.next_ids is not None and self.next_probabilities is not None:
            for rank, (ids, chances) in enumerate(
                zip(self.next_ids.T, self.next_probabilities.T, strict=True), 2
            ):
                columns |= {f"predicted_{rank}": self._named(ids), f"confidence_{rank}": chances}
        return columns

    def to_pandas(self) -> "pd.DataFrame":
        """With the index of the texts' column, so that it joins the table that they came from."""
        import pandas as pd

        table = pd.DataFrame(self.to_dict(), self.index)
        # pandas would turn whole numbers beside a None into fractions.
        if not all(isinstance(topic, str) for topic in self.topics):
            for name, column in self.to_dict().items():
                table[name] = pd.Series(column, table.index, object) if "predicted" in name else table[name]
        return table

    def to_polars(self) -> "pl.DataFrame":
        from ghirbal.model.answer_columns import answer_columns

        return answer_columns(self)

    def __len__(self) -> int:
        return len(self.topic_ids)

    def __iter__(self) -> Iterator[Any]:
        return self._records(self._has_own_index)

    def __getitem__(self, rows: int | slice) -> Any:
        if isinstance(rows, slice):
            return self.take(rows)
        if not isinstance(rows, int | np.integer):
            raise InputError(say("model.no_such_item", item=f"{rows!r:.40}"))
        return next(self.take([rows])._records(self._has_own_index))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray:
        """So a prediction that is assigned to a table's column gives each row its label."""
        return np.fromiter(self.labels, object, len(self)).astype(dtype or object, copy=False)

    def __repr__(self) -> str:
        counts = np.bincount(self.certainty_ids, minlength=len(CERTAINTIES))
        parts = ", ".join(f"{count:,} {name}" for count, name in zip(counts, CERTAINTIES, strict=True))
        refused = f" ({count:,} of no topic)" if (count := self.no_topic.sum()) else ""
        return f"<Prediction: {parts}{refused}>"

    def _repr_html_(self) -> str:
        columns = self.take(slice(MOST_ROWS + 1)).to_dict()
        return html_table(repr(self).strip("<>"), list(columns), zip(*columns.values(), strict=True))

    @cached_property
    def _has_own_index(self) -> bool:
        return self.index is not None and list(self.index) != list(range(len(self)))

    def _records(self, named: bool) -> Iterator[Any]:
        """Dicts; or named pandas rows, from which `pd.DataFrame(prediction)` takes its index."""
        columns = self.to_dict()
        rows = zip(*columns.values(), strict=True)
        if not named:
            return (dict(zip(columns, row, strict=True)) for row in rows)
        import pandas as pd

        keys = pd.Index(list(columns))
        return (pd.Series(row, keys, object, name) for name, row in zip(self.index, rows, strict=True))

    def _named(self, ids: NDArray) -> list[Any]:
        if len(ids) <= FEW_ROWS:
            return [self.topics[one] if one >= 0 else None for one in ids.tolist()]
        return np.array([*self.topics, None], object)[ids].tolist()

    def _filled(self) -> list[str]:
        return [name for name in _BY_ROW if vars(self)[name] is not None]


# pandas and Polars build tables only from sequences. Inheriting would clash with the field `index`.
Sequence.register(Prediction)


def _split(names: list[Any], ends: list[int]) -> list[Any]:
    """The collector is paused: its search for cycles among so many new lists would take most of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return [names[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    finally:
        if collecting:
            gc.enable()
