"""Light stems, weighted by their rarity among these posts. Only rare words say who, where and which."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.corpus.fillers import LATIN_STOP_WORDS
from ghirbal.features.vectors import unit_rows


class Stems:
    """
    >>> stems = Stems(read_words(["حريق في المصنع", "مصنع جديد", "والمصنع"]), np.arange(3))
    >>> stems.spellings.tolist(), stems.frequencies.tolist()
    (['حريق', 'مصنع', 'جديد'], [1, 3, 1])
    """

    def __init__(self, posts: WordBatch, distinct: NDArray[np.int64], stop_words: Iterable[str] = ()) -> None:
        """Rarity is judged among the `distinct` rows, so that a retweet's words do not seem common."""
        self._posts, self._distinct = posts, distinct
        self._stop_words = WordIndex(WordList.of([*default_stop_words(), *LATIN_STOP_WORDS]))
        self._stop_stems = WordIndex(_stemmed(read_words(stop_words).words))
        stems = _stemmed(posts.words)
        self.spellings = stems.take(self._count(posts.words, stems)).distinct()[0]
        self._index = WordIndex(self.spellings)
        self.ids = np.where(self._count(posts.words, stems), self._index.find(stems), np.int32(-1))
        """The stem of each of the posts' words, or -1 for a stop word."""

    def __len__(self) -> int:
        return len(self.spellings)

    def find(self, words: WordList) -> NDArray[np.int32]:
        """As `ids`, for any words. A stem that no post has is -1 too."""
        stems = _stemmed(words)
        return np.where(self._count(words, stems), self._index.find(stems), np.int32(-1))

    @cached_property
    def presence(self) -> csr_array:
        """Posts × stems: 1 where a post has a stem."""
        posts = self._posts.keep(self.ids[self._posts.word_ids] >= 0)
        return WordBatch(self.spellings, self.ids[posts.word_ids], posts.text_starts).presence()

    @cached_property
    def frequencies(self) -> NDArray[np.int64]:
        """How many distinct posts have each stem."""
        return np.bincount(self.presence[self._distinct].indices, minlength=len(self))

    @cached_property
    def idf(self) -> NDArray[np.float32]:
        return np.log((len(self._distinct) + 1) / (self.frequencies + 0.5), dtype=np.float32)

    @cached_property
    def weighted(self) -> csr_array:
        """Posts × stems: each stem's IDF, in rows of length 1, so that a product is a cosine."""
        presence = self.presence
        return unit_rows(
            csr_array((self.idf[presence.indices], presence.indices, presence.indptr), presence.shape)
        )

    def _count(self, words: WordList, stems: WordList) -> NDArray[np.bool_]:
        return (self._stop_words.find(words) < 0) & (self._stop_stems.find(stems) < 0)


def _stemmed(words: WordList) -> WordList:
    return Stemmer.named("light").stem(words)
