"""Kernels that recognise what stands in a post without being its words: links, mentions, escapes, HTML."""

from numpy.typing import NDArray

from ghirbal.compiling import subroutine

LONGEST_HOST = 80
LONGEST_ENTITY = 8
LONGEST_TAG = 500
SPACE, DOT, SLASH, AT_SIGN, UNDERSCORE, HYPHEN, AMPERSAND, SEMICOLON, BACKSLASH = b" ./@_-&;\\"
TAG_START, TAG_END, EQUALS, HASH = b"<>=#"
LOWER_CASE_BIT = 0x20


@subroutine
def _is_letter(code: int) -> bool:
    return (code | LOWER_CASE_BIT >= 97) & (code | LOWER_CASE_BIT <= 122)


@subroutine
def _is_alphanumeric(code: int) -> bool:
    return _is_letter(code) | (code >= 48) & (code <= 57)


@subroutine
def _has(buffer: NDArray, at: int, end: int, pattern: tuple[int, int, int, int]) -> bool:
    """Whether `pattern` stands at `at`, in either letter case. A zero matches anything."""
    if at + len(pattern) > end:
        return False
    for offset in range(len(pattern)):
        wanted = pattern[offset]
        if wanted and buffer[at + offset] | LOWER_CASE_BIT != wanted | LOWER_CASE_BIT:
            return False
    return True


WWW, SCHEME_END, RETWEET = tuple(b"www."), tuple(b"://\0"), tuple(b"rt @")


@subroutine
def _starts_link(buffer: NDArray, at: int, end: int) -> bool:
    """Whether `scheme://`, `www.` or `host.name/` starts here."""
    place, named_host = at, False
    while place < min(end, at + LONGEST_HOST):
        if buffer[place] == DOT:
            named_host = place + 2 < end and _is_letter(buffer[place + 1]) and _is_letter(buffer[place + 2])
            if place + 1 == end or not _is_alphanumeric(buffer[place + 1]):
                break
        elif not _is_alphanumeric(buffer[place]) and buffer[place] != HYPHEN:
            break
        place += 1
    has_path = named_host and place < end and buffer[place] == SLASH
    return has_path or _has(buffer, place, end, SCHEME_END) or _has(buffer, at, end, WWW)  # type: ignore[arg-type]


@subroutine
def _end_of_link(buffer: NDArray, at: int, end: int) -> int:
    """A link ends at a space, or where other script is typed straight after it. Its path may be Arabic."""
    after_alphanumeric = False
    while at < end:
        code = buffer[at]
        glued = code >= 0x80 and (after_alphanumeric or not 0x600 <= code <= 0x6FF)
        if code <= SPACE or code == BACKSLASH or glued:
            break
        after_alphanumeric, at = _is_alphanumeric(code), at + 1
    return at


@subroutine
def _end_of_tag(buffer: NDArray, at: int, end: int) -> int:
    """A tag is a name alone, or with `/` or `=` after it. So "a<b and c>d" has none."""
    place = name = at + 1 + (at + 1 < end and buffer[at + 1] == SLASH)
    while place < end and _is_alphanumeric(buffer[place]):
        place += 1
    if place == end or not _is_letter(buffer[name]):
        return at
    is_tag = buffer[place] == TAG_END
    for _ in range(LONGEST_TAG):
        if place == end or buffer[place] == TAG_START:
            break
        code, place = buffer[place], place + 1
        if code == TAG_END:
            return place if is_tag else at
        is_tag |= (code == EQUALS) | (code == SLASH)
    return at


@subroutine
def end_of_markup(buffer: NDArray, at: int, end: int, skips_html: bool) -> int:
    """Where the markup that starts at `at` ends, or `at` if none starts there."""
    code, place = buffer[at], at + 1
    if code == AT_SIGN:
        while place < end and (_is_alphanumeric(buffer[place]) | (buffer[place] == UNDERSCORE)):
            place += 1
        return place
    if code == BACKSLASH:
        # Some exports write a line break as the two characters \n.
        return place + 1 if place < end and (buffer[place] == 110) | (buffer[place] == 114) else at
    if code == AMPERSAND:
        numeric = skips_html and place < end and buffer[place] == HASH
        place += numeric
        while place < min(end, at + LONGEST_ENTITY + numeric) and (
            _is_alphanumeric(buffer[place]) if numeric else _is_letter(buffer[place])
        ):
            place += 1
        return place + 1 if at + 2 < place < end and buffer[place] == SEMICOLON else at
    if code == TAG_START and skips_html:
        return _end_of_tag(buffer, at, end)
    if not _is_letter(code):
        return at
    if _has(buffer, at, end, RETWEET):  # type: ignore[arg-type]
        return at + 2
    return _end_of_link(buffer, at, end) if _starts_link(buffer, at, end) else at
