"""What `stories` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.corpus.periods import Calendar
from ghirbal.labels import Topic
from ghirbal.messages import Message, say
from ghirbal.model.model import Model
from ghirbal.notebook import html_table

Status = Literal["new", "grew", "steady", "faded", "quiet"]


class SourceCount(NamedTuple):
    name: str
    posts: int


@dataclass(frozen=True)
class Story:
    """Posts about one happening. Times are None, and `counts` is empty, if none of them is dated."""

    id: str
    title: str
    """The most typical of its early posts, or that article's title."""
    headline: str
    """The title on one line, without footers, links or the mark of a retweet."""
    posts: int
    distinct_posts: int
    began: datetime | None
    peaked: datetime | None
    """The start of the period in which it had the most posts, or `began` if that is later."""
    last_seen: datetime | None
    broke_out: bool
    score: float
    topic: Topic | None
    words: list[str]
    hashtags: list[str]
    sources: list[SourceCount]
    """All that carried it, the one with most posts first."""
    first_source: str | None
    """None if the dates cannot tell, as when two carried it on its first day and there are no times."""
    counts: dict[str, int]
    """Its posts in each period that has any."""
    examples: list[str]
    status: Status | None
    """With `posts_since`: how it has gone since the date that was asked about, if one was."""
    posts_since: int | None
    rows: NDArray[np.int64] = field(repr=False, compare=False)

    @property
    def size(self) -> Message:
        kind = "copies" if self.distinct_posts == 1 else "some_copies"
        kind = "posts" if self.distinct_posts == self.posts else kind
        return say(f"stories.size_{kind}", posts=self.posts, distinct=self.distinct_posts)

    def to_dict(self) -> dict[str, Any]:
        """As `--json` prints it."""
        record = {name: value for name, value in vars(self).items() if name != "rows"}
        times = {name: value.isoformat() for name, value in record.items() if isinstance(value, datetime)}
        return record | times | {"sources": [source._asdict() for source in self.sources]}


@dataclass(frozen=True, eq=False, repr=False)
class Stories(Sequence[Story]):
    """A file's stories, the most newsworthy first."""

    stories: list[Story]
    places: NDArray[np.int64]
    """For each post, its story's place in this list, or -1."""
    calendar: Calendar | None
    """The periods of `counts`, with the file's own volume. None if no post is dated."""
    since: datetime | None
    model: Model
    notes: list[Message]

    def __len__(self) -> int:
        return len(self.stories)

    def __getitem__(self, place: Any) -> Any:
        return self.stories[place]

    @cached_property
    def labels(self) -> list[str | None]:
        """Each post's story's ID, or None."""
        return self.column().to_list()

    def column(self) -> pl.Series:
        """`labels` as the column `story`."""
        return pl.Series("story", [*(story.id for story in self), None], pl.String).gather(self.places)

    def records(self) -> list[dict[str, Any]]:
        return [story.to_dict() for story in self]

    def to_polars(self) -> pl.DataFrame:
        """A row for each story, with the fields that fit in a cell or a list."""
        columns = {name: [getattr(story, name) for story in self] for name in _TABLE}
        return pl.DataFrame(columns, strict=False)

    def to_pandas(self) -> Any:
        import pandas as pd

        return pd.DataFrame(self.to_polars().to_dict(as_series=False))

    @property
    def summary(self) -> Message:
        inside = int((self.places >= 0).sum())
        outbreaks = sum(story.broke_out for story in self)
        kind = "none" if not self else "found" if self.calendar is None else "found_dated"
        return say(
            f"stories.{kind}", count=len(self), inside=inside, posts=len(self.places), outbreaks=outbreaks
        )

    def __repr__(self) -> str:
        return f"<{self.summary}>"

    def _repr_html_(self) -> str:
        rows = ((one.id, one.headline, one.posts, one.began, one.topic, one.words[:5]) for one in self)
        headings = ["ID", "Story", "Posts", "Began", "Topic", "Words"]
        return html_table(" ".join([self.summary, *self.notes]), headings, rows)


_TABLE = [name for name in Story.__annotations__ if name not in ("sources", "counts", "rows")]
