"""The report on topics and their trend."""

import os
from typing import TYPE_CHECKING

from ghirbal.analysis.shares.result import Shares
from ghirbal.messages import say
from ghirbal.report.bilingual import render_page, write_page
from ghirbal.report.trend_data import gather_trends

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery


def render_trends(
    result: Shares, title: str = "", language: str = "en", discovery: "Discovery | None" = None
) -> str:
    """It opens in `language`, and its reader can switch. A `discovery` supplies its own words and posts."""
    trends = gather_trends(result, discovery)
    return render_page(
        "trends/body.html", say("trends.heading"), title, language, result=result, trends=trends
    )


def write_trends(
    result: Shares,
    path: str | os.PathLike[str],
    title: str = "",
    language: str = "en",
    discovery: "Discovery | None" = None,
) -> None:
    """Save a report on what `shares` returned."""
    write_page(render_trends(result, title, language, discovery), path)
