"""Give back the letters of cells that were escaped or garbled before they reached the file."""

import html
import re
from contextlib import suppress

import polars as pl
from charset_normalizer.md import mess_ratio

from ghirbal.files.sources.platforms import takeout_text

# ftfy is slow, so it sees only cells that have no Arabic and are not plain ASCII.
_BEYOND_ASCII = (
    r"[\xc2-\xff][^\x00-\x7f]|\\x[0-9a-f]{2}|\\u[0-9a-fA-F]{4}|&(?:amp;)?#(?:[0-9]{3}|[xX][0-9a-fA-F]{3})"
)
# Arrows, dingbats, emoji and their selectors. Box-drawing characters are left, as DOS code pages have them.
_PICTURES = re.compile("[\u2190-\u21ff\u2300-\u23ff\u25a0-\u2bff\ufe0f\U0001f000-\U0001faff]")


def repaired(column: pl.Series) -> tuple[pl.Series, int]:
    """The column, and how many of its cells changed.

    >>> cells = pl.Series(["Ù‡Ø¯Ù\\x81", r"\\u0647\\u062f\\u0641", "&#1607;&#1583;&#1601;", "café"])
    >>> repaired(cells)[0].to_list()
    ['هدف', 'هدف', 'هدف', 'café']
    """
    # Looking for one letter first is several times as fast as looking for any.
    places = (~column.str.contains("ا", literal=True) | column.str.starts_with('{"t')).arg_true()
    cells = column.gather(places)
    places = places.filter(
        cells.str.contains(_BEYOND_ASCII) & ~cells.str.contains("[ء-ي]") | cells.str.starts_with('{"t')
    )
    if not len(places):
        return column, 0
    cells = column.gather(places)
    distinct = cells.unique()
    fixed = cells.replace_strict(distinct, pl.Series([_repaired(cell) for cell in distinct]))
    return column.clone().scatter(places, fixed), int((fixed != cells).sum())


def is_garbled(texts: list[str]) -> bool:
    """Say whether texts are beyond repair: question marks for letters, or mojibake that ftfy left."""
    if sum(text.isascii() and "?? ??" in text for text in texts) > len(texts) / 2:
        return True
    sample = [text for text in dict.fromkeys(texts) if len(text) > 20][:30]
    return len(sample) > 3 and sum(map(_is_messy, sample)) > 0.8 * len(sample)


def _is_messy(text: str) -> bool:
    """Emoji and control characters would count as mess, but sound posts are full of them."""
    spaced = " ".join(_PICTURES.sub(" ", text).split())
    return mess_ratio("".join(filter(str.isprintable, spaced)), 1) > 0.2


def _repaired(cell: str) -> str:
    from ftfy import fix_encoding, fixes

    if (comment := takeout_text(cell)) is not None:
        return comment
    if "\\x" in cell or "\\u" in cell:
        with suppress(UnicodeError):
            cell = fixes.fix_surrogates(fixes.decode_escapes(re.sub(r"^b(['\"])(.*)\1$", r"\2", cell)))
    return fix_encoding(html.unescape(cell.replace("&amp;#", "&#")) if "#" in cell else cell)
