"""A report as one HTML file, in Arabic and English, that loads and runs nothing."""

import os
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ghirbal.atomic import atomic_write
from ghirbal.errors import InputError
from ghirbal.messages import LANGUAGES, Message, in_language, say
from ghirbal.report.quoting import masked, masked_name, quotable


def render_page(template: str, heading: Message, title: str, language: str, **data: Any) -> str:
    """`template` fills the page under its heading, once in each language. The page opens in `language`.

    A template has `say` and `language`, and any `Message` that it prints comes out in that language.
    """
    if language not in LANGUAGES:
        raise InputError(say("report.no_such_language", language=language))
    versions = {
        one: Markup(
            _environment(one)
            .get_template("bilingual/version.html")
            .render(template=template, heading=heading, title=title, **data)
        )
        for one in sorted(LANGUAGES, key=lambda one: one != language)
    }
    page = _environment(language).get_template("bilingual/page.html")
    return page.render(versions=versions, title=title or heading)


def write_page(page: str, path: str | os.PathLike[str]) -> None:
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))


def environment(**settings: Any) -> Environment:
    """The templates of every report. Whatever they print is escaped."""
    return Environment(
        loader=PackageLoader("ghirbal.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **settings,
    )


def _environment(language: str) -> Environment:
    def worded(value: Any) -> Any:
        return in_language(value, language) if isinstance(value, Message) else value

    made = environment(finalize=worded)
    made.globals |= {"say": say, "language": language, "direction": "rtl" if language == "ar" else "ltr"}
    made.filters |= {"percent": _percent, "count": "{:,}".format, "masked": masked}
    made.filters["quotable"] = lambda text: quotable(worded(text))
    made.filters["group"] = lambda label: masked_name(worded(label))
    return made


def _percent(share: float) -> str:
    """
    >>> _percent(0.0004), _percent(0.034), _percent(0.02), _percent(0.456)
    ('0%', '3.4%', '2%', '46%')
    """
    return f"{round(100 * share, 1 if share < 0.1 else 0):g}%"
