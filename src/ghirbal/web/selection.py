"""The page's one selection. The list, counts, charts, downloads and new topics all come from it."""

from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NaiveDatetime, StringConstraints

from ghirbal.corpus.periods import Period, span_label
from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.report.quoting import masked
from ghirbal.web.timeline import STATUSES, Timeline

if TYPE_CHECKING:
    from ghirbal.analysis.stories.story import Story

Count = Annotated[int, Field(ge=0, lt=2**31)]
Query = Annotated[str, StringConstraints(max_length=200)]
Time = Annotated[NaiveDatetime, Field(ge=datetime(1000, 1, 1), lt=datetime(9000, 1, 1))]


class Filters(BaseModel):
    query: Query = ""
    meaning: bool = False
    story: Query | None = None
    since: Time | None = None
    until: Time | None = None
    step: Period | None = None
    strays: bool = False
    """Whether the chart reaches out to dates far from the rest."""
    period: Count | None = None
    """One of the chart's periods."""
    topic: str | None = None
    status: Literal["sure", "unsure", "unknown", "reviewed"] | None = None


class Selection:
    """Each filter as a mask. A count leaves out its own, so that it shows what another choice would give."""

    def __init__(self, timeline: Timeline, filters: Filters) -> None:
        self.timeline, self.filters, posts = timeline, filters, timeline.posts
        self.axis = posts.axis(filters.step, filters.since, filters.until, filters.strays)
        self.problem: InputError | None = None
        """Why no post can be selected, such as a query that is only half typed."""
        self.story: Story | None = None
        try:
            self._order = self._search()
        except InputError as error:
            self.problem, self._order = error, np.zeros(0, np.int64)
        self._found = np.bincount(self._order, minlength=len(posts)) > 0
        self._period = self._topic = self._status = np.ones(len(posts), np.bool_)
        if filters.period is not None and self.axis is not None:
            self._period = self.axis.places == filters.period
        if filters.topic is not None:
            self._topic = timeline.has_topic(filters.topic)
        if filters.status is not None:
            self._status = timeline.status_ids == STATUSES.index(filters.status)

    @property
    def step(self) -> Period | None:
        """The one that the user chose, if a chart can hold it."""
        return self.filters.step if self.axis and self.filters.step in self.axis.steps else None

    @property
    def any_topic(self) -> NDArray[np.bool_]:
        return self._found & self._period & self._status

    @property
    def any_period(self) -> NDArray[np.bool_]:
        return self._found & self._topic & self._status

    @property
    def any_answer(self) -> NDArray[np.bool_]:
        """What shares are of, since a filter on the model's own answers would bias them."""
        return self._found & self._period

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """Newest first; or best first, in a search by meaning."""
        return self._order[(self.any_topic & self._topic)[self._order]]

    def require_posts(self, count: int) -> None:
        if count == 0:
            raise self.problem or InputError(say("web.no_match"))

    def in_words(self) -> str:
        """The file's name, and which of its posts `any_answer` holds."""
        filters, posts, terms = self.filters, self.timeline.posts, []
        if (count := int(self.any_answer.sum())) == len(posts):
            return posts.name
        if filters.query.strip():
            terms.append(say("web.by_meaning" if filters.meaning else "web.by_words", query=filters.query))
        if self.story is not None:
            terms.append(say("web.of_story", headline=masked(self.story.headline)))
        if self.axis is not None and filters.period is not None and count:
            terms.append(self.axis.calendar.label(filters.period))
        elif self.axis is not None and (filters.since or filters.until):
            terms.append(span_label(self.axis.calendar.first, self.axis.calendar.last))
        return say("web.selection", file=posts.name, count=count, total=len(posts), terms=terms)

    def _search(self) -> NDArray[np.int64]:
        """The rows that the query, the story and the dates leave, in order."""
        filters, posts = self.filters, self.timeline.posts
        since, until = filters.since or datetime.min, filters.until or datetime.max
        if since > until:
            raise InputError(say("web.dates_reversed"))
        rows = posts.matching(filters.query, filters.meaning)
        if filters.story is not None:
            self.story = posts.story(filters.story)
            rows = rows[np.isin(rows, self.story.rows)]
        if posts.dates is not None and (filters.since or filters.until):
            rows = rows[posts.dates.is_between(since, until).fill_null(False).to_numpy()[rows]]
        return rows
