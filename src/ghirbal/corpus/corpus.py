"""A set of posts, read once and asked many things."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from ghirbal.arabic.alphabet import Alphabet
from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.corpus.boilerplate import Boilerplate, find_boilerplate, trimmed
from ghirbal.corpus.columns import as_column, as_words
from ghirbal.corpus.copies import fingerprints, originals
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.corpus.stems import Stems
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit

POSTS_FOR_THE_MEAN = 10_000


class Corpus:
    """Each thing is worked out when it is first asked for, and then kept.

    >>> corpus = Corpus(["فاز الأهلي بالدوري", "RT @a: فاز الاهلي بالدوري", "ارتفع سعر النفط"])
    >>> corpus.originals.tolist(), corpus.distinct.tolist()
    ([0, 0, 2], [0, 2])
    """

    def __init__(
        self,
        texts: Texts,
        dates: pl.Series | None = None,
        sources: pl.Series | None = None,
        stop_words: Iterable[str] = (),
        opening: int | None = None,
    ) -> None:
        """With `opening`, a post's body is only its first so many words."""
        self.texts, self.dates, self.sources = as_column(texts), dates, sources
        self.stop_words, self.opening = as_words(stop_words), opening

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def words(self) -> WordBatch:
        """Each post's words as written. Links and mentions are not words."""
        return read_words(self.texts)

    @cached_property
    def originals(self) -> NDArray[np.int64]:
        """For each post, the row that it is a copy of, or its own."""
        return originals(self.texts, self.words)

    @cached_property
    def distinct(self) -> NDArray[np.int64]:
        """The rows that have words and are no copies."""
        return np.flatnonzero((self.originals == np.arange(len(self))) & (self.words.lengths() > 0))

    @cached_property
    def repeats(self) -> NDArray[np.int64]:
        """One id for a post, its copies and its near repeats."""
        return repeat_groups(self.bodies)

    @cached_property
    def boilerplate(self) -> Boilerplate:
        return find_boilerplate(self.texts, self.words, self.distinct)

    @cached_property
    def bodies(self) -> WordBatch:
        """Each post's words without its boilerplate, over the same list of words as `words`."""
        bodies = self.boilerplate.strip(self.words)
        if self.opening is None:
            return bodies
        return trimmed(bodies, np.zeros(len(self), np.int64), np.maximum(bodies.lengths() - self.opening, 0))

    def bodies_in(self, alphabet: Alphabet, rows: NDArray[np.int64]) -> WordBatch:
        """Some posts without their boilerplate, as a model of this alphabet reads them."""
        return self.boilerplate.strip(read_words(self.texts[rows], alphabet))

    @cached_property
    def stems(self) -> Stems:
        return Stems(self.bodies, self.distinct, self.stop_words)

    def vectors(self, rows: ArrayLike) -> NDArray[np.float32]:
        """What these posts are like: their plain vectors less the mean of all posts, at length 1."""
        vectors = self.plain_vectors(rows)
        return unit(vectors - self.mean_vector * vectors.any(axis=1, keepdims=True))

    def plain_vectors(self, rows: ArrayLike) -> NDArray[np.float32]:
        """The sum of each post's lexicon vectors, at length 1, or zeros if the lexicon has none."""
        posts = self.bodies.take(rows)
        posts = posts.keep(self.stems.ids[posts.word_ids] >= 0).compact()
        return unit(posts.presence() @ packaged_lexicon().embed(posts.words))

    @cached_property
    def mean_vector(self) -> NDArray[np.float32]:
        vectors = self.plain_vectors(self.sample(POSTS_FOR_THE_MEAN))
        return vectors.sum(axis=0) / max(len(vectors), 1)

    def sample(self, size: int) -> NDArray[np.int64]:
        """Rows of distinct posts, drawn by their words alone: the same in any order and on any machine."""
        return self._shuffled[:size]

    def take(self, rows: ArrayLike) -> "Corpus":
        """Some of the posts. Their boilerplate stays what it is in the whole; rarity is judged anew."""
        rows = np.arange(len(self))[np.asarray(rows)] if np.size(rows) else np.zeros(0, np.int64)
        dates, sources = (None if column is None else column[rows] for column in (self.dates, self.sources))
        part = Corpus(self.texts[rows], dates, sources, self.stop_words, self.opening)
        part.words, part.boilerplate = self.words.take(rows).compact(), self.boilerplate
        return part

    @cached_property
    def _shuffled(self) -> NDArray[np.int64]:
        return self.distinct[np.argsort(fingerprints(self.words)[self.distinct])]
