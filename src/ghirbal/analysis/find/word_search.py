"""Find posts by their words, whatever the spelling."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, pairwise, product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.negated import JOINED_NEGATORS, joined_negations
from ghirbal.analysis.find.query import AllOf, AnyOf, AsTyped, Query, Quoted, Without, Words, wanted_parts
from ghirbal.analysis.find.word_forms import forms_of, is_given_name, with_proclitics
from ghirbal.arabic.texts import locate_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.lexicon import packaged_lexicon

Phrase = list[WordList]
"""Words in a row, each as the forms that it may take."""

# Names that begin with these are written both apart and as one word.
_FIRST_HALVES = {"عبد", "ابو", "بو", "بن"}
_SHORTEST_HALF = 3
_NAME_ENDS = {"@": "(?:[^A-Za-z0-9_]|$)", "#": r"(?:\W|$)"}


def ways_to_write(words: Sequence[str], place: int) -> list[Phrase]:
    """One of a query's words, or the name that it is part of, written as one word or as two."""
    name = name_at(words, place)
    if len(name) > 1:
        apart = [forms_of(word) for word in name]
        joined = [
            [*apart[:at], forms_of(word + name[at + 1]), *apart[at + 2 :]]
            for at, word in enumerate(name[:-1])
            if word in _FIRST_HALVES
        ]
        return [apart, *joined]
    pairs = list(pairwise(words[max(place - 1, 0) : place + 2]))
    joined = [_as_typed(["".join(pair)]) for pair in pairs if _are_halves(*pair)]
    negated = WordList.of(map("".join, [*pairs, *product(JOINED_NEGATORS, name)]))
    return [[forms_of(*name)], *_written_apart(*name), *joined, [negated.take(joined_negations(negated))]]


def name_at(words: Sequence[str], place: int) -> Sequence[str]:
    """The word with those that it is bound to.

    >>> name_at(["زار", "فهد", "بن", "عبد", "الله", "جده"], 1), name_at(["مقتل", "بن", "لادن"], 1)
    (['فهد', 'بن', 'عبد', 'الله'], ['بن', 'لادن'])
    """

    def are_bound(first: int) -> bool:
        pair = words[max(first, 0) : first + 2]
        if len(pair) < 2:
            return False
        return is_given_name(pair[0]) if pair[1] == "بن" else pair[0] in _FIRST_HALVES and _are_halves(*pair)

    start = end = place
    while are_bound(start - 1):
        start -= 1
    while are_bound(end):
        end += 1
    return words[start : end + 1]


class WordSearch:
    def __init__(self, texts: pl.Series, posts: WordBatch) -> None:
        self.texts, self.posts, self.index = texts, posts, WordIndex(posts.words)

    def matches(self, query: Query) -> NDArray[np.bool_]:
        """A post must have every plain word, in any order and any of its forms."""
        match query:
            case AllOf(parts):
                return np.all([self.matches(part) for part in parts], axis=0)
            case AnyOf(parts):
                return np.any([self.matches(part) for part in parts], axis=0)
            case Without(part):
                return ~self.matches(part)
            case AsTyped(text):
                return self.texts.str.contains(_pattern(text)).fill_null(False).to_numpy()
        found = np.ones(len(self.posts), np.bool_)
        for phrases in _needed(query):
            found &= np.bincount(self.rows[self.places(phrases)], minlength=len(found)) > 0
        return found

    def places(self, phrases: list[Phrase]) -> NDArray[np.int64]:
        """Where the words of any of these phrases stand, among the words of all the posts."""
        word_ids, found = self.posts.word_ids, [np.zeros(0, np.int64)]
        for phrase in phrases:
            marks = [self._marked(forms) for forms in phrase]
            if not all(marked.any() for marked in marks):
                continue
            starts = np.flatnonzero(marks[0].take(word_ids))
            starts = starts[starts + len(phrase) <= self.posts.text_starts[self.rows[starts] + 1]]
            for step, marked in enumerate(marks[1:], 1):
                starts = starts[marked[word_ids[starts + step]]]
            found += (starts + step for step in range(len(phrase)))
        return np.concatenate(found)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The post of each place."""
        return np.repeat(np.arange(len(self.posts), dtype=np.int32), self.posts.lengths())

    def _marked(self, forms: WordList) -> NDArray[np.bool_]:
        marks, places = np.zeros(len(self.posts.words), np.bool_), self.index.find(forms)
        marks[places[places >= 0]] = True
        return marks


def spans(text: str, query: Query) -> list[tuple[int, int]]:
    """Where a text has what the query asks for, in order, as `text[start:end]`."""
    located = locate_words(text)
    words = WordList.of(word for word, _, _ in located).distinct()
    search = WordSearch(pl.Series(dtype=pl.String), WordBatch(*words, np.array([0, len(located)])))
    found: set[tuple[int, int]] = set()
    for part in wanted_parts(query):
        if isinstance(part, AsTyped):
            found.update(match.span(1) for match in re.finditer(_pattern(part.text), text))
        else:
            found.update(located[place][1:] for phrases in _needed(part) for place in search.places(phrases))
    ordered = sorted(found)
    return ordered[:1] + [span for before, span in pairwise(ordered) if span[0] >= before[1]]


def _needed(query: Query) -> list[list[Phrase]]:
    """A post needs one phrase of each list. One word in quotation marks has no other form."""
    if isinstance(query, Words):
        return [ways_to_write(query.words, place) for place in range(len(query.words))]
    assert isinstance(query, Quoted)
    return [[_as_typed(query.words) if len(query.words) > 1 else [WordList.of(query.words)]]]


def _as_typed(words: Sequence[str]) -> Phrase:
    """Just these words, though they may follow و, ب and the like."""
    return [WordList.of(with_proclitics(words[0])), *(WordList.of([word]) for word in words[1:])]


def _pattern(text: str) -> str:
    """A mention or a hashtag ends where its name does."""
    return f"(?i)({pl.escape_regex(text)})" + _NAME_ENDS.get(text[0], "") * (len(text) > 1)


def _are_halves(first: str, second: str) -> bool:
    return len(second) >= _SHORTEST_HALF and (len(first) >= _SHORTEST_HALF or first in _FIRST_HALVES)


def _written_apart(word: str) -> list[Phrase]:
    splits = [(word[:place], word[place:]) for place in range(len(word))]
    places = packaged_lexicon().index.find(WordList.of(half for split in splits for half in split))
    known = compress(splits, np.minimum(places[::2], places[1::2]) >= 0)
    return [_as_typed(halves) for halves in known if _are_halves(*halves)]
