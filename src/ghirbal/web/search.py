"""Find posts by their words, whatever the spelling."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.texts import locate_words, read_words
from ghirbal.arabic.words import WordList


class Search:
    """Words match if their light stems do."""

    def __init__(self, texts: pl.Series) -> None:
        self._texts = texts
        self._stemmer = Stemmer.named("light")
        self.batch = read_words(texts)
        self._stems = self._stemmer.stem(self.batch.words).hashes

    def find(self, query: str) -> NDArray[np.bool_]:
        """Which posts have everything in the query."""
        found = np.ones(len(self.batch), np.bool_)
        for stem in self._stems_in(query):
            places = np.flatnonzero((self._stems == stem)[self.batch.word_ids])
            has_it = np.zeros_like(found)
            has_it[np.searchsorted(self.batch.text_starts, places, side="right") - 1] = True
            found &= has_it
        # Mentions and links are not words, so they are looked for as typed.
        for term in {term for term in query.split() if not locate_words(term)}:
            found &= self._texts.str.contains_any([term], ascii_case_insensitive=True).to_numpy()
        return found

    def spans(self, texts: list[str], query: str) -> list[list[tuple[int, int]]]:
        """Where each text has a word of the query."""
        wanted = self._stems_in(query)
        if len(wanted) == 0:
            return [[] for _ in texts]
        spans = []
        for located in map(locate_words, texts):
            hits = np.isin(self._stemmer.stem(WordList.of(word for word, _, _ in located)).hashes, wanted)
            spans.append([(start, end) for (_, start, end), hit in zip(located, hits, strict=True) if hit])
        return spans

    def _stems_in(self, query: str) -> NDArray[np.uint64]:
        return np.unique(self._stemmer.stem(read_words([query]).words).hashes)
