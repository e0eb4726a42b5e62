"""Read Arabizi, which is Arabic typed in Latin letters and digits, as the likeliest words of a list."""

import re
from threading import Lock
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi_kernels import PREFIX_BITS, READINGS, mark_prefixes, search_readings
from ghirbal.arabic.words import WordIndex, WordList

RULE = re.compile(r"([a-z0-9^$]{1,6})>(\w{0,4}):(\d(?:\.\d+)?)")
MOST_RULES = 1_000
ASCII = 128
MEMO_WORDS = 2**15
# By Zipf's law, a word's frequency is in proportion to 1 / (its rank + this).
ZIPF_OFFSET = 100
# Arabizi has far less English than English has, so all words in Latin letters count as this rare.
LATIN_RANK = 10_000


class Readings(NamedTuple):
    """Words × readings. What a word's probabilities lack of 1 is the chance that it is none of them."""

    places: NDArray[np.int32]
    probabilities: NDArray[np.float32]


class Candidates:
    """The words that Arabizi may be read as, commonest first, and the readings of recent words among them."""

    def __init__(self, words: WordList, index: WordIndex) -> None:
        ranks = np.where(words.is_arabic(), np.arange(len(words)), LATIN_RANK)
        prefixes, priors = np.zeros(PREFIX_BITS // 8, np.uint8), 1 / (ranks + ZIPF_OFFSET)
        mark_prefixes(words.letters, words.starts, prefixes)
        self.for_kernel = index.slots, index.hashes, prefixes, priors.astype(np.float32)
        shape = MEMO_WORDS, READINGS
        self.memo = np.zeros(MEMO_WORDS, np.uint64), np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        self.memo_lock = Lock()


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
        self._tables = foreign, first_rules, _counted(typed), _counted(read), np.array(costs, np.float64)

    def read(self, words: WordList, chosen: NDArray[np.int64], candidates: Candidates) -> Readings:
        """The readings of the words at the places `chosen`. One that is not in Latin letters has none."""
        spellings = words.letters, words.starts, words.hashes
        with candidates.memo_lock:
            return Readings(
                *search_readings(*spellings, chosen, candidates.memo, candidates.for_kernel, self._tables)
            )

    def state(self) -> tuple[dict[str, Any], NDArray[np.uint64]]:
        return {"rules": self.rules, "foreign_words": len(self.foreign)}, self.foreign

    @classmethod
    def from_state(cls, settings: dict[str, Any], foreign: NDArray) -> Self:
        if foreign.shape != (settings["foreign_words"],):
            raise ValueError("its list of foreign words has the wrong length")
        return cls(settings["rules"], foreign.astype(np.uint64))


def _counted(strings: tuple[str, ...]) -> NDArray[np.int32]:
    """A row for each: its length, and then its code points."""
    width = max(map(len, strings))
    return np.array([[len(one), *map(ord, one.ljust(width))] for one in strings], np.int32)
