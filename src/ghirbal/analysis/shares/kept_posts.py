"""Keep some of a stream's distinct posts whole, with their copies counted, in flat memory.

It is a priority sample (Duffield, Lund and Thorup, 2007): a post with many copies or a large weight is all
but sure to be kept, and the rest are drawn at random by their fingerprints.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.cells import SUMS, regrouped
from ghirbal.corpus.columns import detached

MOST_POSTS, LONGEST_POST = 100_000, 400


class KeptPosts:
    """One row for each group and `fingerprint`. Posts with the `wanted` fingerprints are always kept."""

    def __init__(self, wanted: NDArray[np.uint64]) -> None:
        self._wanted = pl.col("fingerprint").is_in(pl.Series(wanted, dtype=pl.UInt64).implode())
        self._frames: list[pl.DataFrame] = []
        self._lowest = self._rows = self._weight = 0.0

    def add(self, rows: pl.DataFrame) -> None:
        """They have `group`, `fingerprint`, `text`, `cells` and `SUMS`, and may have columns of times."""
        self._rows, self._weight = self._rows + len(rows), self._weight + float(rows["weight"].sum())
        if self._lowest:
            is_kept = pl.col("fingerprint").is_in(self._frames[0]["fingerprint"].implode())
            rows = rows.filter((self._priority() >= self._lowest) | is_kept)
        self._frames.append(detached(rows.with_columns(pl.col("text").str.head(LONGEST_POST))))
        if sum(map(len, self._frames[1:])) > MOST_POSTS:
            self._frames = [self.posts()]

    def regroup(self, new_groups: NDArray[np.int32]) -> None:
        self._frames = [regrouped(frame, new_groups) for frame in self._frames]

    def posts(self) -> pl.DataFrame:
        merged = pl.concat(self._frames, how="diagonal").group_by("group", "fingerprint")
        posts = merged.agg(pl.col(SUMS).sum(), pl.first("cells"), pl.min("text"), pl.col(pl.Datetime).min())
        if len(posts) > MOST_POSTS:
            priorities = posts.select(self._priority()).to_series()
            self._lowest = priorities.sort()[-MOST_POSTS]
            posts = detached(posts.filter(priorities >= self._lowest))
        return posts.sort("fingerprint", "group")

    def _priority(self) -> pl.Expr:
        size = (pl.col("rows") + pl.col("weight") * self._rows / self._weight).sum().over("fingerprint")
        return pl.when(self._wanted).then(np.inf).otherwise(size * 2.0**64 / pl.col("fingerprint"))
