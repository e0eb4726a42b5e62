"""Read the posts that were kept: which repeat which, what their words are, and what stories they tell."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.changes import Contrast, Evidence
from ghirbal.analysis.shares.counter import Counted
from ghirbal.analysis.shares.questions import by_topic
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.descriptions import Describer, Description

if TYPE_CHECKING:
    from ghirbal.analysis.stories.story import Stories, Story

# A story is behind a rise if it brought this part of the topic's new posts.
LEAST_PART, MOST_STORIES = 0.1, 3


class Cause(NamedTuple):
    story: "Story"
    part: float
    """Of the topic's distinct posts after the rise."""


class KeptReader:
    def __init__(self, counted: Counted) -> None:
        self._counted, self._groups = counted, counted.kept["group"].to_numpy()
        self._corpus = Corpus(counted.kept["text"], counted.kept.get_column("time", default=None))

    @cached_property
    def topics(self) -> NDArray[np.bool_]:
        """Posts × topics, and last no topic: the model's likeliest answers."""
        counted, marks = self._counted, []
        for counts, cells in zip(counted.questions, counted.kept_cells(), strict=True):
            answers = np.where(
                cells > 0, counts.posteriors.argmax(axis=1)[cells], counts.posteriors.shape[1] - 1
            )
            marks.append(answers[:, None] == np.arange(counts.posteriors.shape[1]))
        return by_topic(counted.model, marks) == 1

    @cached_property
    def repeats(self) -> pl.DataFrame:
        """Each post with its copies and near repeats in a `group`: its `place`, `rows` and `weight`."""
        posts = self._counted.kept.with_row_index("place").with_columns(repeat=self._corpus.repeats)
        merged = posts.sort("rows", descending=True, maintain_order=True).group_by(
            "group", "repeat", maintain_order=True
        )
        return merged.agg(pl.first("place"), pl.sum("rows", "weight"))

    @cached_property
    def evidence(self) -> Evidence:
        """Of a post's copies and near repeats in a group, one counts."""
        counted, repeated = self._counted, np.ones(len(self._groups))
        repeated[self.repeats["place"].to_numpy()] = 0
        sums, squares = [], []
        for counts, cells in zip(counted.questions, counted.kept_cells(), strict=True):
            posts = counts.posts - counts.spread(self._groups, cells, repeated)
            sums.append(posts @ counts.posteriors)
            squares.append(posts.sum(axis=0) @ counts.posteriors**2 / posts.sum())
        totals, square = by_topic(counted.model, sums)[:, :-1], by_topic(counted.model, squares)[:-1]
        mean, tiny = totals.sum(axis=0) / posts.sum(), np.finfo(np.float32).eps
        return Evidence(posts.sum(axis=1), totals, (square - mean**2 + tiny) / (mean * (1 - mean) + tiny))

    def describe(self, topic: int) -> Description:
        return self._describer.subset(self.topics[:, topic])

    def describe_rise(self, rise: Contrast) -> Description:
        """What the topic's posts say that they did not say before."""
        return self._describer.subset(
            *(self._among(groups) & self.topics[:, rise.topic] for groups in (rise.after, rise.before))
        )

    def stories_behind(self, rise: Contrast) -> list[Cause]:
        """Those that brought most of the topic's posts beyond its earlier rate."""
        stories, after, before = self._stories, self._among(rise.after), self._among(rise.before)
        now, then = (
            np.bincount(stories.places[rows & self.topics[:, rise.topic]] + 1, minlength=len(stories) + 1)
            for rows in (after, before)
        )
        excess = now - then * after.sum() / max(before.sum(), 1)
        enough = excess[1:] > max(LEAST_PART * excess.sum(), 2)
        best = [place for place in np.argsort(-excess[1:], kind="stable")[:MOST_STORIES] if enough[place]]
        return [Cause(stories[place], float(now[place + 1] / now.sum())) for place in best]

    def _among(self, groups: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.isin(self._groups, groups)

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self._corpus)

    @cached_property
    def _stories(self) -> "Stories":
        from ghirbal.analysis.stories.briefing import stories_in

        return stories_in(self._corpus, self._counted.model)
