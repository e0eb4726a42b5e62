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


def masked(text: str) -> str:
    """Without phone numbers and e-mail addresses.

    >>> masked("+966 50 123-4567, ٠٥٠١٢٣٤٥٦٧, wa.me/966501234567, a.b@mail.com")
    '•••, •••, wa.me/•••, •••'
    >>> masked("2020-2021, 21.03.2025, 1.500.000, 1,234,567")
    '2020-2021, 21.03.2025, 1.500.000, 1,234,567'
    """
    without_addresses = _EMAIL.sub(MASK, text)
    return _DIGITS.sub(lambda run: run[0] if _DATE_OR_AMOUNT.fullmatch(run[0]) else MASK, without_addresses)


def quotable(text: str) -> str:
    """Masked, on one line, and without the marks that exports put for line breaks and signs.

    >>> quotable("first<LF>second &amp; 0501234567")
    'first second & •••'
    """
    return masked(" ".join(_LINE_BREAK.sub(" ", unescape(text)).split()))
