"""Cut a range of time into the periods of a chart."""

from datetime import datetime, timedelta
from typing import Any, Literal

import numpy as np
import polars as pl

Step = Literal["hour", "day", "week", "month", "year"]
_STEPS: dict[Step, tuple[str, timedelta]] = {
    "hour": ("1h", timedelta(hours=1)),
    "day": ("1d", timedelta(days=1)),
    "week": ("1w", timedelta(weeks=1)),
    "month": ("1mo", timedelta(days=31)),
    "year": ("1y", timedelta(days=366)),
}
USUAL_PERIODS, MOST_PERIODS = 130, 400
# Dates outside the middle of the file by more than its own length are strays, and set no scale.
_STRAY_SHARE = 0.02


class Periods:
    """Period `i` runs from `edges[i]` to `edges[i + 1]`. `of_post` is -1 for a post in none.

    With no `step`, one is chosen to suit the range. Of too many periods, the latest are kept.
    """

    def __init__(self, dates: pl.Series, step: Step | None, since: datetime | None, until: datetime | None):
        first, last = _usual_span(dates)
        first, last = since or min(first, until or first), until or max(last, since or last)
        last = max(first, last)
        self.step = step or _suitable_step(dates, last - first)
        every, length = _STEPS[self.step]
        first = max(first, last - min(last - first, length * (MOST_PERIODS - 1)))
        ends = pl.Series([first, last], dtype=dates.dtype).dt.truncate(every)
        starts = pl.datetime_range(ends[0], ends[1], every, time_unit="ms", eager=True)
        self.edges = pl.concat([starts, starts.tail(1).dt.offset_by(every)])
        places = np.searchsorted(self.edges.to_numpy(), dates.to_numpy(), side="right") - 1
        # NumPy sorts a missing date after every other.
        self.of_post = np.where(places < len(self), places, -1)

    def __len__(self) -> int:
        return len(self.edges) - 1


def _usual_span(dates: pl.Series) -> tuple[Any, Any]:
    low: Any = dates.quantile(_STRAY_SHARE, "higher")
    high: Any = dates.quantile(1 - _STRAY_SHARE, "lower")
    low, high = min(low, high), max(low, high)
    reach = max(high - low, timedelta(days=31))
    usual = dates.filter(dates.is_between(low - reach, high + reach))
    return usual.min(), usual.max()


def _suitable_step(dates: pl.Series, span: timedelta) -> Step:
    for step, (_, length) in _STEPS.items():
        if span < length * USUAL_PERIODS and (step != "hour" or (dates != dates.dt.truncate("1d")).any()):
            return step
    return "year"
