"""Find texts by their words, whatever the spelling."""

import re
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.word_forms import forms_of
from ghirbal.arabic.texts import locate_words, tokenize
from ghirbal.arabic.words import WordBatch, WordIndex, WordList

Phrase = list[frozenset[str]]
"""Words in a row, each as the forms that it may take."""
Term = list[Phrase]
"""Ways to write one part of a query."""

_QUOTED = re.compile('["“”«»„]([^"“”«»„]*)(?:["“”«»„]|$)')
# Names that begin with these are written both apart and as one word.
_FIRST_HALVES = {"عبد", "ابو", "بو", "بن"}
_SHORTEST_HALF = 3


class Search:
    """A text matches if it has every word of the query, and every quoted phrase as it stands."""

    def __init__(self, texts: pl.Series, batch: WordBatch) -> None:
        self._texts, self._batch, self._index = texts, batch, WordIndex(batch.words)
        self._last_parsed: tuple[str, list[Term]] = ("", [])

    def spans(self, text: str, query: str) -> list[tuple[int, int]]:
        """Where a text has the query's words."""
        located = locate_words(text) if query else []
        words = [word for word, _, _ in located]
        found: set[int] = set()
        for phrase in (phrase for term in self._terms(query) for phrase in term):
            for start in range(len(words) - len(phrase) + 1):
                if all(words[start + step] in forms for step, forms in enumerate(phrase)):
                    found.update(range(start, start + len(phrase)))
        return [located[place][1:] for place in sorted(found)]

    def find(self, query: str) -> NDArray[np.bool_]:
        found = np.ones(len(self._batch), np.bool_)
        for term in self._terms(query):
            has_it = np.zeros_like(found)
            for phrase in term:
                has_it[self._rows_with(phrase)] = True
            found &= has_it
        for literal in _literals(query):
            found &= self._texts.str.contains_any([literal], ascii_case_insensitive=True).to_numpy()
        found.flags.writeable = False
        return found

    def _terms(self, query: str) -> list[Term]:
        if (parsed := self._last_parsed)[0] != query:
            self._last_parsed = parsed = query, self._parse(query)
        return parsed[1]

    def _parse(self, query: str) -> list[Term]:
        quoted = [tokenize(phrase) for phrase in _QUOTED.findall(query)]
        terms = [[[frozenset([word]) for word in phrase]] for phrase in quoted if phrase]
        words = _with_names_joined(tokenize(_QUOTED.sub(" ", query)))
        loose = [[[self._forms(word)], *self._written_apart(word)] for word in words]
        for place, pair in enumerate(pairwise(words)):
            if min(map(len, pair)) >= _SHORTEST_HALF:
                for term in loose[place : place + 2]:
                    term.append([self._forms("".join(pair))])
        return terms + loose

    def _written_apart(self, word: str) -> list[Phrase]:
        halves = [(word[:place], word[place:]) for place in range(2, len(word) - _SHORTEST_HALF + 1)]
        return [
            [self._forms(first), self._forms(second)]
            for first, second in halves
            if (len(first) >= _SHORTEST_HALF or first in _FIRST_HALVES) and self._has(second)
        ]

    def _forms(self, word: str) -> frozenset[str]:
        forms = forms_of(word)
        return frozenset(np.array(forms)[self._index.find(WordList.of(forms)) >= 0].tolist())

    def _has(self, word: str) -> bool:
        return bool(self._index.find(WordList.of([word]))[0] >= 0)

    def _rows_with(self, phrase: Phrase) -> NDArray[np.int64]:
        if not all(phrase):
            return np.zeros(0, np.int64)
        word_ids, starts = self._batch.word_ids, self._batch.text_starts
        places = np.flatnonzero(self._marked(phrase[0]).take(word_ids))
        rows = np.searchsorted(starts, places, side="right") - 1
        fits = places + len(phrase) <= starts[rows + 1]
        for step, forms in enumerate(phrase[1:], 1):
            fits &= self._marked(forms)[word_ids.take(places + step, mode="clip")]
        return rows[fits]

    def _marked(self, forms: frozenset[str]) -> NDArray[np.bool_]:
        # The extra place takes the -1 of words that no text has.
        marks = np.zeros(len(self._batch.words) + 1, np.bool_)
        marks[self._index.find(WordList.of(forms))] = True
        return marks


def _with_names_joined(words: list[str]) -> list[str]:
    """
    >>> _with_names_joined(["وصل", "عبد", "الله", "الي", "ابو", "ظبي"])
    ['وصل', 'عبدالله', 'الي', 'ابوظبي']
    """
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in _FIRST_HALVES and len(word) >= _SHORTEST_HALF:
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _literals(query: str) -> set[str]:
    """Mentions and links are not words, so they are looked for as typed. Stray marks count only alone.

    >>> _literals("مصر ؟ @fan"), _literals("؟")
    ({'@fan'}, {'؟'})
    """
    others = {term for term in _QUOTED.sub(r" \1 ", query).split() if not tokenize(term)}
    return {term for term in others if re.search(r"\w", term)} or (set() if tokenize(query) else others)
