"""The papers' cleaning and stemming: from words to counts of terms."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList, starts_from
from ghirbal.errors import InputError
from ghirbal.features.folders import inside, under
from ghirbal.features.stages.stage import require, stored
from ghirbal.features.stages.term_cache import TermCache
from ghirbal.messages import say

NO_TERM = -1
WORD_LISTS = ("stop_words", "spellings")


class NoTermsError(InputError):
    """The training texts leave a method nothing to work with."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms of some training texts, commonest first. A term is the stem of an Arabic word."""

    stemmer: Stemmer
    stop_words: WordList
    spellings: WordList
    """Each term's commonest word, since a bare root is hard to read. Empty for a term that is withheld."""
    frequencies: NDArray[np.int64]
    """The number of training texts with each term."""
    _cache: TermCache = field(default_factory=TermCache, repr=False)

    @classmethod
    def fit(cls, batch: WordBatch, stemmer: str = "khoja", stop_words: Collection[str] | None = None) -> Self:
        named = Stemmer.named(stemmer)
        stops = _built_in_stop_words() if stop_words is None else _arabic_words(stop_words)
        kept = _commonest_first(batch, _is_content(batch.words, WordIndex(stops)))
        if len(kept) == 0:
            raise NoTermsError(say("training.no_terms"))
        terms, term_of_kept = named.stem(batch.words.take(kept)).distinct()
        spellings = batch.words.take(kept[np.unique(term_of_kept, return_index=True)[1]])
        term_of_word = np.full(len(batch.words), NO_TERM, np.int32)
        term_of_word[kept] = term_of_kept
        counts = count_terms(term_of_word[batch.word_ids], batch.text_starts, len(terms))
        frequencies = np.bincount(counts.indices, minlength=len(terms))
        order = np.argsort(-frequencies, kind="stable")
        return cls(named, stops, spellings.take(order), frequencies[order])

    def withholding(self, batch: WordBatch, private: NDArray[np.bool_]) -> Self:
        """The same terms in the same places, spelt with none of the `private` words of the training texts.

        A term that has no other word is withheld: it keeps its column, but no text is found to have it.
        """
        words = batch.words.take(_commonest_first(batch, ~private))
        found, firsts = np.unique(self._cache.terms(words, self._find_terms), return_index=True)
        chosen = np.full(len(self), len(words))
        chosen[found[found != NO_TERM]] = firsts[found != NO_TERM]
        spellings = WordList.joined([words, WordList.of([""])]).take(chosen)
        return type(self)(self.stemmer, self.stop_words, spellings, self.frequencies)

    @cached_property
    def terms(self) -> WordList:
        """Never stored, since a root may spell a private word."""
        return self.stemmer.stem(self.spellings)

    @property
    def is_spelt(self) -> NDArray[np.bool_]:
        return np.diff(self.spellings.starts) > 0

    def __len__(self) -> int:
        return len(self.spellings)

    def term_ids(self, batch: WordBatch) -> NDArray[np.int32]:
        """The term of each occurrence of a word, or `NO_TERM`."""
        return self._cache.terms(batch.words, self._find_terms)[batch.word_ids]

    def counts(self, batch: WordBatch) -> csr_array:
        """How often each text has each term."""
        return count_terms(self.term_ids(batch), batch.text_starts, len(self))

    def arrays(self) -> dict[str, NDArray]:
        arrays = inside("stemmer", self.stemmer.arrays()) | {"frequencies": self.frequencies}
        for name in WORD_LISTS:
            arrays |= inside(name, getattr(self, name).arrays())
        return arrays

    @classmethod
    def from_arrays(cls, stemmer: str, arrays: dict[str, NDArray]) -> Self:
        stop_words, spellings = (WordList.from_arrays(under(name, arrays)) for name in WORD_LISTS)
        frequencies = stored(arrays, "frequencies")
        require(frequencies, np.int64, (len(spellings),), low=1)
        read = cls(Stemmer.from_arrays(stemmer, under("stemmer", arrays)), stop_words, spellings, frequencies)
        hashes = read.terms.hashes[read.is_spelt]
        if len(read) == 0 or len(np.unique(hashes)) < len(hashes):
            raise ValueError("its terms are missing or repeated")
        return read

    def _find_terms(self, words: WordList) -> NDArray[np.int32]:
        stop_index, term_index = self._indexes
        found = term_index.find(self.stemmer.stem(words))
        found[~_is_content(words, stop_index)] = NO_TERM
        return found

    @cached_property
    def _indexes(self) -> tuple[WordIndex, WordIndex]:
        return WordIndex(self.stop_words), WordIndex(self.terms)


def count_terms(term_ids: NDArray[np.int32], text_starts: NDArray[np.int64], n_terms: int) -> csr_array:
    is_term = term_ids != NO_TERM
    terms, starts = term_ids[is_term], starts_from(is_term)[text_starts].astype(np.int32)
    counts = csr_array((np.ones(len(terms)), terms, starts), shape=(len(text_starts) - 1, n_terms))
    counts.sum_duplicates()
    return counts


def _commonest_first(batch: WordBatch, wanted: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The places of the wanted words that occur. Ties go by hash, so the rows' order makes no difference."""
    uses = np.bincount(batch.word_ids, minlength=len(batch.words))
    places = np.flatnonzero(wanted & (uses > 0))
    return places[np.lexsort((batch.words.hashes[places], -uses[places]))]


def _arabic_words(typed: Collection[str]) -> WordList:
    words = read_words(sorted(typed, key=str)).words
    return words.take(words.is_arabic())


def _is_content(words: WordList, stop_index: WordIndex) -> NDArray[np.bool_]:
    return words.is_arabic() & (stop_index.find(words) < 0)


@cache
def _built_in_stop_words() -> WordList:
    return WordList.of(default_stop_words())
