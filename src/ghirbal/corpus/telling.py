"""The terms that set a group of posts apart from the others."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList, starts_from
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.word_contents import word_contents
from ghirbal.features.enrichment import one_hot

LEAST_CONTENT, SHORTEST_WORD, LONGEST_WORD = 0.25, 3, 20
# Rates elsewhere are judged as if among this many more posts, so that a group with few outside it has terms.
UNSEEN_POSTS = 20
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
