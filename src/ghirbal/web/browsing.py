"""The posts that the timeline's filters leave, their counts, and their topics' shares over time."""

from datetime import datetime
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, NaiveDatetime, StringConstraints

from ghirbal.model.model import Model
from ghirbal.web.periods import Step
from ghirbal.web.refusals import RefusalError
from ghirbal.web.timeline import NO_TOPIC_KEY, STATUSES, Timeline

Count = Annotated[int, Field(ge=0, lt=2**31)]
Query = Annotated[str, StringConstraints(max_length=200)]
Time = Annotated[NaiveDatetime, Field(ge=datetime(1000, 1, 1), lt=datetime(9000, 1, 1))]


class Filters(BaseModel):
    query: Query = ""
    meaning: bool = False
    topic: str | None = None
    status: Literal["sure", "unsure", "unknown", "reviewed"] | None = None
    since: Time | None = None
    until: Time | None = None
    step: Step | None = None
    period: Count | None = None
    """One of the chart's periods."""
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=200)] = 40


class Selection:
    """Each count ignores its own filter, so that the page shows what another choice would give."""

    def __init__(self, timeline: Timeline, filters: Filters) -> None:
        self.timeline, self.filters, posts = timeline, filters, timeline.posts
        self.periods = posts.periods(filters.step, filters.since, filters.until)
        self._order = posts.newest_first
        if filters.meaning and filters.query.strip():
            self._order = posts.by_meaning(filters.query)
            self._found = np.bincount(self._order, minlength=len(posts)) > 0
        else:
            self._found = posts.by_words(filters.query)
        if posts.dates is not None and (filters.since or filters.until):
            dates = posts.dates.is_between(filters.since or datetime.min, filters.until or datetime.max)
            self._found = self._found & dates.fill_null(False).to_numpy()
        wanted = self._found
        if filters.status is not None:
            wanted = wanted & (timeline.status_ids == STATUSES.index(filters.status))
        self._any_topic = self._any_period = wanted
        if filters.period is not None and self.periods is not None:
            self._any_topic = wanted & (self.periods.of_post == filters.period)
        if filters.topic is not None:
            self._any_period = wanted & timeline.has_topic(filters.topic)

    def rows(self) -> NDArray[np.int64]:
        """Newest first; or best first, in a search by meaning."""
        return self._order[(self._any_topic & self._any_period)[self._order]]

    def page(self) -> dict[str, Any]:
        rows, filters, timeline = self.rows(), self.filters, self.timeline
        shown = rows[filters.offset :][: filters.limit].tolist()
        return {
            "total": len(rows),
            "any_topic": int(np.count_nonzero(self._any_topic)),
            "topics": timeline.keys,
            "counts": timeline.counts(self._any_topic)[0].tolist(),
            "volume": self._volume(),
            "posts": [timeline.describe(row, filters.query) for row in shown],
        }

    def shares(self) -> dict[str, Any]:
        """Of the posts within the search and the dates. A filter on the answers would bias them."""
        filters, sorting = self.filters, self.timeline.sorting
        asked = filters.query, filters.meaning, filters.since, filters.until, filters.step
        # They take a while, and the page asks again whenever a post is opened or corrected.
        if (last := sorting.last_shares)[0] != asked:
            sorting.last_shares = last = asked, self._estimate_shares()
        return last[1]

    def _estimate_shares(self) -> dict[str, Any]:
        from ghirbal.analysis.shares import shares_of_posteriors

        sorting, periods = self.timeline.sorting, self.periods
        wanted = self._found if periods is None else self._found & (periods.of_post >= 0)
        if not wanted.any():
            return {"topics": []}
        groups = None if periods is None else periods.of_post[wanted]
        found = shares_of_posteriors(sorting.model, sorting.posteriors[wanted], groups, always=sorting.always)
        places = [] if periods is None else [int(group) for group in found.groups]
        return {
            "topics": [NO_TOPIC_KEY if topic is None else topic for topic in found.topics],
            "overall": _intervals(found.overall).tolist(),
            "periods": sorted(zip(places, _intervals(found).tolist(), strict=False)),
            "caveats": found.caveats,
        }

    def trends(self, named: Model) -> Any:
        """The same shares for the report, with what rose and typical posts, under the names in `named`."""
        from ghirbal.analysis.shares import shares_of_posteriors

        sorting, posts, wanted = self.timeline.sorting, self.timeline.posts, self._found
        if not wanted.any():
            raise RefusalError("no_match")
        dates = None if posts.dates is None else posts.dates.filter(wanted)
        step = None if self.periods is None else self.periods.step
        texts = posts.texts.filter(wanted)
        return shares_of_posteriors(named, sorting.posteriors[wanted], step, dates, texts, sorting.always)

    def _volume(self) -> dict[str, Any] | None:
        if (periods := self.periods) is None:
            return None
        counts = self.timeline.counts(self._any_period, periods.of_post, len(periods))
        totals = np.bincount(periods.of_post[self._any_period] + 1, minlength=len(periods) + 1)
        undated = int(np.count_nonzero(self._any_period & self.timeline.posts.is_undated))
        return {
            "step": periods.step,
            "edges": [edge.isoformat() for edge in periods.edges],
            "counts": counts.tolist(),
            "totals": totals[1:].tolist(),
            "undated": undated,
            "outside": int(totals[0]) - undated,
        }


def _intervals(estimate: Any) -> NDArray[np.float64]:
    """Share, low and high along the last axis."""
    return np.stack([estimate.share, estimate.low, estimate.high], axis=-1).round(4)
