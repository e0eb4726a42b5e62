"""Find when each post was written, and count posts over time."""

import re
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

_DATE_HEADING = re.compile("date|time|created|published|posted|تاريخ|وقت", re.IGNORECASE)
_NOT_THE_POSTS_DATE = re.compile("user|author|account|updated", re.IGNORECASE)
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y")
_TIMES = ("%H:%M:%S%.f", "%H:%M:%S%.f%#z", "%H:%M:%S%.f UTC", "%H:%M", "%I:%M:%S %p", "%I:%M %p")
_FORMATS = (
    *_DAYS,
    *(f"{day} {time}" for day in _DAYS for time in _TIMES),
    *(f"%Y-%m-%dT{time}" for time in _TIMES),
    "%a %b %d %H:%M:%S %z %Y",  # X
    "%a, %d %b %Y %H:%M:%S %z",  # RSS
    "%s",
)
_PLAUSIBLE = (datetime(1980, 1, 1), datetime(2100, 1, 1))
_SAMPLE = 500
_STEPS = {
    "hour": ("1h", timedelta(hours=1)),
    "day": ("1d", timedelta(days=1)),
    "week": ("1w", timedelta(weeks=1)),
    "month": ("1mo", timedelta(days=31)),
    "year": ("1y", timedelta(days=366)),
}
_MOST_BARS = 100


def find_dates(frame: pl.DataFrame) -> pl.Series | None:
    """The first column that is mostly dates. Times with a zone become UTC; others stay as written."""
    for column in sorted(frame, key=lambda column: bool(_NOT_THE_POSTS_DATE.search(column.name))):
        if isinstance(column.dtype, pl.Date | pl.Datetime):
            dates = _plausible(column)
        elif _DATE_HEADING.search(column.name) and (column.dtype == pl.String or column.dtype.is_integer()):
            dates = _parse(column.cast(pl.String).str.strip_chars())
        else:
            continue
        if dates.count() > len(dates) / 2:
            return dates
    return None


class Periods:
    """The span of some dates, cut into hours, days, weeks, months or years."""

    def __init__(self, dates: pl.Series) -> None:
        first, last = _ends(dates)
        steps = [step for step, (_, length) in _STEPS.items() if last - first < length * _MOST_BARS]
        if (dates == dates.dt.truncate("1d")).all():
            steps = [step for step in steps if step != "hour"]
        self.step = steps[0] if steps else "year"
        every = _STEPS[self.step][0]
        floors = dates.dt.truncate(every)
        self.starts = pl.datetime_range(*_ends(floors), every, time_unit="ms", eager=True)
        places = self.starts.search_sorted(floors).to_numpy().astype(np.int64)
        self.of_post = np.where(dates.is_null().to_numpy(), -1, places)

    def volume(self, rows: NDArray[np.int64], topic_ids: NDArray[np.int32], n_topics: int) -> dict[str, Any]:
        """The number of these posts by period and topic. The last topic stands for none."""
        rows = rows[self.of_post[rows] >= 0]
        cells = self.of_post[rows] * (n_topics + 1) + topic_ids[rows] % (n_topics + 1)
        counts = np.bincount(cells, minlength=len(self.starts) * (n_topics + 1)).reshape(-1, n_topics + 1)
        starts = [start.isoformat() for start in self.starts]
        return {"step": self.step, "starts": starts, "counts": counts.tolist()}


def _parse(strings: pl.Series) -> pl.Series:
    # Unix time in milliseconds becomes seconds.
    strings = strings.str.replace(r"^(\d{10})\d{3}$", "$1")
    sample = strings.gather_every(len(strings) // _SAMPLE + 1)

    def misfit(format: str) -> tuple[int, timedelta]:
        # 03/04 and 04/04 are a day or a month apart. Posts crowd together, so the shorter span wins.
        dates = _read(sample, format)
        first, last = _ends(dates)
        return dates.null_count(), last - first if dates.count() else timedelta()

    return _read(strings, min(_FORMATS, key=misfit))


def _read(strings: pl.Series, format: str) -> pl.Series:
    return _plausible(strings.str.to_datetime(format, time_unit="ms", strict=False))


def _plausible(column: pl.Series) -> pl.Series:
    # A cast keeps the instant and drops the zone, which leaves UTC.
    dates = column.cast(pl.Datetime("ms"), strict=False)
    return dates.set(~dates.is_between(*_PLAUSIBLE).fill_null(True), None)


def _ends(dates: pl.Series) -> tuple[Any, Any]:
    return dates.min(), dates.max()
