"""Find the words that negators govern."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import ARABIC_BLOCK, Occurrences, WordIndex, WordList
from ghirbal.compiling import kernel, subroutine

# Saved models depend on all of these.
ROLES = (
    "negator",
    "before_verb",
    "also_relative",
    "before_relative",
    "closing",
    "skipped",
    "not_circumfixed",
)
NEGATOR, BEFORE_VERB, ALSO_RELATIVE, BEFORE_RELATIVE, CLOSING, SKIPPED, NOT_CIRCUMFIXED = (
    1 << bit for bit in range(len(ROLES))
)
# A negator governs this many words at most, and none that is further away than this.
GOVERNED, REACH = 2, 3
SHORTEST_CIRCUMFIXED = 5
CIRCUMFIX = re.compile("^و?ما?|ش$")
ALEF, LAM, MEEM, WAW, SHEEN = map(ord, "الموش")
VERB_PREFIXES = tuple(map(ord, "اينتب"))


class Scopes(NamedTuple):
    """One row for each negation. Its numbers are places among the occurrences."""

    texts: NDArray[np.int64]
    negators: NDArray[np.int64]
    governed: NDArray[np.int64]
    """Negations × `GOVERNED`, with -1 for none. A verb between ما and ش is its own negator."""


class Negators:
    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = {role: str(rules[role]) for role in ROLES}
        roles: dict[str, int] = {}
        for bit, words in enumerate(self.rules.values()):
            for word in words.split():
                roles[word] = roles.get(word, 0) | 1 << bit
        self._index, self._roles = WordIndex(WordList.of(roles)), np.array([*roles.values(), 0], np.uint8)

    def scopes(self, texts: Occurrences) -> Scopes:
        words, text_starts = texts
        found = _find_scopes(self._roles[self._index.find(words)], words.letters, words.starts, text_starts)
        return Scopes(found[:, 0], found[:, 1], found[:, 2:])


def without_circumfix(word: str) -> str:
    """
    >>> [without_circumfix(word) for word in ("ماعجبنيش", "ومحبيتش", "ارتحتش")]
    ['عجبني', 'حبيت', 'ارتحت']
    """
    return CIRCUMFIX.sub("", word)


@kernel
def _find_scopes(
    roles: NDArray, letters: NDArray, starts: NDArray, text_starts: NDArray
) -> NDArray[np.int64]:
    scopes, count = np.empty((len(roles), 2 + GOVERNED), np.int64), 0
    for text in range(len(text_starts) - 1):
        first, end = text_starts[text], text_starts[text + 1]
        negator, taken = -1, 0
        for word in range(first, end):
            after_ma = word > first and roles[word - 1] & ALSO_RELATIVE != 0
            circumfixed = roles[word] == 0 and _is_circumfixed(
                letters, starts[word], starts[word + 1], after_ma
            )
            if circumfixed or (word + 1 < end and _negates(roles, letters, starts, word, first, negator)):
                negator, taken = word, 0
                if not circumfixed:
                    continue
            if negator < 0 or taken == GOVERNED or word > negator + REACH:
                continue
            initial = letters[starts[word]]
            if (
                roles[word] & CLOSING
                or not ARABIC_BLOCK[0] <= initial <= ARABIC_BLOCK[1]
                or (taken and initial == WAW)
            ):
                taken = GOVERNED
            elif not roles[word] & SKIPPED:
                if taken == 0:
                    scopes[count, 0], scopes[count, 1] = text, negator
                    for column in range(GOVERNED):
                        scopes[count, 2 + column] = -1
                    count += 1
                scopes[count - 1, 2 + taken] = word
                taken += 1
    return scopes[:count]


@subroutine
def _negates(roles: NDArray, letters: NDArray, starts: NDArray, word: int, first: int, earlier: int) -> bool:
    if not roles[word] & (BEFORE_VERB | ALSO_RELATIVE):
        return roles[word] & NEGATOR != 0
    following = starts[word + 1]
    if starts[word + 2] - following > 2 and letters[following] == ALEF and letters[following + 1] == LAM:
        return False
    if roles[word] & ALSO_RELATIVE:
        return word == first or not roles[word - 1] & BEFORE_RELATIVE
    # Before anything but a verb لا is usually "no", unless it goes on with a negation: ليس نظيفا ولا مريحا.
    return letters[following] in VERB_PREFIXES or (earlier >= 0 and word <= earlier + REACH)


@subroutine
def _is_circumfixed(letters: NDArray, start: int, end: int, after_ma: bool) -> bool:
    if end - start < SHORTEST_CIRCUMFIXED or letters[end - 1] != SHEEN:
        return False
    return after_ma or letters[start] == MEEM or (letters[start] == WAW and letters[start + 1] == MEEM)
