"""Light stems, weighted by their rarity among these posts. Only rare words say who, where and which."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.clitics import SHORTEST_CORE
from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList, starts_from
from ghirbal.corpus.fillers import LATIN_STOP_WORDS
from ghirbal.features.lexicon import packaged_lexicon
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
    return Stemmer.named("light").stem(_without_prepositions(words))


def _without_prepositions(words: WordList) -> WordList:
    """A first ب or ل goes if the rest is a commoner word, unless the whole can take the article.

    >>> _without_prepositions(WordList.of(["بجده", "لايران", "بيروت", "بلدي"])).tolist()
    ['جده', 'ايران', 'بيروت', 'بلدي']
    """
    initials = np.append(words.letters, np.uint32(0))[words.starts[:-1]]
    places = np.flatnonzero(np.isin(initials, list(map(ord, "بل"))) & (np.diff(words.starts) > SHORTEST_CORE))
    spellings, index = words.take(places).tolist(), packaged_lexicon().index
    whole, rest, with_article = (
        index.find(WordList.of(before + word[cut:] for word in spellings))
        for before, cut in (("", 0), ("", 1), ("ال", 0))
    )
    is_cut, kept = np.zeros(len(words), np.bool_), np.ones(len(words.letters), np.bool_)
    is_cut[places] = (rest >= 0) & ((whole < 0) | (rest < whole)) & (with_article < 0)
    kept[words.starts[:-1][is_cut]] = False
    return WordList.packed(words.letters[kept], words.starts - starts_from(is_cut))
