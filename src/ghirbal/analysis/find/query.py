"""The query language: plain words, `"a phrase"`, `-word`, `OR` and brackets."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ghirbal.analysis.find.negated import with_negators_apart
from ghirbal.arabic.texts import tokenize
from ghirbal.corpus.columns import as_column
from ghirbal.errors import InputError
from ghirbal.messages import say

DEEPEST_BRACKETS = 30
QUERY_SHOWN = 60

_OR = ("OR", "أو", "او")
_QUOTES = '"“”«»„'
_TOKEN = re.compile(
    rf"""(?P<phrase>[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}])
       | (?P<open_quote>[{_QUOTES}])
       | (?P<sign>[()]
           | (?:OR|AND|NOT)(?![^\s(){_QUOTES}])
           | (?<=\S\s)[أا]و(?=\s+\S)
           | (?<![^\s(])[-−–](?=[\w@\#({_QUOTES}]|[^\s\x00-\u206f]))
       | (?P<word>[^\s(){_QUOTES}]+)""",
    re.VERBOSE,
)
# Right-to-left keyboards and chat apps leave these around signs.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_HASHTAG = re.compile(r"#\w+")
_MENTION = re.compile(r"@[A-Za-z0-9_]+")


@dataclass(frozen=True)
class Words:
    """Plain words, normalised."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Quoted:
    words: tuple[str, ...]


@dataclass(frozen=True)
class AsTyped:
    """A mention, a link, a mark or a quoted hashtag, which is looked for as typed."""

    text: str


@dataclass(frozen=True)
class Without:
    part: "Query"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class ExamplePosts:
    texts: tuple[str | None, ...]


Query = Words | Quoted | AsTyped | Without | AllOf | AnyOf | ExamplePosts


def read_query(query: str | Iterable[str], words: bool = False) -> Query:
    """A query as typed, or example posts, which are not read for signs."""
    if isinstance(query, str):
        return parse(query)
    if not isinstance(query, Iterable) or isinstance(query, bytes):
        raise InputError(say("find.not_text", query=repr(query)[:QUERY_SHOWN]))
    if words:
        raise InputError(say("find.examples_by_words"))
    return ExamplePosts(tuple(as_column(query)))


def parse(text: str) -> Query:
    """`OR` binds more loosely than words side by side.

    >>> parse("كأس العالم OR -قطر")
    AnyOf(parts=(Words(words=('كاس', 'العالم')), Without(part=Words(words=('قطر',)))))
    """
    parser = _Parser(_DIRECTION_MARKS.sub("", text))
    query = parser.alternatives(depth=0)
    if parser.take(")"):
        raise parser.error("unopened_bracket")
    return query


def wanted_parts(query: Query) -> list[Query]:
    """What the query asks a post to have, and not to lack."""
    match query:
        case AllOf(parts) | AnyOf(parts):
            return [wanted for part in parts for wanted in wanted_parts(part)]
        case Without():
            return []
    return [query]


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [(token.lastgroup, token.group()) for token in _TOKEN.finditer(text)][::-1]

    def alternatives(self, depth: int) -> Query:
        if depth > DEEPEST_BRACKETS:
            raise self.error("too_deep", limit=DEEPEST_BRACKETS)
        options = [self._side_by_side(depth)]
        while self.take(*_OR):
            options.append(self._side_by_side(depth))
        if not all(options):
            raise self.error("lone_or" if options[1:] else "empty_part" if depth else "empty_query")
        parts = [option[0] if len(option) == 1 else AllOf(option) for option in options]
        return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))

    def take(self, *signs: str) -> bool:
        if is_next := self._is_next(*signs):
            self._tokens.pop()
        return is_next

    def error(self, kind: str, **values: object) -> InputError:
        return InputError(say(f"find.{kind}", query=self._text[:QUERY_SHOWN], **values))

    def _is_next(self, *signs: str) -> bool:
        return bool(self._tokens) and self._tokens[-1][0] == "sign" and self._tokens[-1][1] in signs

    def _side_by_side(self, depth: int) -> tuple[Query, ...]:
        """The plain words are one subject, wherever they stand. Stray marks count only alone."""
        words: list[str] = []
        parts: list[Query] = []
        marks: list[Query] = []
        while self._tokens and not self._is_next(*_OR, ")"):
            if self.take("AND"):
                continue
            is_bracket = self._is_next("(")
            part = Without(self._part(depth)) if self.take("NOT", *"-−–") else self._part(depth)
            if isinstance(part, Words) and not is_bracket:
                words += part.words
            elif isinstance(part, AsTyped) and not re.search(r"\w", part.text):
                marks.append(part)
            else:
                parts.append(part)
        return (*[Words(tuple(words))] * bool(words), *parts) or tuple(marks)

    def _part(self, depth: int) -> Query:
        if self.take("("):
            inside = self.alternatives(depth + 1)
            if not self.take(")"):
                raise self.error("open_bracket")
            return inside
        if not self._tokens or self._tokens[-1][0] == "sign":
            raise self.error("lone_minus")
        kind, typed = self._tokens.pop()
        if kind == "open_quote":
            raise self.error("open_quote")
        if kind == "phrase" and not (typed := typed[1:-1].strip()):
            raise self.error("empty_part")
        if kind == "phrase" and _HASHTAG.fullmatch(typed):
            return AsTyped(typed)
        words, mentions = tuple(tokenize(typed)), _MENTION.findall(typed)
        if not words:
            return AsTyped(mentions[0] if len(mentions) == 1 and "/" not in typed else typed)
        plain = Quoted(words) if kind == "phrase" else Words(with_negators_apart(words))
        return AllOf((plain, *map(AsTyped, mentions))) if mentions else plain
