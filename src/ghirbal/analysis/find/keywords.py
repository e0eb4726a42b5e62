"""A query's plain words, as the lexicon sees them."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.find.word_search import name_at, ways_to_write
from ghirbal.arabic.negation import Negators
from ghirbal.arabic.negation_rules import negation_rules
from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.words import WordList
from ghirbal.corpus.corpus import Corpus
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit

# Another word stands for a keyword not at all at this cosine, and wholly at 1.
UNLIKE = 0.4
# Such words are looked for among this many of the lexicon's commonest.
KNOWN_WORDS = 60_000
# A longer query goes by its vector alone.
MOST_KEYWORDS = 30
COMMON_WORDS, NEAREST_WORDS = 20_000, 50
_TWO_VERBS = re.compile(r"و?ب?ي\S+ وب?ي")


class Keywords:
    """Those of the texts' words that most of them have: of a typed query, all but its stop words."""

    def __init__(self, texts: Corpus) -> None:
        self.vector = unit(texts.plain_vectors(texts.distinct).sum(axis=0))
        occurrences, places = texts.bodies.occurrences(), _shared_places(texts)
        words, spelt = occurrences.words.take(places), occurrences.words.tolist()
        self.phrases = [ways_to_write(spelt, place) for place in places]
        self.are_negated = np.isin(places, negators().scopes(occurrences).governed[:, 0])
        self.are_names = np.array([len(name_at(spelt, place)) > 1 for place in places], np.bool_)
        self.joined_verbs = [
            first for first, pair in enumerate(pairwise(words.tolist())) if _TWO_VERBS.match(" ".join(pair))
        ]
        """Each keyword that is an alternative to the next, as in يعلق ويطفي."""
        self.roots = roots_of(words)
        self.likenesses = np.zeros((len(places), KNOWN_WORDS + 1), np.float32)
        """Of each keyword to each of the known words, and last to any other word. All are under 1."""
        if len(places):
            cosines = _cosines(KNOWN_WORDS, unit(packaged_lexicon().embed(words)))
            self.likenesses[:, :-1] = ((cosines - UNLIKE) / (1 - UNLIKE)).clip(
                0, np.nextafter(1, 0, dtype="f4")
            )

    def __len__(self) -> int:
        return len(self.phrases)


def vocabulary_near(direction: NDArray[np.float32]) -> float:
    """The mean cosine of the nearest common words. Sport has many words of its own, and Messi few."""
    cosines = _cosines(COMMON_WORDS, direction[None])[0, _are_arabic()]
    return float(np.partition(cosines, -NEAREST_WORDS)[-NEAREST_WORDS:].mean())


def roots_of(words: WordList) -> NDArray[np.uint64]:
    return Stemmer.named("khoja").stem(words).hashes


@cache
def negators() -> Negators:
    return Negators(negation_rules())


def _shared_places(texts: Corpus) -> NDArray[np.int64]:
    """Where each stem that most of the texts have first stands."""
    stems, firsts = np.unique(texts.stems.ids[texts.bodies.word_ids], return_index=True)
    is_shared = np.append(2 * texts.stems.frequencies > len(texts.distinct), False)[stems]
    return np.sort(firsts[is_shared]) if is_shared.sum() <= MOST_KEYWORDS else firsts[:0]


def _cosines(count: int, directions: NDArray[np.float32]) -> NDArray[np.float32]:
    """Directions × the lexicon's commonest words."""
    lexicon, places = packaged_lexicon(), np.arange(count, dtype=np.int32)
    return lexicon.project(places, directions.T).T / np.maximum(lexicon.norms[:count], np.float32(1e-9))


@cache
def _are_arabic() -> NDArray[np.bool_]:
    return packaged_lexicon().words.take(np.arange(COMMON_WORDS)).is_arabic()
