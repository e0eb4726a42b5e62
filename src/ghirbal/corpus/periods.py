"""Cut the time that some posts span into periods that they can bear, and name those periods."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.messages import Message, say

Period = Literal["hour", "day", "week", "month", "year"]
ANY_PERIOD = "time"
"""What a user asks for to have the period chosen."""


class Unit(NamedTuple):
    every: str
    """As Polars writes the length."""
    longest: timedelta
    key: str
    """How a table of results names one. A week is named by its Monday."""


PERIODS: dict[Period, Unit] = {
    "hour": Unit("1h", timedelta(hours=1), "%Y-%m-%d %H:00"),
    "day": Unit("1d", timedelta(days=1), "%Y-%m-%d"),
    "week": Unit("1w", timedelta(weeks=1), "%Y-%m-%d"),
    "month": Unit("1mo", timedelta(days=31), "%Y-%m"),
    "year": Unit("1y", timedelta(days=366), "%Y"),
}
# As many as a chart can show on a phone.
MOST_PERIODS = 130
# With fewer, a share's 90% margin passes 15 points.
FEWEST_POSTS = 30
# Where this many posts are expected, none comes once in 20,000 times.
MISSED_POSTS = 10
# The share of the posts at each end of time that may be strays.
TAIL = 0.02


@dataclass(frozen=True, eq=False)
class Calendar:
    """Consecutive periods, empty ones too. Period `i` runs from `edges[i]` up to `edges[i + 1]`.

    >>> times = pl.datetime_range(datetime(2021, 3, 10), datetime(2021, 4, 2), "3h", eager=True)
    >>> calendar = Calendar.of(times)
    >>> calendar.period, calendar.posts.tolist(), calendar.label(0), calendar.label(2, 3)
    ('week', [40, 56, 56, 33], '10 to 14 Mar 2021', '22 Mar to 2 Apr 2021')
    """

    period: Period
    edges: pl.Series
    posts: NDArray[np.int64]
    """How many each period has."""
    first: datetime
    last: datetime
    """With `first`, the time that is covered, which the periods at the ends may overhang."""
    outside: int
    """Dated posts in no period: strays, and those outside the limits that were asked for."""

    @classmethod
    def of(
        cls,
        times: pl.Series,
        period: Period | None = None,
        posts: NDArray | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        most: int | None = None,
    ) -> "Calendar":
        """From times with no zone, of which one at least is not null. Each may stand for several `posts`.

        With no `period`, one is chosen. Of more than `most` periods, the latest are kept.
        """
        dated = pl.DataFrame({"time": times.cast(pl.Datetime("ms"))})
        dated = dated.with_columns(posts=1 if posts is None else posts).drop_nulls().sort("time")
        first, last = _without_strays(dated)
        first, last = since or min(first, until or first), until or max(last, since or last)
        last = max(first, last)
        period = period or _bearable(dated.filter(pl.col("time").is_between(first, last)), last - first)
        if most is not None:
            first = last - min(last - first, PERIODS[period].longest * (most - 2))
        edges, counts = _count(dated, period, first, last)
        return cls(period, edges, counts, first, last, int(dated["posts"].sum() - counts.sum()))

    def __len__(self) -> int:
        return len(self.posts)

    def places(self, times: pl.Series) -> NDArray[np.int64]:
        """Each time's period, or -1 if it is null or in none."""
        # NumPy sorts a missing time after every other.
        places = np.searchsorted(self.edges.to_numpy(), times.to_numpy(), side="right") - 1
        return np.where(places < len(self), places, -1)

    def keys(self) -> list[str]:
        """Each period's name in a table of results, such as 2025-07."""
        return self.edges[:-1].dt.to_string(PERIODS[self.period].key).to_list()

    def gaps(self) -> list[tuple[int, int]]:
        """The first and last period of each run with no posts."""
        turns = np.flatnonzero(np.diff(np.r_[False, self.posts == 0, False]))
        return [(start, end - 1) for start, end in turns.reshape(-1, 2).tolist()]

    def notes(self) -> list[Message]:
        """The strays, and the gaps that are too long to be chance, going by the usual or the next periods."""
        beside, usual = np.pad(self.posts, 1), np.median(self.posts)
        gaps = [
            self.label(first, last)
            for first, last in self.gaps()
            if max(usual, min(beside[first], beside[last + 2])) * (last - first + 1) >= MISSED_POSTS
        ]
        notes = [say("periods.gaps", periods=gaps)] * bool(gaps)
        return notes + [say("periods.strays", count=self.outside)] * bool(self.outside)

    def label(self, first: int, last: int | None = None) -> Message:
        """A period, or a run of them, for a reader. A week is its days, within the time that is covered."""
        start, end = self.edges.gather([int(first), int(first if last is None else last) + 1])
        return span_label(
            max(start, self.first), min(end - timedelta(milliseconds=1), self.last), self.period
        )


