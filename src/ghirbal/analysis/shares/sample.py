"""A bounded sample of a stream's distinct posts, for each group and topic."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

MOST_POSTS, LONGEST_POST = 60_000, 400
_ANY_HASH = np.iinfo(np.uint64).max
_STRATUM = ("group", "topic")


class Sample:
    """Each group and topic keeps the posts with the lowest hashes, so the order of a file does not matter."""

    def __init__(self, n_topics: int) -> None:
        self._frames: list[pl.DataFrame] = []
        self._highest = np.zeros((0, n_topics), np.uint64)

    def add(self, texts: pl.Series, posteriors: NDArray, groups: NDArray[np.int64]) -> None:
        if (more := groups.max() + 1 - len(self._highest)) > 0:
            self._highest = np.pad(self._highest, ((0, more), (0, 0)), constant_values=_ANY_HASH)
        topics, hashes = posteriors.argmax(axis=1), texts.hash().to_numpy()
        confidence = posteriors[np.arange(len(topics)), topics]
        rows = np.flatnonzero((hashes <= self._highest[groups, topics]) & (confidence > 0))
        columns = {"group": groups, "topic": topics, "hash": hashes, "confidence": confidence}
        # A new string, since a slice would keep its whole batch in memory.
        copied = texts.gather(rows).str.slice(0, LONGEST_POST) + " "
        frame = pl.DataFrame({name: column[rows] for name, column in columns.items()})
        self._frames.append(frame.with_columns(text=copied, copies=pl.lit(1, pl.Int64)))
        if sum(map(len, self._frames)) > 2 * max(MOST_POSTS, len(self._frames[0])):
            self._thin()

    def regroup(self, new_groups: NDArray[np.int64]) -> None:
        self._frames = [
            frame.with_columns(group=new_groups[frame["group"].to_numpy()]) for frame in self._frames
        ]
        self._highest = np.full((new_groups.max() + 1, self._highest.shape[1]), _ANY_HASH)

    def posts(self) -> pl.DataFrame | None:
        """Their `group`, `topic`, `confidence`, `text` and `copies`."""
        if not self._frames:
            return None
        self._thin()
        return self._frames[0]

    def _thin(self) -> None:
        posts = pl.concat(self._frames).group_by(*_STRATUM, "hash")
        merged = posts.agg(pl.col("confidence", "text").first(), pl.col("copies").sum())
        ordered = merged.sort("hash", "group")
        ranks = ordered.select(pl.int_range(pl.len()).over(_STRATUM)).to_series().to_numpy()
        each = max(int(np.searchsorted(np.bincount(ranks).cumsum(), MOST_POSTS, "right")), 1)
        if (ranks >= each).any():
            groups, topics, hashes = ordered.filter(ranks == each - 1).select(*_STRATUM, "hash")
            self._highest[groups.to_numpy(), topics.to_numpy()] = hashes.to_numpy()
        self._frames = [ordered.filter(ranks < each).with_columns(pl.col("text").str.strip_chars() + " ")]
