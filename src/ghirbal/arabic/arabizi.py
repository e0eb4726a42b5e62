"""Read Arabizi, which is Arabic typed in Latin letters and digits, as the likeliest words of a list."""

import re
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi_kernels import (
    LONGEST,
    MOST_STEPS,
    PREFIX_BITS,
    READINGS,
    list_unread,
    mark_prefixes,
    search_readings,
)
from ghirbal.arabic.words import WordIndex, WordList

RULE = re.compile(r"([a-z0-9^$]{1,6})>(\w{0,4}):(\d(?:\.\d+)?)")
MOST_RULES = 1_000
ASCII = 128
# By Zipf's law, a word's frequency is in proportion to 1 / (its rank + this).
ZIPF_OFFSET = 100
# Arabizi has far less English than English has, so all words in Latin letters count as this rare.
LATIN_RANK = 10_000


class Readings(NamedTuple):
    """Words × readings. What a word's probabilities lack of 1 is the chance that it is none of them."""

    places: NDArray[np.int32]
    probabilities: NDArray[np.float32]

    @classmethod
    def zeros(cls, *shape: int) -> Self:
        return cls(np.zeros(shape, np.int32), np.zeros(shape, np.float32))


class Candidates:
    """The words that Arabizi may be read as, commonest first."""

    def __init__(self, words: WordList, index: WordIndex) -> None:
        self.words, self.index = words, index

    @cached_property
    def for_kernel(self) -> tuple[NDArray, ...]:
        prefixes = np.zeros(PREFIX_BITS // 8, np.uint8)
        mark_prefixes(self.words.letters, self.words.starts, prefixes)
        ranks = np.arange(ZIPF_OFFSET, ZIPF_OFFSET + len(self.words), dtype=np.float32)
        ranks[~self.words.is_arabic()] = ZIPF_OFFSET + LATIN_RANK
        return self.index.slots, self.index.hashes, prefixes, np.reciprocal(ranks, out=ranks)


class Arabizi:
    """A noisy channel: `rules` say how a word is typed, and its place among the candidates how common it is.

    `foreign` has the sorted hashes of English and French words and names that only look like Arabizi.
    """

    def __init__(self, rules: str, foreign: NDArray[np.uint64]) -> None:
        matches = [RULE.fullmatch(rule) for rule in sorted(rules.split())]
        parsed = [match.groups() for match in matches if match]
        if not 0 < len(parsed) == len(matches) <= MOST_RULES:
            raise ValueError("its rules for Arabizi are malformed")
        self.rules, self.foreign = rules, foreign
        typed, read, costs = zip(*parsed, strict=True)
        first_rules = np.searchsorted([ord(letters[0]) for letters in typed], np.arange(ASCII + 1))
        self._tables = first_rules, _counted(typed), _counted(read), np.array(costs, np.float64)

    @cached_property
    def _foreign(self) -> WordIndex:
        return WordIndex(self.foreign)

    def read(self, words: WordList, candidates: Candidates) -> Readings:
        """A word that is not in Latin letters has no readings."""
        searched = may_be_arabizi(words, self._foreign.find(words))
        readings = Readings.zeros(len(words), READINGS)
        if len(searched):
            # The rules that fit a word, and the search's stack: each can have every rule for every letter.
            room = (LONGEST + 3) * len(self._tables[-1]) + MOST_STEPS + 1
            work = np.empty((3, room), np.int64), np.empty(room, np.uint64), np.empty(room, np.float64)
            tables = candidates.for_kernel, self._tables
            search_readings(words.letters, words.starts, searched, *tables, work, *readings)
        return readings

    def state(self) -> tuple[dict[str, Any], NDArray[np.uint64]]:
        return {"rules": self.rules, "foreign_words": len(self.foreign)}, self.foreign

    @classmethod
    def from_state(cls, settings: dict[str, Any], foreign: NDArray) -> Self:
        if foreign.shape != (settings["foreign_words"],):
            raise ValueError("its list of foreign words has the wrong length")
        return cls(settings["rules"], foreign.astype(np.uint64))


def may_be_arabizi(words: WordList, places: NDArray[np.int32]) -> NDArray[np.int64]:
    """Which of the words with no place look like Arabizi."""
    unread = np.empty(len(places), np.int64)
    return unread[: list_unread(places, words.letters, words.starts, unread)]


def _counted(strings: tuple[str, ...]) -> NDArray[np.int32]:
    """A row for each: its length, and then its code points."""
    width = max(1, *map(len, strings))
    return np.array([[len(one), *map(ord, one.ljust(width))] for one in strings], np.int32)
