"""The words and hashtags that set a group of posts apart from the others."""

from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.spellings import hashtags
from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.words import WordBatch, WordList
from ghirbal.corpus.meanings import packaged_meanings
from ghirbal.features.enrichment import one_hot
from ghirbal.features.privacy import long_numbers

LEAST_CONTENT, SHORTEST_WORD = 0.45, 3
FEWEST_POSTS, UNSEEN_POSTS = 2, 20
WORDS_THAT_DIVERGE = 10
# A hashtag belongs to a group whose posts use it this many times as often as the others do.
HASHTAG_LIFT = 2


def subject_words(words: WordList) -> NDArray[np.bool_]:
    """Which words could stand in a title: no stop word, filler, number, emoji or stray letter."""
    first = np.append(words.letters, 0)[words.starts[:-1]]
    is_spelt = (first > ord("9")) & (np.diff(words.starts) >= SHORTEST_WORD) & ~long_numbers(words)
    return is_spelt & (packaged_meanings().content(words) >= LEAST_CONTENT)


class StemCounts:
    """Which posts have which light stems, so that مدرسة and المدرسة count, and show, as one word."""

    def __init__(self, posts: WordBatch) -> None:
        self._presence = posts.presence()
        stems, stem_ids = Stemmer.named("light").stem(posts.words).distinct()
        self.stem_ids = np.where(subject_words(posts.words), stem_ids, -1)
        self._contents = np.zeros(len(stems))
        np.maximum.at(self._contents, stem_ids, packaged_meanings().content(posts.words))
        self._stems = (self._presence @ one_hot(self.stem_ids, len(stems))).minimum(1)

    def divergences(self, groups: NDArray[np.integer]) -> NDArray[np.float64]:
        """How far each group's most telling stems set it apart."""
        merits = self._merits(groups)
        rows = (merits.data[start:end] for start, end in pairwise(merits.indptr))
        return np.array([np.sort(row)[-WORDS_THAT_DIVERGE:].sum() for row in rows])

    def telling_words(self, groups: NDArray[np.integer], count: int) -> list[NDArray[np.int32]]:
        """For each group, places among the words: the form that it uses most of each telling stem."""
        merits = self._merits(groups)
        uses = csr_array(one_hot(groups, merits.shape[0]).T @ self._presence)
        found = []
        for group in range(merits.shape[0]):
            words = _largest_first(uses, group)
            stems, firsts = np.unique(self.stem_ids[words], return_index=True)
            found.append(words[firsts[np.searchsorted(stems, _largest_first(merits, group)[:count])]])
        return found

    def _merits(self, groups: NDArray[np.integer]) -> csr_array:
        """Groups × stems: each stem's term in the Kullback-Leibler divergence from the other posts."""
        sizes = np.bincount(groups[groups >= 0])
        counts = (one_hot(groups, len(sizes)).T @ self._stems).tocoo()
        inside = counts.data / sizes[counts.row]
        elsewhere = self._stems.sum(axis=0)[counts.col] - counts.data
        # Smoothed, so that a group with few posts outside it still has telling words.
        outside = (elsewhere + 1) / (len(groups) - sizes[counts.row] + UNSEEN_POSTS)
        merits = inside * np.log(inside / outside) * self._contents[counts.col]
        kept = (merits > 0) & (counts.data >= np.minimum(FEWEST_POSTS, sizes[counts.row]))
        return csr_array((merits[kept], (counts.row[kept], counts.col[kept])), counts.shape)


def telling_hashtags(texts: list[str], groups: NDArray[np.integer], count: int) -> list[list[str]]:
    sizes = np.bincount(groups[groups >= 0])
    uses: list[Counter[str]] = [Counter() for _ in range(len(sizes) + 1)]
    for group, tags in zip(groups.tolist(), hashtags(texts), strict=True):
        if tags:
            uses[group].update(tags)
    everywhere = sum(uses, Counter())
    return [
        [
            tag
            for tag, posts in inside.most_common()
            if posts >= FEWEST_POSTS
            and posts * (len(groups) - size) >= HASHTAG_LIFT * (everywhere[tag] - posts) * size
        ][:count]
        for inside, size in zip(uses, sizes.tolist(), strict=False)
    ]


def _largest_first(matrix: csr_array, row: int) -> NDArray[np.int32]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span][np.lexsort((matrix.indices[span], -matrix.data[span]))]
