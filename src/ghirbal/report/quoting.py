"""Quote users' posts in a report, which is sent on to others."""

import re
from html import unescape

MASK = "•••"
_EMAIL = re.compile(r"[\w.+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
# Seven digits or more, in any script, however they are spaced: the shortest local phone number.
_DIGITS = re.compile(r"[+(]{0,2}\d(?:[ \xa0\u200e\u200f\u202a-\u202e().\-–]{0,3}\d){6,}")
_DATE_OR_AMOUNT = re.compile(
    r"(?:19|20)\d\d(?:[ \-–]+(?:19|20)\d\d|[-.]\d\d?[-.]\d\d?)|\d\d?[-.]\d\d?[-.](?:19|20)\d\d"
    r"|[1-9]\d{0,2}(?:\.\d{3})*\.000"
)
_LINE_BREAK = re.compile(r"<LF>|<CR>|<br ?/?>|\\n")


def masked(text: str, kept: int = 0) -> str:
    """Without e-mail addresses, and without phone numbers but for their last `kept` characters.

    >>> masked("+966 50 123-4567, ٠٥٠١٢٣٤٥٦٧, wa.me/966501234567, a.b@mail.com")
    '•••, •••, wa.me/•••, •••'
    >>> masked("2020-2021, 21.03.2025, 1.500.000, 1,234,567")
    '2020-2021, 21.03.2025, 1.500.000, 1,234,567'
    """

    def hidden(run: re.Match[str]) -> str:
        return run[0] if _DATE_OR_AMOUNT.fullmatch(run[0]) else MASK + run[0][len(run[0]) - kept :]

    return _DIGITS.sub(hidden, _EMAIL.sub(MASK, text))


def masked_name(name: object) -> str:
    """A source or a group, which in a chat may be a phone number. Enough is left to tell most apart.

    >>> masked_name("+966 50 123 4567")
    '•••567'
    """
    return masked(str(name), kept=3)


def quotable(text: str) -> str:
    """Masked, on one line, and without the marks that exports put for line breaks and signs.

    >>> quotable("first<LF>second &amp; 0501234567")
    'first second & •••'
    """
    return masked(" ".join(_LINE_BREAK.sub(" ", unescape(text)).split()))
