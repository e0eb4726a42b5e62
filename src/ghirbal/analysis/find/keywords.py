"""A query's plain words, and the other words of a file that can stand for them."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.find.negated import negated_places
from ghirbal.analysis.find.word_search import Phrase, name_at, ways_to_write
from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.words import WordList
from ghirbal.corpus.corpus import Corpus
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit

# Another word stands for a keyword not at all at this cosine, and wholly at 1.
UNLIKE = 0.4
# How far a word of the same root stands for it.
SAME_ROOT = 0.7
# A longer query goes by its vector alone.
MOST_KEYWORDS = 30
COMMON_WORDS, NEAREST_WORDS = 20_000, 50
_TWO_VERBS = re.compile(r"و?ب?ي\S+ وب?ي")


class Keyword(NamedTuple):
    phrases: list[Phrase]
    is_negated: bool
    like_words: NDArray[np.uint64]
    """Their hashes."""
    likenesses: NDArray[np.float32]
    """Under 1, which is for the keyword itself."""


class Wording(NamedTuple):
    """What a query by meaning asks for."""

    vector: NDArray[np.float32]
    keywords: list[Keyword]
    joined_verbs: list[int]
    """The keywords to which the next is an alternative, as in يعلق ويطفي."""


class Thesaurus:
    """The words of some posts, stop words apart."""

    def __init__(self, corpus: Corpus) -> None:
        words = corpus.words.words.take(corpus.stems.ids >= 0)
        self._hashes, self._roots, self._vectors = words.hashes, _roots(words), _unit_vectors(words)

    def wording(self, query: Corpus) -> Wording:
        """The keywords are the words that most of the query's texts have, stop words apart."""
        posts, places = query.bodies, _shared_places(query)
        words, spelt = posts.words.take(posts.word_ids[places]), posts.words.take(posts.word_ids).tolist()
        are_negated = negated_places(posts).first
        by_vector = (_unit_vectors(words) @ self._vectors.T - UNLIKE) / (1 - UNLIKE)
        likenesses = np.maximum(by_vector, np.float32(SAME_ROOT) * (_roots(words)[:, None] == self._roots))
        keywords = []
        for place, likeness in zip(places, likenesses.clip(max=np.nextafter(1, 0, dtype="f4")), strict=True):
            # سلمان is like نايف, and is someone else.
            like = np.flatnonzero(likeness > 0) if len(name_at(spelt, place)) == 1 else places[:0]
            ways = ways_to_write(spelt, place)
            keywords.append(Keyword(ways, are_negated[place], self._hashes[like], likeness[like]))
        pairs = map(" ".join, pairwise(words.tolist()))
        joined_verbs = [first for first, pair in enumerate(pairs) if _TWO_VERBS.match(pair)]
        return Wording(unit(query.plain_vectors(query.distinct).sum(axis=0)), keywords, joined_verbs)


def vocabulary_near(direction: NDArray[np.float32]) -> float:
    """The mean cosine of the nearest common words. Sport has many words of its own, and Messi few."""
    lexicon, places = packaged_lexicon(), _common_words()
    cosines = lexicon.project(places, direction)[:, 0] / np.maximum(lexicon.norms[places], np.float32(1e-9))
    return float(np.partition(cosines, -NEAREST_WORDS)[-NEAREST_WORDS:].mean())


def _shared_places(texts: Corpus) -> NDArray[np.int64]:
    """Where each stem that most of the texts have first stands."""
    stems, firsts = np.unique(texts.stems.ids[texts.bodies.word_ids], return_index=True)
    is_shared = np.append(2 * texts.stems.frequencies > len(texts.distinct), False)[stems]
    return np.sort(firsts[is_shared]) if is_shared.sum() <= MOST_KEYWORDS else firsts[:0]


def _roots(words: WordList) -> NDArray[np.uint64]:
    return Stemmer.named("khoja").stem(words).hashes


def _unit_vectors(words: WordList) -> NDArray[np.float32]:
    return unit(packaged_lexicon().embed(words))


@cache
def _common_words() -> NDArray[np.int32]:
    return np.flatnonzero(packaged_lexicon().words.take(np.arange(COMMON_WORDS)).is_arabic()).astype(np.int32)
