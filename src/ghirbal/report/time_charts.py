"""The geometry of charts over time, in percent of their width and height."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ghirbal.corpus.periods import Calendar, time_label
from ghirbal.messages import Message

TOPS = (0.01, 0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)


class ColumnChart(NamedTuple):
    path: str
    top: int


class ShareChart(NamedTuple):
    """SVG paths, and the share at the top."""

    band: str
    line: str
    top: float


class TimeAxis:
    """Every period of a calendar has the same width, so that a gap in the file shows as one."""

    def __init__(self, calendar: Calendar) -> None:
        self.calendar, self._width = calendar, 100 / len(calendar)

    @property
    def ticks(self) -> list[Message]:
        """The start, the end, and in a longer calendar the middle."""
        calendar = self.calendar
        middle = [calendar.edges[len(calendar) // 2]] * (len(calendar) > 4)
        return [time_label(time, calendar.period) for time in (calendar.first, *middle, calendar.last)]

    def columns(self, counts: ArrayLike) -> ColumnChart:
        """A column for each period."""
        heights = np.asarray(counts)
        top, width = max(int(heights.max()), 1), 0.8 * self._width
        path = "".join(
            f"M{(place + 0.1) * self._width:.3f} 100v{-100 * heights[place] / top:.1f}h{width:.3f}V100z"
            for place in np.flatnonzero(heights)
        )
        return ColumnChart(path, top)

    def steps(self, stretches: NDArray, share: NDArray, low: NDArray, high: NDArray) -> ShareChart:
        """A level and its interval for each stretch, which is a row of its first and last period."""
        top = next(top for top in TOPS if top >= high.max())
        xs = (stretches + np.array([0, 1])) * self._width
        shares, lows, highs = (100 * (1 - values / top) for values in (share, low, high))
        band = line = ""
        for run in np.split(np.arange(len(xs)), np.flatnonzero(stretches[1:, 0] > stretches[:-1, 1] + 1) + 1):
            along, twice = xs[run].ravel(), run.repeat(2)
            band += _path(np.r_[along, along[::-1]], np.r_[highs[twice], lows[twice][::-1]]) + "z"
            line += _path(along, shares[twice])
        return ShareChart(band, line, top)


def _path(xs: NDArray, ys: NDArray) -> str:
    return "M" + " ".join(f"{x:.2f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
