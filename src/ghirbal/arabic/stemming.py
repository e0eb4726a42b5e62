"""Roots and light stems."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise

import numpy as np

from ghirbal.arabic.stem_kernels import MAX_RADICALS, stem_words
from ghirbal.arabic.stem_tables import LAYOUT, lay_out, packaged_arrays
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList
from ghirbal.errors import InputError
from ghirbal.messages import say

STEMMERS = ("khoja", "light", "none")


class Stemmer:
    """Cuts normalised words to their roots (`khoja`) or light stems (`light`), or leaves them (`none`).

    >>> Stemmer.named("light").stem(WordList.of(["والمكتبات", "iphone"])).tolist()
    ['مكتب', 'iphone']
    """

    def __init__(self, name: str, arrays: Mapping[str, np.ndarray]) -> None:
        if name not in STEMMERS:
            raise InputError(say("texts.no_such_stemmer", name=name, stemmers=STEMMERS))
        self.name = name
        self._tables = None if name == "none" else lay_out(arrays)
        self._arrays = {} if name == "none" else {key: arrays[key] for key in LAYOUT}

    @staticmethod
    @cache
    def named(name: str) -> "Stemmer":
        """A stemmer with the package's own tables."""
        return Stemmer(name, {} if name == "none" else packaged_arrays())

    @classmethod
    def from_arrays(cls, name: str, arrays: Mapping[str, np.ndarray]) -> "Stemmer":
        """The stemmer whose `arrays()` these were. Raises ValueError if they are damaged."""
        return cls(name, arrays)

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything that decides a stem, for a model file."""
        return dict(self._arrays)

    def __reduce__(self) -> tuple[type, tuple]:
        return Stemmer, (self.name, self._arrays)

    def stem(self, words: WordList) -> WordList:
        """One stem for each word."""
        if self._tables is None:
            return words
        letters = np.empty(len(words.letters) + MAX_RADICALS * len(words), np.uint32)
        starts = np.zeros(len(words) + 1, np.int64)
        stem_words(self._tables, words.letters, words.starts, self.name == "khoja", letters, starts)
        return WordList.packed(letters, starts)


def root(word: str) -> str:
    """The word's root, or its light stem if it has none. A hamza in a root is written أ.

    >>> root("والمُسْتَخْدِمُونَ"), root("اتصالات"), root("بباريس")
    ('خدم', 'وصل', 'بباريس')
    """
    return roots([word])[0]


def roots(words: Iterable[str]) -> list[str]:
    """`root` of each word, many times faster than calling it in a loop.

    >>> roots(["يقولون", "الأسئلة"])
    ['قول', 'سأل']
    """
    return _stem_each(words, Stemmer.named("khoja"))


def light_stem(word: str) -> str:
    """The word without its article, conjunction and commonest endings (Light10).

    >>> light_stem("والوزير"), light_stem("وزير")
    ('وزير', 'وزير')
    """
    return _stem_each([word], Stemmer.named("light"))[0]


def _stem_each(typed: Iterable[str], stemmer: Stemmer) -> list[str]:
    """An entry that holds several words gives their stems, with spaces between; one with none gives ""."""
    batch = read_words(typed)
    stems = stemmer.stem(batch.words).take(batch.word_ids).tolist()
    if (batch.lengths() == 1).all():
        return stems
    return [" ".join(stems[start:end]) for start, end in pairwise(batch.text_starts.tolist())]
