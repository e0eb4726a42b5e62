"""Read Arabizi, which is Arabic typed in Latin letters and digits, as the likeliest words of a list."""

import re
from functools import cached_property
from typing import NamedTuple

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


class Arabizi:
    """A noisy channel: `rules` say how a word is typed, and its place in the list how common it is.

    `foreign` has the sorted hashes of English and French words and names that only look like Arabizi.
    """

    def __init__(self, rules: str, foreign: NDArray[np.uint64], words: WordList, index: WordIndex) -> None:
        matches = [RULE.fullmatch(rule) for rule in sorted(rules.split())]
        parsed = [match.groups() for match in matches if match]
        if not 0 < len(parsed) == len(matches) <= MOST_RULES:
            raise ValueError("its rules for Arabizi are malformed")
        self.rules, self.foreign, self.words, self.index = rules, foreign, words, index
        typed, read, costs = zip(*parsed, strict=True)
        self._rules = (
            np.searchsorted([ord(letters[0]) for letters in typed], np.arange(ASCII + 1)),
            *(_padded(side) for side in (typed, read)),
            np.array(costs, np.float64),
        )

    @cached_property
    def _known(self) -> tuple[NDArray, ...]:
        ranks = np.where(self.words.is_arabic(), np.arange(len(self.words)), LATIN_RANK)
        prefixes, priors = mark_prefixes(self.words.letters, self.words.starts), 1 / (ranks + ZIPF_OFFSET)
        return self.index.slots, self.index.hashes, prefixes, priors, self.foreign

    def read(self, words: WordList, chosen: NDArray[np.bool_]) -> Readings:
        """The readings of the `chosen` words. Any word that is not in Latin letters has none."""
        return Readings(
            *search_readings(words.letters, words.starts, words.hashes, chosen, *self._known, *self._rules)
        )


def _padded(strings: tuple[str, ...]) -> NDArray[np.uint32]:
    """One row of code points for each, ending in at least one zero."""
    return np.array(strings, f"U{max(map(len, strings)) + 1}").view(np.uint32).reshape(len(strings), -1)
