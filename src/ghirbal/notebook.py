"""How results show in a notebook. Users' text is escaped, and runs in its own direction."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

MOST_ROWS = 30


def html_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The first rows of a table, for a `_repr_html_`.

    >>> "<td dir=auto>&lt;b&gt;</td><td dir=auto>0.123</td>" in html_table("", "ab", [("<b>", 0.12345)])
    True
    """
    shown = list(islice(rows, MOST_ROWS + 1))
    if len(shown) > MOST_ROWS:
        shown[-1] = ["…"] * len(headings)
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    cells = ("".join(f"<td dir=auto>{_cell(value)}</td>" for value in row) for row in shown)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<table><caption>{escape(caption)}</caption><thead><tr>{head}</tr></thead>{body}</table>"


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else escape(str(value))
