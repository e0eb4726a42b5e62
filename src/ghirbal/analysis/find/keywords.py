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
from ghirbal.arabic.texts import tokenize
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
_CONSTRUCT = re.compile(r"(?<!\S)(?!و?ال)\S+ ال")
_TWO_VERBS = re.compile(r"و?ب?ي\S+ وب?ي")


class Keyword(NamedTuple):
    phrases: list[Phrase]
    is_negated: bool
    vector: NDArray[np.float32]
    like_words: NDArray[np.uint64]
    """Their hashes."""
    likenesses: NDArray[np.float32]
    """Under 1, which is for the keyword itself."""


class Wording(NamedTuple):
    """What a query by meaning asks for."""

    vector: NDArray[np.float32]
    keywords: list[Keyword]
    is_phrase: bool
    """Whether one word narrows another, as in سوق العمل or لا يفتح. In a list, each names the subject."""
    joined_verbs: list[int]
    """The keywords to which the next is an alternative, as in يعلق ويطفي."""
    skips_footers: bool = True
    """It does, unless the query is most of a footer."""


class Thesaurus:
    """The words of some posts, stop words apart."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, words = corpus, corpus.words.words.take(corpus.stems.ids >= 0)
        self._hashes, self._roots, self._vectors = (
            words.hashes,
            _roots(words),
            unit(packaged_lexicon().embed(words)),
        )

    def wording(self, query: Corpus) -> Wording:
        """The keywords are the words that most of the query's texts have, stop words apart."""
        posts, vectors = query.bodies, query.plain_vectors(query.distinct)
        spelt, are_negated = posts.words.take(posts.word_ids).tolist(), negated_places(posts).first
        # The words of one name are one keyword.
        names = {tuple(name_at(spelt, place)): place for place in _shared_places(query).tolist()}
        sums = np.zeros((len(names), vectors.shape[1]), np.float32)
        for row, name in enumerate(names):
            sums[row] = packaged_lexicon().embed(WordList.of(name)).sum(axis=0)
        keywords = [
            Keyword(ways_to_write(spelt, place), are_negated[place], vector, *self._like(name, cosines))
            for (name, place), vector, cosines in zip(
                names.items(), sums, unit(sums) @ self._vectors.T, strict=True
            )
        ]
        if len(vectors) > 1 or not keywords:
            return self._by_example(vectors, keywords)
        is_phrase = bool(are_negated.any() or _CONSTRUCT.search(" ".join(spelt)))
        pairs = (f"{first[-1]} {second[0]}" for first, second in pairwise(names))
        joined_verbs = [first for first, pair in enumerate(pairs) if _TWO_VERBS.match(pair)]
        phrases = (set(tokenize(phrase.text)) for phrase in self._corpus.boilerplate.footers().phrases)
        is_footer = any(2 * len(words & {*spelt}) > len(words) for words in phrases)
        return Wording(vectors[0], keywords, is_phrase, joined_verbs, not is_footer)

    def _by_example(self, vectors: NDArray[np.float32], keywords: list[Keyword]) -> Wording:
        """Example posts have the file's own style in common too, which is no part of their subject."""
        usual = unit(self._corpus.mean_vector)
        own = unit(vectors - np.outer(vectors @ usual, usual)).sum(axis=0)
        return Wording(unit(own), keywords, False, [])

    def _like(
        self, name: tuple[str, ...], cosines: NDArray[np.float32]
    ) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
        """Nothing stands for a name of several words: بن سلمان is like بن نايف, and is someone else."""
        by_root = np.float32(SAME_ROOT) * (self._roots == _roots(WordList.of(name))[0])
        likenesses = np.maximum((cosines - UNLIKE) / (1 - UNLIKE), by_root)
        like = (likenesses > 0) & (len(name) == 1)
        return self._hashes[like], likenesses[like].clip(max=np.nextafter(1, 0, dtype="f4"))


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


@cache
def _common_words() -> NDArray[np.int32]:
    return np.flatnonzero(packaged_lexicon().words.take(np.arange(COMMON_WORDS)).is_arabic()).astype(np.int32)
