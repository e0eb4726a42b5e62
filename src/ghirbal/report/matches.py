"""The report on the posts that `find` returned."""

import os

import numpy as np

from ghirbal.analysis.find.counts import MatchCounts
from ghirbal.analysis.find.found import Found
from ghirbal.messages import say
from ghirbal.report.bilingual import render_page, write_page
from ghirbal.report.time_charts import TimeAxis

MOST_GROUPS, POSTS_SHOWN = 130, 5


def write_matches(found: Found, path: str | os.PathLike[str], title: str = "", language: str = "en") -> None:
    """It opens in `language`, and its reader can switch."""
    texts = found.table[found.text_column].head(found.matches).drop_nulls().unique(maintain_order=True)
    counts, notes = (
        found.by_group,
        [*found.notes, say(f"find.{'by_meaning' if found.by_meaning else 'exact'}")],
    )
    page = render_page(
        "matches/body.html",
        say("find.heading"),
        title,
        language,
        found=found,
        counts=counts,
        groups=counts.most_matched(MOST_GROUPS) if counts else [],
        trend=_trend(counts) if counts else None,
        best=texts.head(POSTS_SHOWN),
        weakest=texts.slice(POSTS_SHOWN).tail(POSTS_SHOWN if found.by_meaning else 0),
        notes=[*notes, *(counts.grouping.notes if counts else []), say("report.masked")],
    )
    write_page(page, path)


def _trend(counts: MatchCounts) -> dict[str, object] | None:
    calendar = counts.grouping.calendar
    if calendar is None:
        return None
    axis, matches, filled = TimeAxis(calendar), counts.by_period(), np.flatnonzero(calendar.posts)
    shares = matches[filled] / calendar.posts[filled]
    return {
        "axis": axis,
        "matches": matches,
        "chart": axis.steps(np.c_[filled, filled], shares, shares, shares),
    }
