"""The periods of the page's chart."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.corpus.periods import PERIODS, Calendar, Period

# A bar is then half a pixel wide.
MOST_BARS = 2_000


class Axis(NamedTuple):
    calendar: Calendar
    places: NDArray[np.int64]
    """Each post's period, or -1."""
    steps: list[Period]
    """Those by which a chart can hold all of this time."""


def time_axis(
    dates: pl.Series | None, step: Period | None, since: Any, until: Any, strays: bool
) -> Axis | None:
    """A step that is too fine gives way, so that no part of the time is left out."""
    if dates is None:
        return None
    if strays:
        since, until = since or dates.min(), until or dates.max()
    calendar = Calendar.of(dates, since=since, until=until)
    span = calendar.last - calendar.first
    steps = [period for period, unit in PERIODS.items() if span < unit.longest * MOST_BARS]
    if step in steps:
        calendar = Calendar.of(dates, step, since=since, until=until)
    return Axis(calendar, calendar.places(dates), steps)


def described(calendar: Calendar) -> dict[str, Any]:
    """`first` and `last` bound the time that is covered, which the periods at the ends may overhang."""
    return {
        "step": calendar.period,
        "edges": [edge.isoformat() for edge in calendar.edges],
        "first": calendar.first.isoformat(),
        "last": calendar.last.isoformat(),
    }