def span_label(first: datetime, last: datetime, period: Period = "day") -> Message:
    """The hours, days, months or years from one time to another. What both ends share is said once.

    >>> span_label(datetime(2015, 7, 21, 3, 9), datetime(2015, 7, 21, 5), "hour")
    '21 Jul 2015, 03:00 to 05:59'
    >>> span_label(datetime(2020, 12, 1), datetime(2021, 2, 1), "month")
    'Dec 2020 to Feb 2021'
    """
    if period == "hour":
        end = last.replace(minute=59)
        closes = f"{end:%H:%M}" if first.date() == last.date() else time_label(end, period)
        return say("periods.range", first=time_label(first.replace(minute=0), period), last=closes)
    opening, closing = _date_parts(first, period), _date_parts(last, period)
    if opening == closing:
        return _joined(closing)
    while opening[-1] == closing[len(opening) - 1]:
        opening.pop()
    return say("periods.range", first=_joined(opening), last=_joined(closing))


def time_label(time: datetime, period: Period = "day") -> Message:
    """One time, as finely as suits periods of this length."""
    date = _joined(_date_parts(time, period))
    return say("periods.at", day=date, clock=f"{time:%H:%M}") if period == "hour" else date


def _date_parts(time: datetime, period: Period) -> list[str]:
    parts = [str(time.day), say(f"periods.month_{time.month}"), str(time.year)]
    return parts[{"year": 2, "month": 1}.get(period, 0) :]


def _joined(parts: list[str]) -> Message:
    return say(f"periods.date_of_{len(parts)}", **dict(zip("abc", parts, strict=False)))


def _middle(dated: pl.DataFrame) -> tuple[datetime, datetime]:
    """The time that the posts span without their tails."""
    passed = dated["posts"].cum_sum().to_numpy()
    tail = int(TAIL * passed[-1])
    low, high = dated["time"].gather(np.searchsorted(passed, [tail + 1, passed[-1] - tail]))
    return low, high


def _without_strays(dated: pl.DataFrame) -> tuple[datetime, datetime]:
    """A stray is further from the middle of the posts than that middle is long."""
    low, high = _middle(dated)
    usual = dated["time"].filter(dated["time"].is_between(low - (high - low), high + (high - low)))
    return usual[0], usual[-1]


def _bearable(dated: pl.DataFrame, span: timedelta) -> Period:
    """The shortest period of which a chart holds all, and the usual one has enough posts.

    Empty periods count, so that posts collected in batches are not cut at the times of collection.
    Failing that, it is the longest that still cuts the span.
    """
    has_clock = (dated["time"] != dated["time"].dt.truncate("1d")).any()
    shortest, *longer = list(PERIODS)[0 if has_clock else 1 :]
    periods = [shortest, *(period for period in longer if PERIODS[period].longest < span)]
    for period in periods if len(dated) else ():
        fits = span < PERIODS[period].longest * MOST_PERIODS
        if fits and np.median(_count(dated, period, *_middle(dated))[1]) >= FEWEST_POSTS:
            return period
    return periods[-1]


def _count(
    dated: pl.DataFrame, period: Period, first: datetime, last: datetime
) -> tuple[pl.Series, NDArray[np.int64]]:
    """The edges of the periods that cover a span, and the posts in each."""
    every = PERIODS[period].every
    ends = pl.Series([first, last], dtype=pl.Datetime("ms")).dt.truncate(every)
    edges = pl.datetime_range(ends[0], ends.dt.offset_by(every)[1], every, time_unit="ms", eager=True)
    passed = np.r_[0, dated["posts"].cum_sum().to_numpy()]
    return edges, np.diff(passed[dated["time"].search_sorted(edges, "left").to_numpy()]).astype(np.int64)
