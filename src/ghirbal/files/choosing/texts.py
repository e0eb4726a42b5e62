"""Choose the text: the field with the most varied natural language, Arabic first. Names break ties."""

from collections.abc import Callable
from math import inf

from ghirbal.files.choosing.contents import Contents
from ghirbal.files.choosing.fields import Fields
from ghirbal.files.choosing.names import (
    LABEL_NAMES,
    POST_RANK,
    REPOST_WORDS,
    TEXT_NAMES,
    TEXT_RANK,
    TITLE_RANK,
    has_word,
    is_about_others,
    name_key,
    rank_name,
    text_rank,
)

# Shares of the best field's variety: below the first a field is no rival, and above the second it ties.
_RIVAL, _TIE = 0.1, 0.75


def likeliest_texts(fields: Fields, label: str | None = None) -> list[str]:
    """One field, or several that are equally likely, or none."""
    plain = [name for name in fields if name != label and name not in fields.nested]
    names = [name for name in plain if _could_be_text(name, fields)]
    if not names:
        # With no texts to judge, as in a file that is only a header, the name decides.
        named = [name for name in plain if text_rank(name) <= TITLE_RANK and not fields[name].numeric]
        return ([name for name in plain if name_key(name) == "text" or len(fields) == 1] or named)[:1]

    def prefer(test: Callable[[str], bool]) -> None:
        names[:] = list(filter(test, names)) or names

    def as_varied(name: str, share: float) -> bool:
        return fields[name].variety >= share * max(fields[other].variety for other in names)

    def prefer_least(rank: Callable[[str], tuple[float, ...]]) -> None:
        least = min(map(rank, names))
        prefer(lambda name: rank(name) == least)

    # Each test narrows the names, unless none would be left.
    prefer(lambda name: fields[name].is_prose or _is_short_post(name, fields))
    prefer(lambda name: not is_about_others(name))
    prefer(lambda name: not any(_repeats_beside(name, other, fields) for other in names))
    prefer(lambda name: as_varied(name, _RIVAL) or text_rank(name) <= TEXT_RANK)
    prefer(lambda name: fields[name].arabic)
    prefer_least(_rank_as_post)
    prefer(lambda name: as_varied(name, _TIE))
    prefer_least(_rank_by_any_word)
    # Of two fields with the same words, the shorter has less markup.
    best = min(names, key=lambda name: (-fields[name].variety, sum(map(len, fields[name].cells))))
    return [name for name in names if name == best or not fields[name].agrees_with(fields[best])]


def text_sources(text: str, fields: Fields) -> list[str]:
    """The fields that a row takes its text from: the first that it has filled."""
    chosen = fields[text]
    plain = [name for name in fields if name != text and name not in fields.nested]
    prose = [name for name in plain if fields[name].is_prose and fields[name].arabic == chosen.arabic]
    reposts = [
        name
        for name in prose
        if has_word(name, REPOST_WORDS) and rank_name(name, TEXT_NAMES) in (0, TEXT_RANK)
    ]
    same_name = [
        name
        for name in plain
        if max(text_rank(name), text_rank(text)) <= TEXT_RANK and text_rank(name) != text_rank(text)
        if not is_about_others(name)
        and (fields[name].agrees_with(chosen) or (name in prose and "." not in name))
    ]
    apart = [
        name
        for name in prose
        if ("." not in name or text_rank(name) <= POST_RANK) and _alternates(fields[name], chosen)
    ]
    titles = [
        name for name in prose if TEXT_NAMES.get(name_key(name)) == TITLE_RANK and not fields[name].repeats
    ]
    # A second run of a scraper may start after the rows that were sampled.
    later = [
        name
        for name in plain
        if not fields[name].cells and (text_rank(name) <= POST_RANK or name.startswith("column_"))
    ]
    reposts.sort(key=lambda name: (text_rank(name), -len(name)))
    fallbacks = [name for name in apart + later + titles if not is_about_others(name)]
    return list(dict.fromkeys([*reposts, *sorted([text, *same_name], key=text_rank), *fallbacks]))


def _alternates(field: Contents, text: Contents) -> bool:
    """Say whether a field holds the texts of the rows that lack one, and seldom any other."""
    return len({*field.rows} & {*text.rows}) <= _RIVAL * len(field.rows)


def _rank_as_post(name: str) -> tuple[float, ...]:
    """Usual names for a post come first, the least nested and then the most usual. All others tie."""
    return (name.count("."), text_rank(name)) if text_rank(name) <= POST_RANK else (inf,)


def _rank_by_any_word(name: str) -> tuple[float, ...]:
    rank = rank_name(name, TEXT_NAMES)
    return (inf if rank is None else rank,)


def _could_be_text(name: str, fields: Fields) -> bool:
    field = fields[name]
    if not field.cells or field.numeric or (name_key(name) in LABEL_NAMES and field.like_labels):
        return False
    return field.is_prose or field.arabic or text_rank(name) <= TITLE_RANK


def _is_short_post(name: str, fields: Fields) -> bool:
    """Under a usual name, texts may be a word or two, unless they are a few values that repeat."""
    few_values = fields[name].repeats and text_rank(name) > TEXT_RANK
    return text_rank(name) <= POST_RANK and not few_values and fields[name].variety > 0


def _repeats_beside(name: str, other: str, fields: Fields) -> bool:
    """Say whether a field is context that many rows share, such as a video's title beside its comments."""
    field, rival = fields[name], fields[other]
    fewer = 2 * field.distinct <= rival.distinct and field.variety <= rival.variety
    return field.repeats and fewer and (text_rank(name) > TEXT_RANK or field.distinct == 1)
