"""The changes that are worth telling, with their levels and what is behind them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from ghirbal.analysis.shares.changes import (
    FALSE_ALARMS,
    LEAST_POINTS,
    LEAST_RATIO,
    Contrast,
    steps_in_time,
    unlike_the_rest,
)
from ghirbal.analysis.shares.counter import Counted
from ghirbal.analysis.shares.estimate import Estimate, Z
from ghirbal.analysis.shares.estimator import ShareEstimator
from ghirbal.analysis.shares.jumps import Jump
from ghirbal.analysis.shares.reading import Cause, KeptReader
from ghirbal.corpus.descriptions import Description
from ghirbal.labels import Topic


class Level(NamedTuple):
    """A topic's share of the groups from `first` to `last`. Both are None for "all the other groups"."""

    first: Any
    last: Any
    share: float
    low: float
    high: float
    posts: int
    label: str
    """The groups, for a reader."""


@dataclass(frozen=True)
class Change:
    """A rise or fall beyond chance. Between the values of a column, `after` is one and `before` the rest."""

    topic: Topic
    before: Level
    after: Level
    when: str | None
    """For a reader: the period in which it came, or those over which it climbed or sank."""
    within: Any
    """The column's value, where the posts are split by both time and a column."""
    _contrast: Contrast = field(repr=False, compare=False)
    _reader: KeptReader = field(repr=False, compare=False)

    @property
    def rose(self) -> bool:
        return self.after.share > self.before.share

    @property
    def size(self) -> float:
        return abs(self.after.share - self.before.share)

    @property
    def words(self) -> list[str]:
        """With `hashtags`, `examples` and `stories`: what is behind a rise. A fall has none."""
        return self._description.words

    @property
    def hashtags(self) -> list[str]:
        return self._description.hashtags

    @property
    def examples(self) -> list[str]:
        return self._description.examples

    @cached_property
    def stories(self) -> list[Cause]:
        return self._reader.stories_behind(self._contrast) if self.rose and self.when else []

    @cached_property
    def _description(self) -> Description:
        return self._reader.describe_rise(self._contrast) if self.rose else Description("", [], [], [], [])


Finding = TypeVar("Finding", Change, Jump)


def find_changes(
    counted: Counted, estimator: ShareEstimator, estimates: Estimate, reader: KeptReader
) -> list[Change]:
    """In order of time; at one time, or between the values of a column, the largest rise first."""
    grouping, found = counted.grouping, []
    if not (contrasts := list(_contrasts(counted, estimates, reader))):
        return []
    distinct = ShareEstimator(counted.distinct())

    def level(topic: int, groups: NDArray[np.int64]) -> Level:
        is_rest = grouping.calendar is None and len(groups) > 1
        first, last = (None if is_rest else grouping.names[group] for group in groups[[0, -1]])
        share, low, high = np.array(estimator.estimate(groups))[:, topic].tolist()
        return Level(first, last, share, low, high, int(counted.rows[groups].sum()), grouping.label(groups))

    for contrast in contrasts:
        topic, earlier, later, rose = contrast
        lower, higher = (earlier, later) if rose else (later, earlier)
        less, more = distinct.estimate(lower), distinct.estimate(higher)
        if not _stands(topic, less, more) or (estimator.labels and not _labels_confirm(topic, less, more)):
            continue
        began, when, within = earlier[-1] + 1, None, None
        if grouping.calendar is not None:
            when = grouping.calendar.label(*grouping.places[[began, later[0]]])
            within = grouping.values and grouping.values[began]
        levels = level(topic, earlier), level(topic, later)
        change = Change(counted.model.topics[topic], *levels, when, within, contrast, reader)
        # Copies or weights can turn the shares the other way.
        if change.rose == rose:
            found.append(((grouping.places[began] if when else 0, not rose, -change.size), change))
    return [change for _, change in sorted(found, key=lambda pair: pair[0])]


def _contrasts(counted: Counted, estimates: Estimate, reader: KeptReader) -> Iterator[Contrast]:
    """The posts of no group are left out, and so is the share of no topic."""
    grouping, counts = counted.grouping, counted.questions[0]
    if grouping.calendar is not None:
        series = grouping.series()
        for groups in series.values():
            yield from steps_in_time(reader.evidence, groups, len(series))
    elif not counted.topics_overlap:
        named = slice(len(grouping.names) - (grouping.names[-1] is None))
        weights, squares = (matrix[named].sum(axis=1) for matrix in (counts.weights, counts.squares))
        yield from unlike_the_rest(Estimate(*(bound[named, :-1] for bound in estimates)), weights, squares)


def _stands(topic: int, lower: Estimate, higher: Estimate) -> bool:
    """A real change in one topic leaks into those mistaken for it, but only within their intervals."""
    less, more = lower.share[topic], higher.share[topic]
    large = more - less >= LEAST_POINTS or more >= LEAST_RATIO * less
    return bool(large and higher.low[topic] > less and lower.high[topic] < more)


def _labels_confirm(topic: int, lower: Estimate, higher: Estimate) -> bool:
    """The model's answers can change with the wording alone, so the corrected shares must differ too."""
    errors = (lower.high[topic] - lower.share[topic], higher.share[topic] - higher.low[topic])
    gap = Z * (higher.share[topic] - lower.share[topic])
    return bool(gap**2 > chdtri(1, FALSE_ALARMS / (len(lower.share) - 1)) * np.square(errors).sum())


def largest(found: list[Finding], count: int) -> list[Finding]:
    """So many of the largest, in the order that they had."""
    return [found[place] for place in sorted(np.argsort([-one.size for one in found], kind="stable")[:count])]
