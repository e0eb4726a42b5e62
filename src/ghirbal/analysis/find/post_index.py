"""What any query by meaning needs to know of some posts. Each thing is worked out once, if it is needed."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.analysis.find.keywords import SAME_ROOT, Wording
from ghirbal.analysis.find.negated import Negated, negated_places
from ghirbal.analysis.find.word_search import WordSearch
from ghirbal.arabic.words import WordIndex
from ghirbal.corpus.corpus import Corpus
from ghirbal.features.lexicon import packaged_lexicon

POSTS_AT_ONCE = 4_096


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
    """Stop words and boilerplate are no part of a post's vector. Footers hold no keywords."""

    def __init__(self, written: WordSearch, sample: Corpus) -> None:
        """`sample` shows the stop words and the boilerplate of the file that these posts are from."""
        self.written, self._sample = written, sample
        self._last: tuple[Wording, Coverage] | None = None

    def __len__(self) -> int:
        return len(self.written.posts)

    def coverage(self, wording: Wording) -> Coverage:
        """A query asks twice: to learn from the posts, and then to score them."""
        if (last := self._last) is None or last[0] is not wording:
            last = self._last = wording, self._coverage(wording)
        return last[1]

    def _coverage(self, wording: Wording) -> Coverage:
        written, word_ids = self.written, self.written.posts.word_ids
        shares = np.zeros((len(wording.keywords), len(self)), np.float32)
        are_opposite = np.zeros(len(self), np.bool_)
        searched = self._in_bodies if wording.skips_footers else np.ones(len(word_ids), np.bool_)
        for keyword, said in zip(wording.keywords, shares, strict=True):
            # The extra place takes the words that these posts lack.
            likeness = np.zeros(len(written.posts.words) + 1, np.float32)
            likeness[written.index.find(keyword.like_words)] = keyword.likenesses
            like = np.flatnonzero((likeness > 0).take(word_ids))
            like = like[searched[like] & self._agree(like, keyword.is_negated)]
            np.maximum.at(said, written.rows[like], likeness[word_ids[like]])

            own = written.places(keyword.phrases)
            own = own[searched[own]]
            agree = self._agree(own, keyword.is_negated)
            said[written.rows[own[agree]]] = 1
            opposed = written.rows[own[~agree]]
            are_opposite[opposed[said[opposed] < SAME_ROOT]] = True
        for first in (*wording.joined_verbs, *wording.joined_verbs[::-1]):
            shares[first : first + 2] = shares[first : first + 2].max(axis=0)
        return Coverage(shares, are_opposite)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        places, counts = self._counts
        return counts @ packaged_lexicon().vectors(places) / self.lengths(np.arange(len(self)))[:, None]

    def products(self, direction: NDArray[np.float32]) -> NDArray[np.float32]:
        """Of the sum of each post's word vectors. Divided by `lengths`, they are cosines."""
        places, counts = self._counts
        return counts @ packaged_lexicon().project(places, direction)[:, 0]

    @cached_property
    def least_lengths(self) -> NDArray[np.float32]:
        """The length of each sum if its words were at right angles. None is taken to be shorter."""
        places, counts = self._counts
        return np.maximum(np.sqrt(counts @ packaged_lexicon().norms[places] ** 2), np.float32(1e-9))

    def lengths(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """They cost more than all else, so a stream asks only for those of the posts that may match."""
        places, counts = self._counts
        new = rows[np.isnan(self._lengths[rows])]
        if len(new):
            counts = counts[new]
            used = np.flatnonzero(np.bincount(counts.indices, minlength=len(places)))
            counts, vectors = counts[:, used], packaged_lexicon().vectors(places[used])
            for start in range(0, len(new), POSTS_AT_ONCE):
                sums = counts[start : start + POSTS_AT_ONCE] @ vectors
                self._lengths[new[start:][: len(sums)]] = np.sqrt(np.einsum("ij,ij->i", sums, sums))
        return np.maximum(self._lengths[rows], self.least_lengths[rows])

    @cached_property
    def _lengths(self) -> NDArray[np.float32]:
        return np.full(len(self), np.nan, np.float32)

    @cached_property
    def _counts(self) -> tuple[NDArray[np.int32], csr_array]:
        """Places in the lexicon, and posts × these."""
        posts, sample = self._sample.boilerplate.strip(self.written.posts), self._sample
        stop_words = WordIndex(sample.words.words.hashes[sample.stems.ids < 0])
        in_lexicon = np.where(stop_words.find(posts.words) < 0, packaged_lexicon().find(posts.words), -1)
        places, ids = np.unique(in_lexicon.astype(np.int32), return_inverse=True)
        posts = posts.keep((in_lexicon >= 0).take(posts.word_ids))
        entries = (
            np.ones(len(posts.word_ids), np.float32),
            ids.astype(np.int32)[posts.word_ids],
            posts.text_starts,
        )
        return places, csr_array(entries, (len(self), len(places)))

    @cached_property
    def _in_bodies(self) -> NDArray[np.bool_]:
        return self._sample.boilerplate.footers().in_bodies(self.written.posts)

    @cached_property
    def _negated(self) -> Negated:
        return negated_places(self.written.posts)

    def _agree(self, places: NDArray[np.int64], is_negated: bool) -> NDArray[np.bool_]:
        return self._negated.governed[places] if is_negated else ~self._negated.denied[places]
