"""What `shares` returns."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ghirbal.analysis.shares.counter import Counted
from ghirbal.analysis.shares.estimate import Estimate
from ghirbal.analysis.shares.estimator import ShareEstimator
from ghirbal.analysis.shares.findings import Change, find_changes
from ghirbal.analysis.shares.footers import notes_on_footers
from ghirbal.analysis.shares.groups import WHOLE
from ghirbal.analysis.shares.jumps import Jump, find_jumps
from ghirbal.analysis.shares.reading import KeptReader
from ghirbal.corpus.descriptions import Description
from ghirbal.errors import InputError
from ghirbal.labels import NO_TOPIC, Topic, of_one_type
from ghirbal.messages import Message, say
from ghirbal.model.editing import places_of
from ghirbal.notebook import html_table


class Shares:
    """`share`, `low` and `high` are `groups` × `topics`. The last topic is None, for posts of no topic."""

    def __init__(self, counted: Counted) -> None:
        self._counted, self._reader = counted, KeptReader(counted)
        self._estimator = estimator = ShareEstimator(counted)
        self.model, self.grouping, self.posts = counted.model, counted.grouping, counted.rows
        self.topics: list[Topic | None] = [*counted.model.topics, None]
        self.groups, self.calendar, self.weighted = (
            self.grouping.names,
            self.grouping.calendar,
            counted.weighted,
        )
        self.period = None if self.calendar is None else self.calendar.period
        self.labels = estimator.labels
        """How many of the posts a sample labelled."""
        self.notes: list[Message] = [*counted.notes, *notes_on_footers(counted), *estimator.notes]
        groups = np.arange(len(self.groups))
        self.overall = self.estimate(groups)
        self.share, self.low, self.high = np.stack([self.estimate([group]) for group in groups], axis=1)

    def estimate(self, groups: ArrayLike) -> Estimate:
        """The shares of the groups at these places, taken together."""
        return self._estimator.estimate(np.asarray(groups))

    @cached_property
    def changes(self) -> list[Change]:
        return find_changes(
            self._counted, self._estimator, Estimate(self.share, self.low, self.high), self._reader
        )

    @cached_property
    def jumps(self) -> list[Jump]:
        return find_jumps(self._counted, self.share, self._reader)

    def label(self, group: int) -> str:
        """The group at this place, for a reader."""
        return self.grouping.label(np.array([group]), with_value=True)

    def describe(self, topic: Topic) -> Description:
        """A topic's `words`, `hashtags` and typical posts (`examples`) in the whole file."""
        return self._reader.describe(*places_of(self.model, [topic]))

    def labels_needed(self, margin: float, by_group: bool = False) -> int:
        """About how many more posts to label, at random, for no interval to be wider than ± `margin` points.

        That is for the whole file; or, `by_group`, for the group of the median post.
        """
        check_margin(margin)
        groups = np.argsort(self.posts, kind="stable")
        if by_group:
            groups = groups[[np.searchsorted(self.posts[groups].cumsum(), self.posts.sum() / 2)]]
        needed = (
            self._estimator.labels_needed(groups, margin / 100) * self.posts.sum() / self.posts[groups].sum()
        )
        return min(math.ceil(needed / 10) * 10, int(self.posts.sum()) - self.labels)

    def records(self, whole: bool = False) -> list[dict[str, Any]]:
        """A row for each group and topic; or, if `whole`, for each topic in all the posts."""
        groups = zip(
            self.grouping.fields(), self.posts.tolist(), self.share, self.low, self.high, strict=True
        )
        return [
            group | {"topic": topic, "share": share, "low": low, "high": high, "posts": posts}
            for group, posts, *bounds in (
                [({"group": WHOLE}, int(self.posts.sum()), *self.overall)] if whole else groups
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


def check_margin(margin: float) -> None:
    if not 0 < margin < 50:
        raise InputError(say("shares.bad_margin", margin=margin))
