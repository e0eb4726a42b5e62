"""The report on a file's stories."""

import os
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.shares.result import Shares
from ghirbal.analysis.stories.sections import details, sections
from ghirbal.analysis.stories.story import Stories, Story
from ghirbal.corpus.periods import Calendar
from ghirbal.messages import say
from ghirbal.report.bilingual import render_page, write_page
from ghirbal.report.quoting import masked_name
from ghirbal.report.time_charts import TimeAxis
from ghirbal.report.trend_data import overall_bars

CARDS, LINES = 10, 30
# A story's chart shows its own periods, and this many on each side.
PERIODS_AROUND = 7


class Chart(NamedTuple):
    axis: TimeAxis
    counts: NDArray[np.int64]


def render_briefing(found: Stories, shares: Shares, title: str = "", language: str = "en") -> str:
    """It opens in `language`, and its reader can switch. `shares` are those of the same posts."""
    calendar = found.calendar if found.calendar is not None and len(found.calendar) > 1 else None
    return render_page(
        "briefing/body.html",
        say("stories.heading"),
        title,
        language,
        found=found,
        sections=sections(found),
        details=lambda story: details(_with_masked_sources(story), found),
        whole=calendar and Chart(TimeAxis(calendar), calendar.posts),
        chart=partial(_chart, calendar),
        shares=shares,
        bars=overall_bars(shares),
        cards=CARDS,
        lines=LINES,
    )


def write_briefing(
    found: Stories, shares: Shares, path: str | os.PathLike[str], title: str = "", language: str = "en"
) -> None:
    """Save a report on what `stories` and `shares` returned."""
    write_page(render_briefing(found, shares, title, language), path)


def _with_masked_sources(story: Story) -> Story:
    sources = [source._replace(name=masked_name(source.name)) for source in story.sources]
    first = story.first_source and masked_name(story.first_source)
    return replace(story, sources=sources, first_source=first)


def _chart(calendar: Calendar | None, story: Story) -> Chart | None:
    if calendar is None or not story.counts:
        return None
    counts = np.array([story.counts.get(key, 0) for key in calendar.keys()])  # noqa: SIM118
    first, last = np.flatnonzero(counts)[[0, -1]].tolist()
    first, last = max(first - PERIODS_AROUND, 0), min(last + PERIODS_AROUND, len(calendar) - 1)
    ends = calendar.edges[first], calendar.edges[last]
    around = Calendar.of(pl.Series(ends), calendar.period, since=ends[0], until=ends[1])
    return Chart(TimeAxis(around), counts[first : last + 1])
