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
from ghirbal.features.stages.stage import inside, require, stored, under
from ghirbal.features.stages.term_cache import TermCache

NO_TERM = -1
WORD_LISTS = ("stop_words", "terms", "spellings")


class NoTermsError(InputError):
    """The training texts leave a method nothing to work with."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms of some training texts, commonest first. A term is the stem of an Arabic word."""

    stemmer: Stemmer
    stop_words: WordList
    terms: WordList
    spellings: WordList
    """Each term's commonest word, since a bare root is hard to read."""
    frequencies: NDArray[np.int64]
    """The number of training texts with each term."""
    _cache: TermCache = field(default_factory=TermCache, repr=False)

    @classmethod
    def fit(cls, batch: WordBatch, stemmer: str = "khoja", stop_words: Collection[str] | None = None) -> Self:
        named = Stemmer.named(stemmer)
        stops = (
            _built_in_stop_words() if stop_words is None else read_words(sorted(stop_words, key=str)).words
        )
        uses = np.bincount(batch.word_ids, minlength=len(batch.words))
        kept = np.flatnonzero((uses > 0) & _is_content(batch.words, WordIndex(stops)))
        if len(kept) == 0:
            raise NoTermsError(
                "The texts hold nothing but stop words, Latin words, numbers and symbols, which the papers' "
                "methods remove. Give Arabic texts, or use the method auto."
            )
        # Ties go by hash, so that the order of the rows makes no difference.
        kept = kept[np.lexsort((batch.words.hashes[kept], -uses[kept]))]
        terms, term_of_kept = named.stem(batch.words.take(kept)).distinct()
        spellings = batch.words.take(kept[np.unique(term_of_kept, return_index=True)[1]])
        term_of_word = np.full(len(batch.words), NO_TERM, np.int32)
        term_of_word[kept] = term_of_kept
        counts = count_terms(term_of_word[batch.word_ids], batch.text_starts, len(terms))
        frequencies = np.bincount(counts.indices, minlength=len(terms))
        order = np.argsort(-frequencies, kind="stable")
        return cls(named, stops, terms.take(order), spellings.take(order), frequencies[order])

    def __len__(self) -> int:
        return len(self.terms)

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
        stop_words, terms, spellings = (WordList.from_arrays(under(name, arrays)) for name in WORD_LISTS)
        frequencies = stored(arrays, "frequencies")
        require(frequencies, np.int64, (len(terms),), low=1)
        if not 0 < len(terms) == len(spellings) == len(np.unique(terms.hashes)):
            raise ValueError("its terms are missing, repeated or not all spelt")
        return cls(
            Stemmer.from_arrays(stemmer, under("stemmer", arrays)), stop_words, terms, spellings, frequencies
        )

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


def _is_content(words: WordList, stop_index: WordIndex) -> NDArray[np.bool_]:
    return words.is_arabic() & (stop_index.find(words) < 0)


@cache
def _built_in_stop_words() -> WordList:
    return WordList.of(default_stop_words())
