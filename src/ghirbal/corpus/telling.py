"""The terms that set a group of posts apart from the others."""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordList, starts_from
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.meanings import packaged_meanings, word_contents
from ghirbal.features.enrichment import one_hot
from ghirbal.features.privacy import long_numbers

LEAST_CONTENT, SHORTEST_WORD, LONGEST_WORD = 0.25, 3, 20
# Rates elsewhere are judged as if among this many more posts, so that a group with few outside it has terms.
UNSEEN_POSTS = 20
FEWEST_POSTS, WORDS_THAT_DIVERGE = 2, 10
# An address or a handle that is not written as a link or a Latin mention, and so is read as words.
_ADDRESS = r"[@＠]\w+|[A-Za-z0-9]+(?:[._@/][A-Za-z0-9]+)+"


def telling_terms(
    members: csr_array, own: csr_array, everywhere: csr_array, earlier: csr_array, weights: NDArray
) -> pl.DataFrame:
    """A row for each `group` and `term` that stands out, with its `posts` and `merit`, the best first.

    `members` is groups × the posts of `own`, and the other matrices are posts × terms. A term stands out if
    it is in two of the group's posts, and twice as common there as among other posts and earlier ones. Its
    merit is its part of the Kullback-Leibler divergence from those, times its weight.
    """
    counts, sizes = (members @ own).tocoo(), members.sum(axis=1, dtype=np.float64)
    sizes, inside = sizes[counts.row], counts.data / sizes[counts.row]
    elsewhere = np.maximum(everywhere.sum(axis=0)[counts.col] - counts.data, 0)
    usual = np.maximum(
        (elsewhere + 1) / (everywhere.shape[0] - sizes + UNSEEN_POSTS),
        earlier.sum(axis=0)[counts.col] / (earlier.shape[0] + 1),
    )
    merits = inside * np.log(inside / usual) * weights[counts.col]
    columns = {"group": counts.row, "term": counts.col, "posts": counts.data, "merit": merits}
    stands_out = (merits > 0) & (inside >= 2 * usual) & (counts.data >= np.minimum(2, sizes))
    return pl.DataFrame(columns).filter(stands_out).sort("group", -pl.col("merit"), "term")


def stem_contents(corpus: Corpus) -> NDArray[np.float32]:
    """How fit each stem is for a title, from 0 to 1. Fillers, numbers, emoji and addresses get 0."""
    posts, stems = corpus.bodies, corpus.stems
    uses = np.bincount(posts.word_ids, minlength=len(posts.words))
    addresses = read_words(corpus.texts.str.extract_all(_ADDRESS).explode().drop_nulls())
    in_addresses = stems.find(addresses.words)[addresses.word_ids]
    fit = are_spelt(posts.words) & (np.diff(posts.words.starts) >= SHORTEST_WORD)
    forms = one_hot(stems.ids, len(stems))
    contents = (uses * fit * word_contents(posts.words)) @ forms
    contents -= np.bincount(in_addresses[in_addresses >= 0], minlength=len(stems))
    contents /= np.maximum(uses @ forms, 1)
    return np.where(contents >= LEAST_CONTENT, contents, 0).astype(np.float32)


def are_spelt(words: WordList) -> NDArray[np.bool_]:
    """Which words are of letters alone, and no longer than a word can be."""
    symbols, places = np.unique(words.letters, return_inverse=True)
    others = starts_from(~np.array([chr(symbol).isalpha() for symbol in symbols], np.bool_)[places])
    return (np.diff(others[words.starts]) == 0) & (np.diff(words.starts) <= LONGEST_WORD)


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


def _largest_first(matrix: csr_array, row: int) -> NDArray[np.int32]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span][np.lexsort((matrix.indices[span], -matrix.data[span]))]
