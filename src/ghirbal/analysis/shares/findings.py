"""What is worth telling of a file's groups: changes beyond chance, and jumps that one post makes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.shares.changes import Contrast, Evidence, steps_in_time, unlike_the_rest
from ghirbal.analysis.shares.counter import Counted
from ghirbal.analysis.shares.estimate import Estimate
from ghirbal.analysis.shares.estimator import ShareEstimator
from ghirbal.analysis.shares.reading import Cause, KeptReader
from ghirbal.corpus.descriptions import Description
from ghirbal.labels import Topic
from ghirbal.messages import Message, say

# However certain, a change smaller than both of these is not worth telling.
LEAST_POINTS, LEAST_RATIO = 0.02, 1.5
MOST_FINDINGS = 200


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
    """The period in which it began, for a reader. A climb may reach `after` only later."""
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


class Jump(NamedTuple):
    """One post that lifts its topic's share of a group by more than chance, through its copies or weight."""

    topic: Topic | None
    group: Any
    label: str
    """The group, for a reader."""
    text: str
    copies: int
    size: float
    """Its share of the whole group."""

    def told(self, weighted: bool, topic: str) -> Message:
        kind = "weighted_jump" if weighted else "jump"
        return say(f"shares.{kind}", copies=self.copies, part=self.size, topic=topic)


Finding = TypeVar("Finding", Change, Jump)


class Findings:
    def __init__(self, counted: Counted, estimator: ShareEstimator, estimates: Estimate) -> None:
        self._counted, self._grouping, self._estimates = counted, counted.grouping, estimates
        self._estimate = cache(lambda groups: np.array(estimator.estimate(np.array(groups))))
        self._weights, self.reader = counted.questions[0].weights.sum(axis=1), KeptReader(counted)

    def changes(self) -> list[Change]:
        """In order of time; at one time, or between the values of a column, the largest rise first."""
        grouping, found = self._grouping, []
        for contrast in self._contrasts():
            before, after = (
                self._level(contrast.topic, groups) for groups in (contrast.before, contrast.after)
            )
            if _stands(*((before, after) if contrast.rose else (after, before))):
                began = contrast.before[-1] + 1 if grouping.calendar else contrast.after[0]
                when = grouping.calendar and grouping.calendar.label(grouping.places[began])
                within = when and grouping.values and grouping.values[began]
                topic = self._counted.model.topics[contrast.topic]
                order = grouping.places[began], before.share - after.share
                found.append((order, Change(topic, before, after, when, within, contrast, self.reader)))
        return [change for _, change in sorted(found, key=lambda pair: pair[0])]

    def jumps(self) -> list[Jump]:
        """In the order of the groups."""
        repeats, names, topics = (
            self.reader.repeats,
            self._grouping.names,
            [*self._counted.model.topics, None],
        )
        groups, places, rows, weights = (
            repeats[name].to_numpy() for name in ("group", "place", "rows", "weight")
        )
        parts, answers = weights / self._weights[groups], self.reader.topics[places].argmax(axis=1)
        # What the post adds to the share that the rest of its group has, beyond what any one post would.
        share, posts = self._estimates.share[groups, answers], self._evidence.posts[groups]
        lifts = (parts - 1 / posts) * (1 - share) / np.maximum(1 - parts, np.finfo(np.float32).eps)
        # No share of so many posts has a wider 95% margin.
        found = np.flatnonzero(lifts > np.maximum(posts**-0.5, LEAST_POINTS))
        found = found[np.argsort(-lifts[found], kind="stable")[:MOST_FINDINGS]]
        return [
            Jump(
                topics[answers[at]],
                names[groups[at]],
                self._grouping.label(groups[[at]], whole=True),
                self._counted.kept["text"][int(places[at])],
                int(rows[at]),
                float(parts[at]),
            )
            for at in found[np.argsort(groups[found], kind="stable")]
        ]

    @cached_property
    def _evidence(self) -> Evidence:
        return self.reader.evidence()

    def _contrasts(self) -> Iterator[Contrast]:
        """The posts of no group are left out, and so is the share of no topic."""
        if self._grouping.calendar is not None:
            series = self._grouping.series()
            for groups in series.values():
                yield from steps_in_time(self._evidence, groups, len(series))
            return
        named = slice(len(self._weights) - (self._grouping.names[-1] is None))
        estimates = Estimate(*(bound[named, :-1] for bound in self._estimates))
        squares = self._counted.questions[0].squares.sum(axis=1)
        yield from unlike_the_rest(estimates, self._weights[named], squares[named], MOST_FINDINGS)

    def _level(self, topic: int, groups: NDArray[np.int64]) -> Level:
        is_rest = self._grouping.calendar is None and len(groups) > 1
        first, last = (None if is_rest else self._grouping.names[group] for group in groups[[0, -1]])
        share, low, high = self._estimate(tuple(groups.tolist()))[:, topic].tolist()
        return Level(
            first, last, share, low, high, int(self._counted.rows[groups].sum()), self._grouping.label(groups)
        )


def _stands(lower: Level, higher: Level) -> bool:
    """A real change in one topic leaks into those mistaken for it, but only within their intervals."""
    large = higher.share - lower.share >= LEAST_POINTS or higher.share >= LEAST_RATIO * lower.share
    return large and higher.low > lower.share and lower.high < higher.share


def largest(found: list[Finding], count: int) -> list[Finding]:
    """So many of the largest, in the order that they had."""
    return [found[place] for place in sorted(np.argsort([-one.size for one in found], kind="stable")[:count])]
