"""How many of the posts match, in each period or group."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.columns import Column, column_beside
from ghirbal.analysis.find.found import Found
from ghirbal.analysis.shares.groups import Grouper, Grouping
from ghirbal.analysis.shares.pipeline import By, read_split


class GroupColumns(NamedTuple):
    """Some rows' dates and values, either of which may be missing."""

    size: int
    dates: pl.Series | None
    values: pl.Series | None


class MatchCounts(NamedTuple):
    grouping: Grouping
    posts: NDArray[np.int64]
    matches: NDArray[np.int64]

    @property
    def shares(self) -> NDArray[np.float64]:
        return self.matches / self.posts

    def label(self, group: int) -> str:
        return self.grouping.label(np.array([group]), with_value=True)

    def by_period(self) -> NDArray[np.int64]:
        """The matches in each period of the grouping's calendar."""
        assert self.grouping.calendar is not None
        places = self.grouping.places
        return np.bincount(places + 1, self.matches, len(self.grouping.calendar) + 1)[1:].astype(np.int64)

    def most_matched(self, count: int) -> list[int]:
        """The groups with most matches, in their own order."""
        return sorted(np.argsort(-self.matches, kind="stable")[:count].tolist())

    def to_polars(self) -> pl.DataFrame:
        names = pl.DataFrame(self.grouping.fields(), infer_schema_length=None)
        return names.with_columns(matches=self.matches, posts=self.posts, share=self.shares)


def count_by(found: Found, by: By, dates: Column | None) -> MatchCounts:
    """From the arguments that Python's callers give."""
    period, values = read_split(by, dates)
    columns = {"dates": dates, "groups": values}.items()
    beside = (None if one is None else column_beside(found.searched, one, name) for name, one in columns)
    return count_matches(found.rows, [GroupColumns(found.searched, *beside)], period)


def count_matches(rows: NDArray[np.int64], parts: Iterable[GroupColumns], period: str | None) -> MatchCounts:
    """`rows` are the matches' places among the rows of all the parts."""
    grouper, rows, done = Grouper(period), np.sort(rows), 0
    posts, of_matches = np.zeros(0, np.int64), np.zeros(len(rows), np.int32)
    for size, dates, values in parts:
        groups = grouper.number(None if dates is None else grouper.dates.read(dates), values, size)
        new = np.bincount(groups, minlength=len(posts))
        posts = new + np.pad(posts, (0, len(new) - len(posts)))
        start, end = np.searchsorted(rows, [done, done + size])
        of_matches[start:end], done = groups[rows[start:end] - done], done + size
        while (merged := grouper.coarsen()) is not None:
            posts, of_matches = np.bincount(merged, posts).astype(np.int64), merged[of_matches]
    grouping, final = grouper.finish()
    posts = np.bincount(final, posts).astype(np.int64)
    return MatchCounts(grouping, posts, np.bincount(final[of_matches], minlength=len(posts)))
