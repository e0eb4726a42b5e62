"""What `shares` returns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.estimation import DRAWS
from ghirbal.analysis.shares.groups import WHOLE
from ghirbal.analysis.shares.wording import Description
from ghirbal.labels import NO_TOPIC, Topic, of_one_type
from ghirbal.notebook import html_table
from ghirbal.threads import map_in_threads

CAVEATS = {
    "no_labels": "No held-out labels back this model, so the intervals leave out its own bias. "
    "Trust changes more than levels, or train on a few hundred labelled posts.",
    "near_subjects": "The model has seen no posts of other subjects, so those close to a topic may count "
    "towards it, and the intervals leave that out. To show it such posts, train with --unlabelled.",
    "overlap": "The model's topics overlap so much that correcting its counts could mislead, so the shares "
    "stay near them. More labels, or clearer topics, would narrow the intervals.",
    "several": "A post can have several topics, so a group's shares need not add up to 1.",
}
# With many groups each gets fewer draws, down to the least that gives steady bounds.
ALL_DRAWS, FEWEST_DRAWS = 15_000, 400
LOW_TRUST = 0.5
# However certain, a change smaller than both of these is not worth telling.
LEAST_POINTS, LEAST_RATIO = 0.02, 1.5


class Level(NamedTuple):
    """A topic's share of the groups from `first` to `last`. Both are None for "all the other groups"."""

    first: Any
    last: Any
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Change:
    """A rise or fall beyond chance. Between the values of a column, `after` is one and `before` the rest."""

    topic: Topic
    before: Level
    after: Level
    words: list[str]
    """With `hashtags` and `examples`: what is behind a rise. A fall has none."""
    hashtags: list[str]
    examples: list[str]

    @property
    def rose(self) -> bool:
        return self.after.share > self.before.share


class Shares:
    """`share`, `low` and `high` are `groups` × `topics`. The last topic is None, for posts of no topic."""

    def __init__(self, counter: ShareCounter, progress: Callable[[int, int], None] | None = None) -> None:
        named = counter.finish()
        self._counter, self.model = counter, counter.model
        self.topics: list[Topic | None] = [*counter.model.topics, None]
        self.groups, self.period, self.starts = named.names, named.period, named.starts
        self.date_notes = named.notes
        self.posts, self.unread, self.overall = counter.posts(), counter.unread(), counter.estimate()
        draws = int(np.clip(ALL_DRAWS // len(self.groups), FEWEST_DRAWS, DRAWS))

        def estimate(group: int) -> Any:
            if progress is not None:
                progress(group, len(self.groups))
            return counter.estimate([group], draws)

        self.share, self.low, self.high = np.stack(map_in_threads(estimate, range(len(self.groups))), axis=1)

    @property
    def caveats(self) -> list[str]:
        """What the figures leave out, as keys of `CAVEATS`."""
        model = self.model
        unbacked = not model.has_held_out_labels
        on_stream = model.promise is not None and model.promise.covers == "stream"
        near = not (unbacked or on_stream or self._counter.always) and model.priors[-1] > 0
        return [
            key
            for key, holds in zip(
                CAVEATS, (unbacked, near, self._counter.trust < LOW_TRUST, model.several), strict=True
            )
            if holds
        ]

    @property
    def notes(self) -> list[str]:
        unread = [f"Posts with no known word, counted under no topic: {self.unread:,}."] * bool(self.unread)
        return [*map(str, self.date_notes), *unread, *(CAVEATS[key] for key in self.caveats)]

    @cached_property
    def changes(self) -> list[Change]:
        """Rises and then falls, the largest first."""
        named = len(self.groups) - (self.groups[-1] is None)
        estimate = cache(lambda groups: np.array(self._counter.estimate(list(groups), FEWEST_DRAWS)))
        found = []
        for topic, earlier, later in self._counter.contrasts(named, self.period is not None):
            before, after = (
                Level(self.groups[at[0]], self.groups[at[-1]], *estimate(tuple(at))[:, topic].tolist())
                for at in (earlier, later)
            )
            if self.period is None and len(earlier) > 1:
                before = before._replace(first=None, last=None)
            if _stands(before, after):
                rose = after.share > before.share
                behind = self._describe(topic, later, earlier) if rose else Description([], [], [])
                found.append(Change(self.model.topics[topic], before, after, *behind))
        return sorted(
            found, key=lambda change: (not change.rose, -abs(change.after.share - change.before.share))
        )

    def describe(self, topic: Topic) -> Description:
        """A topic's `words`, `hashtags` and typical posts (`examples`) in the whole file."""
        return self._describe(self.model.topics.index(topic))

    def records(self, whole: bool = False) -> list[dict[str, Any]]:
        """A row for each group and topic; or, if `whole`, for each topic in all the posts."""
        groups = zip(self.groups, self.posts.tolist(), self.share, self.low, self.high, strict=True)
        return [
            {"group": group, "topic": topic, "share": share, "low": low, "high": high, "posts": posts}
            for group, posts, *bounds in (
                [(WHOLE, int(self.posts.sum()), *self.overall)] if whole else groups
            )
            for topic, (share, low, high) in zip(self.topics, np.transpose(bounds).tolist(), strict=True)
        ]

    def to_polars(self, whole: bool = False) -> pl.DataFrame:
        names = dict(zip(self.model.topics, of_one_type(self.model.topics), strict=True))
        rows = [row | {"topic": names.get(row["topic"])} for row in self.records(whole)]
        return pl.DataFrame(rows, infer_schema_length=None)

    def to_pandas(self) -> Any:
        import pandas as pd

        return pd.DataFrame(self.records())

    def __repr__(self) -> str:
        largest = np.argsort(-self.overall.share, kind="stable")[:5]
        parts = ", ".join(f"{self._name(place)} {self.overall.share[place]:.0%}" for place in largest)
        split = f" in {len(self.groups):,} groups" * (len(self.groups) > 1)
        posts = f"{self.posts.sum():,} {'post' if self.posts.sum() == 1 else 'posts'}"
        return f"<Shares of {posts}{split}: {parts}{', …' * (len(self.topics) > 5)}>"

    def _repr_html_(self) -> str:
        order = np.argsort(-self.overall.share, kind="stable")
        cells = zip(self.groups, self.posts, self.share, self.low, self.high, strict=True)
        rows = (
            [group, f"{posts:,}", *(f"{share[at]:.1%} ({low[at]:.1%} to {high[at]:.1%})" for at in order)]
            for group, posts, share, low, high in cells
        )
        caption = " ".join(["Shares, with 90% intervals.", *self.notes])
        return html_table(caption, ["Group", "Posts", *map(self._name, order)], rows)

    def _name(self, place: int) -> str:
        return str([*self.model.topics, NO_TOPIC][place])

    def _describe(self, *which: Any) -> Description:
        wording = self._counter.wording
        return Description([], [], []) if wording is None else wording.describe(*which)


def _stands(before: Level, after: Level) -> bool:
    """A real change in one topic leaks into those mistaken for it, but only within their intervals."""
    lower, higher = sorted((before, after), key=lambda level: level.share)
    large = higher.share - lower.share >= LEAST_POINTS or higher.share >= LEAST_RATIO * lower.share
    return large and higher.low > lower.share and lower.high < higher.share
