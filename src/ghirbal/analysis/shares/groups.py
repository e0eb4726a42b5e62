"""Number the groups of a stream: its periods of time, or the values of a column."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.errors import InputError, LimitError
from ghirbal.files import as_text
from ghirbal.files.dates import DateReader
from ghirbal.files.notes import Note

MAX_GROUPS = 20_000
WHOLE = "all"
"""The name of the one group of a file that is not split."""
ANY_PERIOD = "time"
# Each period's length for Polars, and how it is named. A week is named by its Monday.
PERIODS = {
    "hour": ("1h", "%Y-%m-%d %H:00"),
    "day": ("1d", "%Y-%m-%d"),
    "week": ("1w", "%Y-%m-%d"),
    "month": ("1mo", "%Y-%m"),
    "year": ("1y", "%Y"),
}
# The period that is chosen is the shortest with so few groups, and so many posts in the usual one.
MOST_PERIODS, FEWEST_POSTS = 100, 40


class Named(NamedTuple):
    """The final groups, in order. Posts with no date or value are the last, named None."""

    places: NDArray[np.int64]
    """Where each of the groups counted so far belongs."""
    names: list[Any]
    period: str | None = None
    starts: tuple[datetime, ...] = ()
    notes: tuple[Note, ...] = ()


class Groups:
    """Groups by the values of a column. With no column, all posts are one group."""

    def __init__(self) -> None:
        self._keys = pl.DataFrame()

    def __len__(self) -> int:
        return len(self._keys)

    def number(self, column: pl.Series | None, n_rows: int) -> NDArray[np.int64]:
        """Each row's group, in order of first appearance."""
        if column is None:
            self._keys = pl.DataFrame({"value": [WHOLE]})
            return np.zeros(n_rows, np.int64)
        values = column if column.dtype.is_integer() else as_text(column).str.strip_chars().replace("", None)
        numbers = self._number(values.to_frame("value"))
        if len(self) > MAX_GROUPS:
            raise LimitError(
                f"The posts fall in more than {MAX_GROUPS:,} groups, the limit. "
                "Group by a column with fewer values."
            )
        return numbers

    def coarsen(self) -> NDArray[np.int64] | None:
        """Each group's new number, if some had to be merged to stay few."""
        return None

    def finish(self, posts: NDArray[np.int64]) -> Named:
        values = self._keys["value"]
        numbers = values.cast(pl.Float64, strict=False)
        order = pl.DataFrame({"number": numbers, "value": values}).sort(pl.all(), nulls_last=True)["value"]
        return Named(_places(values, order), order.to_list())

    def _number(self, keys: pl.DataFrame) -> NDArray[np.int64]:
        known = [self._keys] if len(self) else []
        self._keys = pl.concat([*known, keys.unique(maintain_order=True)]).unique(maintain_order=True)
        numbered = self._keys.with_row_index()
        joined = keys.join(numbered, keys.columns, "left", nulls_equal=True, maintain_order="left")
        return joined["index"].to_numpy().astype(np.int64)


class Periods(Groups):
    """Groups by time. Whether 03/04 is in March is known only at the end, so both readings are kept."""

    def __init__(self, period: str) -> None:
        super().__init__()
        if period not in (*PERIODS, ANY_PERIOD):
            raise InputError(
                f'Cannot group by "{period}". Give {", ".join(PERIODS)} or {ANY_PERIOD}, or a column.'
            )
        self._asked, self._period = period, "hour" if period == ANY_PERIOD else period
        self._reader = DateReader()

    def number(self, column: pl.Series | None, n_rows: int) -> NDArray[np.int64]:
        assert column is not None
        numbers = self._number(self._floored(self._reader.read(column)))
        if len(self) > MAX_GROUPS and self._asked != ANY_PERIOD:
            raise LimitError(
                f"The posts fall in more than {MAX_GROUPS:,} {self._period}s, the limit. "
                "Choose a longer period."
            )
        return numbers

    def coarsen(self) -> NDArray[np.int64] | None:
        if (self._asked, self._period) != (ANY_PERIOD, "hour") or len(self) < 10 * MOST_PERIODS:
            return None
        hours, self._keys, self._period = self._keys, pl.DataFrame(), "day"
        return self._number(self._floored(hours))

    def finish(self, posts: NDArray[np.int64]) -> Named:
        times = self._keys[self._reader.order]
        notes = tuple(self._reader.notes())
        if times.count() == 0:
            raise InputError(" ".join(["No post has a date that can be read.", *map(str, notes)]))
        period = self._choose(times, posts) if self._asked == ANY_PERIOD else self._period
        length, form = PERIODS[period]
        floors = times.dt.truncate(length)
        order = floors.unique().sort(nulls_last=True)
        names, starts = order.dt.to_string(form).to_list(), tuple(order.drop_nulls())
        return Named(_places(floors, order), names, period, starts, notes)

    def _floored(self, readings: pl.DataFrame) -> pl.DataFrame:
        return readings.select(pl.all().dt.truncate(PERIODS[self._period][0]))

    def _choose(self, times: pl.Series, posts: NDArray[np.int64]) -> str:
        dated = pl.DataFrame({"time": times, "posts": posts}).drop_nulls()
        periods = list(PERIODS)[bool((times == times.dt.truncate("1d")).all()) :]
        chosen = periods[0]
        for period in periods:
            sizes = dated.group_by(pl.col("time").dt.truncate(PERIODS[period][0])).sum()["posts"].to_numpy()
            if len(sizes) < 2:
                break
            chosen = period
            if len(sizes) <= MOST_PERIODS and np.median(sizes) >= FEWEST_POSTS:
                break
        return chosen


def _places(values: pl.Series, order: pl.Series) -> NDArray[np.int64]:
    places = {value: place for place, value in enumerate(order)}
    return np.array([places[value] for value in values], np.int64)
