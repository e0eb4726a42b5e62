"""Read Arabizi, which is Arabic typed in Latin letters and digits, as the likeliest words of a list."""

import re
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi_kernels import mark_prefixes, search_readings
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


class Candidates:
    """The words that Arabizi may be read as, commonest first."""

    def __init__(self, words: WordList, index: WordIndex) -> None:
        ranks = np.where(words.is_arabic(), np.arange(len(words)), LATIN_RANK)
        prefixes, priors = mark_prefixes(words.letters, words.starts), 1 / (ranks + ZIPF_OFFSET)
        self.for_kernel = index.slots, index.hashes, prefixes, priors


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
        self._tables = foreign, first_rules, _padded(typed), _padded(read), np.array(costs, np.float64)

    def read(self, words: WordList, candidates: Candidates) -> Readings:
        """A word that is not in Latin letters has no readings."""
        spellings = words.letters, words.starts, words.hashes
        return Readings(*search_readings(*spellings, *candidates.for_kernel, *self._tables))

    def state(self) -> tuple[dict[str, Any], NDArray[np.uint64]]:
        return {"rules": self.rules, "foreign_words": len(self.foreign)}, self.foreign

    @classmethod
    def from_state(cls, settings: dict[str, Any], foreign: NDArray) -> Self:
        if foreign.shape != (settings["foreign_words"],):
            raise ValueError("its list of foreign words has the wrong length")
        return cls(settings["rules"], foreign.astype(np.uint64))


def _padded(strings: tuple[str, ...]) -> NDArray[np.uint32]:
    """One row of code points for each, ending in at least one zero."""
    return np.array(strings, f"U{max(map(len, strings)) + 1}").view(np.uint32).reshape(len(strings), -1)
