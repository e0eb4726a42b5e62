"""The geometry of the charts that are more than a bar."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.scores import Scores


class HeatCell(NamedTuple):
    label: int
    answer: int
    rows: int
    share: float
    """Of the label's rows."""


def heat_cells(scores: Scores) -> list[HeatCell]:
    """Only cells that hold rows, so that many topics make no huge page."""
    return [
        HeatCell(label, answer, count, count / total)
        for label, (counts, total) in enumerate((row, sum(row)) for row in scores.confusion)
        for answer, count in enumerate(counts)
        if count
    ]


@dataclass(frozen=True)
class CoverageChart:
    """Axes of share answered and of precision, in the units of the SVG's view box."""

    lowest: float
    left: int = 60
    right: int = 776
    top: int = 16
    bottom: int = 276

    def x(self, share: float) -> float:
        return round(self.left + share * (self.right - self.left), 1)

    def y(self, precision: float) -> float:
        return round(self.top + (1 - precision) / (1 - self.lowest) * (self.bottom - self.top), 1)

    @property
    def precision_ticks(self) -> list[float]:
        step = 10 if self.lowest < 0.7 else 5
        return [tick / 100 for tick in range(round(self.lowest * 100), 101, step)]


def coverage_chart(result: Evaluation) -> CoverageChart:
    """The precision axis starts at the round figure just under everything drawn."""
    marked = (result.certainty.promised_precision, result.certainty.sure_precision)
    drawn = [point.precision for point in result.coverage] + [value for value in marked if value is not None]
    return CoverageChart(lowest=max(0, math.floor((min(drawn, default=0) - 0.01) * 10) / 10))
