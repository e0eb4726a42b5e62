"""The geometry of charts over time, in percent of their width and height."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.groups import PERIODS

# A period with fewer posts has an interval that would fill the chart.
FEWEST_POSTS, STRAY_SHARE = 10, 0.03
TOPS = (0.01, 0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
MOST_TICKS, MOST_DOTS = 4, 60


class TrendChart(NamedTuple):
    """SVG paths, and the share at the top."""

    band: str
    line: str
    dots: str
    top: float


class TimeAxis:
    """Periods at their true distance from each other, so that a gap in the file shows as one."""

    def __init__(self, starts: Sequence[datetime], period: str, posts: NDArray) -> None:
        posts, (length, form) = posts[: len(starts)], PERIODS[period]
        self.first, self.last = (start.strftime(form) for start in (starts[0], starts[-1]))
        full = posts >= FEWEST_POSTS
        # A few stray posts long before or after the rest would squeeze the chart.
        hours = np.array(starts, "M8[h]").astype(np.int64)
        first, last = hours[np.searchsorted(posts.cumsum() / posts.sum(), [STRAY_SHARE, 1 - STRAY_SHARE])]
        full &= (hours >= first - (last - first) / 4) & (hours <= last + (last - first) / 4)
        if full.sum() < 2 or posts[full].sum() < posts.sum() / 2:
            full[:] = True
        self._drawn, self.left_out = np.flatnonzero(full), int((~full).sum())
        times = pl.Series(starts).gather(self._drawn)
        every = pl.datetime_range(times[0], times[-1], length, time_unit="us", eager=True)
        self._places, self._width = every.search_sorted(times).to_numpy().astype(np.int64), 100 / len(every)
        self._posts, self.most_posts = posts[self._drawn], int(posts.max())
        ticks = np.unique(np.linspace(0, len(every) - 1, MOST_TICKS).round().astype(int)).tolist()
        self.ticks = [(self._x(place), every[place].strftime(form)) for place in ticks]

    def volume(self) -> str:
        """A column for each period."""
        width = 0.8 * self._width
        return "".join(
            f"M{self._x(place) - width / 2:.2f} 100v{-height:.2f}h{width:.3f}V100z"
            for place, height in zip(self._places, 100 * self._posts / self.most_posts, strict=True)
        )

    def chart(self, share: NDArray, low: NDArray, high: NDArray) -> TrendChart:
        top = next(top for top in TOPS if top >= high[self._drawn].max())
        shares, lows, highs = (100 * (1 - values[self._drawn] / top) for values in (share, low, high))
        band = line = dots = ""
        for run in np.split(np.arange(len(self._places)), np.flatnonzero(np.diff(self._places) > 1) + 1):
            xs = self._x(self._places[run])
            # The band reaches past the ends, so that a lone period has one too.
            edges, outer = (
                np.r_[xs[0] - self._width / 4, xs, xs[-1] + self._width / 4],
                np.pad(run, 1, "edge"),
            )
            band += _path(np.r_[edges, edges[::-1]], np.r_[highs[outer], lows[outer][::-1]]) + "z"
            line += _path(xs, shares[run])
            if len(run) == 1 or len(self._places) <= MOST_DOTS:
                dots += "".join(_path([x], [y]) + "h0" for x, y in zip(xs, shares[run], strict=True))
        return TrendChart(band, line, dots, top)

    def _x(self, place: NDArray | int) -> NDArray:
        return np.round((place + 0.5) * self._width, 2)


def _path(xs: Sequence[float] | NDArray, ys: Sequence[float] | NDArray) -> str:
    return "M" + " ".join(f"{x:.2f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
