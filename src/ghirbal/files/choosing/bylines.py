"""Choose the source, which is the outlet, author or channel that a post is from, and an article's title."""

import re

from ghirbal.files.choosing.contents import Contents
from ghirbal.files.choosing.fields import Fields
from ghirbal.files.choosing.names import (
    OF_OTHER_POSTS,
    SOURCE_NAMES,
    TEXT_NAMES,
    TITLE_RANK,
    has_word,
    is_about_others,
    name_key,
    rank_name,
)

# Words that may stand beside a source's usual name, as in `authorDisplayName` or `source_id`.
_NAMING = {*name_key("name names display screen title news media unique id اسم").split()}
_HANDLE_OR_DOMAIN = re.compile(r"@\w+|(?:[\w-]+\.)+(?:com|net|org|info|news|tv|[a-z]{2})")
# A column named `source` may hold the platform, X's app, or a link to the post.
_NOT_A_NAME = re.compile(
    r"(?i)^(?:twitter|x|facebook|youtube|instagram)$|<a |twitter (?:for|web)|://[^/]+/[^/]+/."
)
_MAX_NAME_WORDS = 8
_TITLES = {name: rank for name, rank in TEXT_NAMES.items() if rank == TITLE_RANK}


def likeliest_source(fields: Fields, taken: set[str | None]) -> str | None:
    """A field with a usual name or, failing that, of handles or domains. Names come before IDs."""
    ranks = {}
    for name, field in fields.items():
        if (
            name in taken
            or name in fields.nested
            or not _holds_names(field)
            or has_word(name, OF_OTHER_POSTS)
        ):
            continue
        if (rank := _rank_as_source(name)) is not None:
            is_id = "id" in name_key(name).split()
            if is_id or not field.numeric or rank == SOURCE_NAMES["user"]:
                ranks[name] = is_id or field.numeric, rank, name.count("."), -len(field.cells)
        elif "." not in name and field.repeats and all(map(_HANDLE_OR_DOMAIN.fullmatch, field.cells)):
            ranks[name] = True, len(SOURCE_NAMES), 0, 0
    return min(ranks, key=ranks.__getitem__, default=None)


def _holds_names(field: Contents) -> bool:
    others = sum(_NOT_A_NAME.search(cell) is not None for cell in field.cells)
    return others < len(field.cells) / 2 and field.words <= _MAX_NAME_WORDS


def _rank_as_source(name: str) -> int | None:
    """`user.name` is a source, where `user.followers` and `user_location` are not."""
    path = name_key(name).split()
    if (rank := SOURCE_NAMES.get(name_key(name.rpartition(".")[2]))) is not None and len(path) <= 3:
        return rank
    is_named = all(word in SOURCE_NAMES or word in _NAMING for word in path)
    return rank_name(name, SOURCE_NAMES) if is_named else None


def likeliest_title(fields: Fields, text: str, taken: set[str | None]) -> str | None:
    """A title that many rows share is a video's or a thread's, and not the post's own."""
    titles = [
        name
        for name, field in fields.items()
        if name not in taken and name not in fields.nested and text in fields
        if rank_name(name, _TITLES) is not None and not is_about_others(name)
        if field.variety and not field.repeats and field.words < fields[text].words
    ]
    return min(titles, key=lambda name: (not fields[name].arabic, len(name)), default=None)
