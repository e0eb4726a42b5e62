"""A selection as the timeline shows it: one page of its posts, and its counts by topic and by period."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ghirbal.web.axis import Axis, described
from ghirbal.web.selection import Count, Filters, Selection
from ghirbal.web.wording import worded


class PagedFilters(Filters):
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=200)] = 40


def listing(selection: Selection, offset: int, limit: int) -> dict[str, Any]:
    timeline, axis, problem = selection.timeline, selection.axis, selection.problem
    shown = selection.rows[offset:][:limit].tolist()
    return {
        "total": len(selection.rows),
        "problem": problem and worded(problem),
        "story": selection.story and selection.story.headline,
        "any_topic": int(selection.any_topic.sum()),
        "topics": timeline.keys,
        "counts": timeline.counts(selection.any_topic)[0].tolist(),
        "volume": axis and _volume(selection, axis),
        "posts": [timeline.describe(row, selection.filters.query) for row in shown],
    }


def _volume(selection: Selection, axis: Axis) -> dict[str, Any]:
    timeline, wanted, periods = selection.timeline, selection.any_period, len(axis.calendar)
    totals = np.bincount(axis.places[wanted] + 1, minlength=periods + 1)
    undated = int(np.count_nonzero(wanted & timeline.posts.is_undated))
    return described(axis.calendar) | {
        "steps": axis.steps,
        "counts": timeline.counts(wanted, axis.places, periods).tolist(),
        "totals": totals[1:].tolist(),
        "undated": undated,
        "outside": int(totals[0]) - undated,
    }
