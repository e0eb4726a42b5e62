"""The report on topics and their trend: one HTML file, in Arabic and English, that loads and runs nothing."""

import os
import tomllib
from importlib.resources import files
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from ghirbal.analysis.shares.result import Shares
from ghirbal.atomic import atomic_write
from ghirbal.errors import InputError
from ghirbal.report.trend_data import gather_trends

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery


def render_trends(
    result: Shares, title: str = "", language: str = "en", discovery: "Discovery | None" = None
) -> str:
    """It opens in `language`, and its reader can switch. A `discovery` supplies its own words and posts."""
    phrases = tomllib.loads((files("ghirbal.report") / "templates/trends/phrases.toml").read_text("utf-8"))
    if language not in phrases:
        raise InputError(f'There is no report in the language "{language}". Give {" or ".join(phrases)}.')
    environment = Environment(
        loader=PackageLoader("ghirbal.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "count": "{:,}".format}
    trends = gather_trends(result, discovery)
    return environment.get_template("trends/page.html").render(
        trends=trends, title=title, first=language, phrases=phrases
    )


def write_trends(
    result: Shares,
    path: str | os.PathLike[str],
    title: str = "",
    language: str = "en",
    discovery: "Discovery | None" = None,
) -> None:
    """Save a report on what `shares` returned."""
    page = render_trends(result, title, language, discovery)
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))


def _percent(share: float) -> str:
    """
    >>> _percent(0.0004), _percent(0.034), _percent(0.02), _percent(0.456)
    ('0%', '3.4%', '2%', '46%')
    """
    return f"{round(100 * share, 1 if share < 0.1 else 0):g}%"
