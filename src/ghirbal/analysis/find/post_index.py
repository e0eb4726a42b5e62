"""What any query by meaning needs to know of some posts. It is worked out once."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.analysis.find.keywords import KNOWN_WORDS, Keywords, negators, roots_of
from ghirbal.analysis.find.word_search import WordSearch
from ghirbal.arabic.words import WordBatch, WordList
from ghirbal.corpus.copies import fingerprints
from ghirbal.corpus.corpus import Corpus
from ghirbal.features.lexicon import packaged_lexicon

# How far a word of the same root stands for a keyword.
SAME_ROOT = 0.7
POSTS_AT_ONCE = 4_096
# A post that says "without Messi" is still about him.
_NEGATE_NOUNS = ("بدون", "وبدون", "بلا", "وبلا", "عدم", "وعدم")


class Coverage(NamedTuple):
    shares: NDArray[np.float32]
    """Keywords × posts: how nearly each is said, from 0 up to 1 for the word itself."""
    are_opposite: NDArray[np.bool_]
    """The posts that only negate a keyword which the query affirms, or the reverse."""

    @property
    def are_whole(self) -> NDArray[np.bool_]:
        """The posts that have every keyword, if there are any."""
        return (self.shares == 1).all(axis=0) & bool(len(self.shares))


class PostIndex:
    """A keyword counts wherever it stands, but boilerplate is no part of a post's vector."""

    def __init__(self, corpus: Corpus) -> None:
        posts, counts = corpus.words, corpus.stems.ids >= 0
        self.corpus, self._search = corpus, WordSearch(corpus.texts, posts)
        self._roots = roots_of(posts.words) * counts
        self._in_lexicon = np.where(counts, packaged_lexicon().find(posts.words), np.int32(-1))
        self._are_governed, self._are_denied = _negated(posts)

    def __len__(self) -> int:
        return len(self.corpus)

    def coverage(self, keywords: Keywords) -> Coverage:
        word_ids, rows = self.corpus.words.word_ids, self._search.rows
        shares, are_opposite = np.zeros((len(keywords), len(self)), np.float32), np.zeros(len(self), np.bool_)
        known = np.minimum(self._in_lexicon, KNOWN_WORDS)
        for keyword, said in enumerate(shares):
            likeness = np.maximum(
                keywords.likenesses[keyword].take(known),
                np.float32(SAME_ROOT) * (self._roots == keywords.roots[keyword]),
            )
            likeness *= not keywords.are_names[keyword]
            like = np.flatnonzero((likeness > 0).take(word_ids))
            like = like[self._agree(like, keywords.are_negated[keyword])]
            np.maximum.at(said, rows[like], likeness[word_ids[like]])

            own = self._search.places(keywords.phrases[keyword])
            agree = self._agree(own, keywords.are_negated[keyword])
            said[rows[own[agree]]] = 1
            opposed = rows[own[~agree]]
            are_opposite[opposed[said[opposed] < SAME_ROOT]] = True
        for first in (*keywords.joined_verbs, *keywords.joined_verbs[::-1]):
            shares[first : first + 2] = shares[first : first + 2].max(axis=0)
        return Coverage(shares, are_opposite)

    def cosines(self, direction: NDArray[np.float32]) -> NDArray[np.float32]:
        """`vectors @ direction`, without holding the vectors."""
        places, weights = self._sums
        return weights @ packaged_lexicon().project(places, direction)[:, 0]

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        """The sum of each post's lexicon vectors, at length 1."""
        places, weights = self._sums
        return weights @ packaged_lexicon().vectors(places)

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        return fingerprints(self.corpus.words)

    @cached_property
    def _sums(self) -> tuple[NDArray[np.int32], csr_array]:
        """Places in the lexicon, and posts × these: the weights that sum their vectors to length 1."""
        lexicon, posts = packaged_lexicon(), self.corpus.bodies
        posts = posts.keep(self._in_lexicon[posts.word_ids] >= 0)
        places, ids = np.unique(self._in_lexicon, return_inverse=True)
        weights = WordBatch(
            lexicon.words.take(places), np.int32(ids)[posts.word_ids], posts.text_starts
        ).presence()
        vectors = lexicon.vectors(places)
        blocks = (
            weights[start : start + POSTS_AT_ONCE] @ vectors
            for start in range(0, len(self) + 1, POSTS_AT_ONCE)
        )
        lengths = np.sqrt(np.concatenate([np.einsum("ij,ij->i", block, block) for block in blocks]))
        weights.data /= np.repeat(np.maximum(lengths, np.float32(1e-9)), np.diff(weights.indptr))
        return places, weights

    def _agree(self, places: NDArray[np.int64], is_negated: bool) -> NDArray[np.bool_]:
        return self._are_governed[places] if is_negated else ~self._are_denied[places]


def _negated(posts: WordBatch) -> NDArray[np.bool_]:
    """For each place: whether a negator governs it, and whether it is the very verb that is negated."""
    occurrences = posts.occurrences()
    _, negator, governed = negators().scopes(occurrences)
    of_nouns = np.isin(occurrences.words.hashes[negator], WordList.of(_NEGATE_NOUNS).hashes)
    marks = np.zeros((2, len(posts.word_ids)), np.bool_)
    marks[0, governed[governed >= 0]] = True
    marks[1, governed[(governed[:, 0] <= negator + 1) & ~of_nouns, 0]] = True
    return marks
