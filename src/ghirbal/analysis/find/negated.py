"""Which of the posts' words are negated, so that لا يعمل is not taken for يعمل."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.negation import SHEEN, Negators
from ghirbal.arabic.negation_rules import negation_rules
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.lexicon import packaged_lexicon

# A post that says "without Messi" is still about him.
_OF_NOUNS = ("بدون", "وبدون", "بلا", "وبلا", "عدم", "وعدم")
JOINED_NEGATORS, _SHORTEST_JOINED = ("لا", "ما"), len("لايعمل")


class Negated(NamedTuple):
    """For each place among the words of all the posts."""

    governed: NDArray[np.bool_]
    """Both words of لا أستطيع الدخول."""
    first: NDArray[np.bool_]
    """The first of those."""
    denied: NDArray[np.bool_]
    """A verb or an adjective right after its negator, and the second verb of لم يعد يعمل."""


def negated_places(posts: WordBatch) -> Negated:
    negators, openers = _negators()
    words = posts.words
    may_negate = (openers.find(words) >= 0) | (words.letters[words.starts[1:] - 1] == SHEEN)
    places = np.flatnonzero(may_negate.take(posts.word_ids))
    # Few posts have a negator, and only those are spelt out.
    rows = np.unique(np.searchsorted(posts.text_starts, places, side="right") - 1)
    occurrences = posts.take(rows).occurrences()
    texts, negator, governed = negators.scopes(occurrences)
    of_nouns = np.isin(occurrences.words.hashes[negator], WordList.of(_OF_NOUNS).hashes)
    is_direct = (governed[:, 0] <= negator + 1) & ~of_nouns
    is_verb = occurrences.words.letters[occurrences.words.starts[governed.clip(0)]] == ord("ي")
    are_denied = is_direct[:, None] & (governed >= 0) & (is_verb | [True, False])

    moved = governed + (posts.text_starts[rows] - occurrences.text_starts[:-1])[texts, None]
    marks = Negated(*np.tile(joined_negations(words).take(posts.word_ids), (3, 1)))
    marks.governed[moved[governed >= 0]] = marks.first[moved[:, 0]] = marks.denied[moved[are_denied]] = True
    return marks


def joined_negations(words: WordList) -> NDArray[np.bool_]:
    """Verbs with their negator written onto them.

    >>> joined_negations(WordList.of(["لايعمل", "مايفتح", "مايكل", "مايكروسوفت"])).tolist()
    [True, True, False, False]
    """
    third = words.letters.take(words.starts[:-1] + 2, mode="clip")
    rows = np.flatnonzero((np.diff(words.starts) >= _SHORTEST_JOINED) & (third == ord("ي")))
    spelt, are_joined = words.take(rows).tolist(), np.zeros(len(words), np.bool_)
    is_known = packaged_lexicon().index.find(WordList.of(word[2:] for word in spelt)) >= 0
    are_joined[rows] = is_known & np.isin([word[:2] for word in spelt], JOINED_NEGATORS)
    return are_joined


def with_negators_apart(words: Sequence[str]) -> tuple[str, ...]:
    marked = zip(words, joined_negations(WordList.of(words)), strict=True)
    return tuple(
        part for word, is_joined in marked for part in ((word[:2], word[2:]) if is_joined else (word,))
    )


@cache
def _negators() -> tuple[Negators, WordIndex]:
    rules = negation_rules()
    openers = " ".join(rules[role] for role in ("negator", "before_verb", "also_relative"))
    return Negators(rules), WordIndex(WordList.of(openers.split()))
