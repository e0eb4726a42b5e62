"""Number the groups of a stream: its periods of time, the values of a column, or each pair of the two."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.corpus.periods import ANY_PERIOD, MOST_PERIODS, PERIODS, Calendar, Period
from ghirbal.errors import InputError, LimitError
from ghirbal.files import as_text
from ghirbal.files.dates import DateReader
from ghirbal.messages import Message, say

MAX_GROUPS = 20_000
WHOLE = "all"
"""The name of the one group of a file that is not split."""
# Until a period is chosen, posts are counted in one that longer ones are made of.
_LONGER: dict[Period, Period] = {"hour": "day", "day": "month", "month": "year"}


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups in order. Posts that lack a date or a value are the last, named None."""

    names: list[Any]
    values: list[Any] | None
    """Each group's value in the column, if there is one."""
    calendar: Calendar | None
    starts: list[datetime | None]
    """When each group's period starts, if there are dates."""
    places: NDArray[np.int64]
    """Each group's period in the calendar, or -1."""
    notes: list[Message]

    def label(self, groups: NDArray[np.int64], with_value: bool = False) -> str:
        """For a reader: a run of periods, a column's value, or all the values but one."""
        first = groups[0]
        if self.names[first] is None:
            return say("shares.undated" if self.values is None else "shares.no_value")
        if self.calendar is None or self.places[first] < 0:
            return say("shares.rest") if len(groups) > 1 else str(self.names[first])
        span = self.calendar.label(*self.places[groups[[0, -1]]])
        if with_value and self.values:
            return say("shares.within", value=str(self.values[first]), what=span)
        return span

    def fields(self) -> list[dict[str, Any]]:
        """What names each group in a table of results."""
        if self.calendar is None or self.values is None:
            return [{"group": name} for name in self.names]
        key = PERIODS[self.calendar.period].key
        return [
            {"group": name, "value": value, "period": start and start.strftime(key)}
            for name, value, start in zip(self.names, self.values, self.starts, strict=True)
        ]

    def series(self) -> dict[Any, NDArray[np.int64]]:
        """The groups that are followed over time, for each value of the column, or else for None."""
        followed: dict[Any, list[int]] = {}
        for group in np.flatnonzero(self.places >= 0).tolist():
            followed.setdefault(self.values and self.values[group], []).append(group)
        return {value: np.array(groups) for value, groups in followed.items()}


class Grouper:
    """Whether 03/04 is in March is known only at the end, so both readings of a date are kept until then."""

    def __init__(self, period: str | None) -> None:
        if period not in (None, *PERIODS, ANY_PERIOD):
            raise InputError(say("shares.no_such_period", period=period, periods=[*PERIODS, ANY_PERIOD]))
        self._chooses = period == ANY_PERIOD
        self._period: Period = period if period in PERIODS else "hour"
        self._keys, self._hours, self.dates = pl.DataFrame(), pl.DataFrame(), DateReader()

    def number(self, times: pl.DataFrame | None, values: pl.Series | None, n_rows: int) -> NDArray[np.int32]:
        """Each row's group, in order of first appearance. `times` are what `dates` read."""
        keys = pl.DataFrame({"all": np.zeros(n_rows, np.bool_)})
        if values is not None:
            names = (
                values if values.dtype.is_integer() else as_text(values).str.strip_chars().replace("", None)
            )
            keys = keys.with_columns(value=names)
        if times is not None:
            keys, hours = keys.hstack(times), _floored(times, "hour").group_by(times.columns).len("posts")
            self._hours = pl.concat([self._hours, hours]).group_by(times.columns).sum()
        return self._number(keys)

    def coarsen(self) -> NDArray[np.int32] | None:
        """Each group's new number, if some had to be merged to stay few."""
        too_many = len(self._keys) > MAX_GROUPS
        many_hours = self._period == "hour" and len(self._hours) > 10 * MOST_PERIODS
        if self._chooses and self._period in _LONGER and (too_many or many_hours):
            keys, self._keys, self._period = self._keys, pl.DataFrame(), _LONGER[self._period]
            return self._number(keys)
        if too_many:
            raise LimitError(say("shares.too_many_groups", limit=MAX_GROUPS))
        return None

    def finish(self) -> tuple[Grouping, NDArray[np.int32]]:
        """The final groups, and where each of those numbered so far belongs among them."""
        calendar = self._calendar() if len(self._hours) else None
        keys = self._keys.select(
            "all", pl.col("^value$"), *[pl.col(self.dates.order).alias("start")] * bool(calendar)
        )
        keys = keys if calendar is None else _floored(keys, calendar.period)
        keys = keys.select(pl.when(pl.all_horizontal(pl.all().is_not_null())).then(pl.all()).name.keep())
        by_number = [pl.col("value").cast(pl.Float64, strict=False)] * ("value" in keys)
        order = keys.unique().sort(*by_number, pl.all(), nulls_last=True)
        values = order["value"].to_list() if "value" in order else None
        if calendar is None:
            return Grouping(values or [WHOLE], values, None, [], np.full(len(order), -1), []), _places(
                keys, order
            )
        names = order["start"].dt.to_string(PERIODS[calendar.period].key)
        names = names if values is None else order["value"].cast(pl.String) + ", " + names
        starts, notes = order["start"], [*self.dates.notes(), *calendar.notes()]
        grouping = Grouping(
            names.to_list(), values, calendar, starts.to_list(), calendar.places(starts), notes
        )
        return grouping, _places(keys, order)

    def _number(self, keys: pl.DataFrame) -> NDArray[np.int32]:
        keys = _floored(keys, self._period)
        self._keys = pl.concat([self._keys, keys.unique(maintain_order=True)]).unique(maintain_order=True)
        return _places(keys, self._keys)

    def _calendar(self) -> Calendar:
        times, posts = self._hours[self.dates.order], self._hours["posts"].to_numpy()
        if times.count() == 0:
            raise InputError(say("shares.no_readable_date", notes=self.dates.notes()))
        period = Calendar.of(times, posts=posts).period if self._chooses else self._period
        return Calendar.of(times, max(period, self._period, key=list(PERIODS).index), posts)


def _floored(frame: pl.DataFrame, period: Period) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.Datetime).dt.truncate(PERIODS[period].every))


def _places(keys: pl.DataFrame, among: pl.DataFrame) -> NDArray[np.int32]:
    joined = keys.join(among.with_row_index(), keys.columns, "left", nulls_equal=True, maintain_order="left")
    return joined["index"].to_numpy().astype(np.int32)
