"""Join each post to those most like it, in meaning and in words."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.words import WordBatch, WordList
from ghirbal.corpus.word_contents import common_words, word_contents
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit
from ghirbal.model.storage import load

# Two things count half as much as a post's vector. The built-in topics group posts by subject more than by
# country or by source, and stems know names and slang.
SIDE_WEIGHT = 0.5
ROWS_AT_ONCE = 512


def post_vectors(posts: WordBatch) -> NDArray[np.float32]:
    """The sum of a post's words, and beside it its scores for the built-in topics: centred, of length 1."""
    plain = posts.presence() @ _word_vectors(posts.words)
    built_in = plain @ _built_in_axes()
    built_in *= SIDE_WEIGHT * np.linalg.norm(plain) / max(np.linalg.norm(built_in), 1e-9)
    vectors = unit(np.hstack([plain, built_in]))
    return unit(vectors - vectors.mean(axis=0)) * vectors.any(axis=1, keepdims=True)


def neighbour_graph(vectors: NDArray[np.float32], stems: csr_array, neighbours: int) -> csr_array:
    """A symmetric graph. Each post shares a weight of 1 among its neighbours, most to the nearest."""
    size, by_stem = len(vectors), csr_array(SIDE_WEIGHT * stems.T)
    neighbours = min(neighbours, size - 1)
    places, weights = np.empty((size, neighbours), np.int32), np.empty((size, neighbours))
    for first in range(0, size, ROWS_AT_ONCE):
        rows = slice(first, first + ROWS_AT_ONCE)
        cosines = vectors[rows] @ vectors.T + (stems[rows] @ by_stem).toarray()
        np.fill_diagonal(cosines[:, first:], -np.inf)
        places[rows] = np.argpartition(cosines, -neighbours, axis=1)[:, -neighbours:]
        weights[rows] = np.take_along_axis(cosines, places[rows], axis=1)
    weights -= weights.min(axis=1, keepdims=True) - 1e-4
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(size + 1, dtype=np.int32) * neighbours
    graph = csr_array((weights.ravel(), places.ravel(), starts), (size, size))
    return graph + graph.T


def _word_vectors(words: WordList) -> NDArray[np.float32]:
    """What each word says of a subject. Rare words have long vectors, so lengths count by their root."""
    vectors = packaged_lexicon().embed(words) * word_contents(words)[:, None]
    return vectors / np.sqrt(np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6))


@cache
def _built_in_axes() -> NDArray[np.float32]:
    """Takes a vector to its scores for the built-in topics: a regression over common words."""
    lexicon, model, places = packaged_lexicon(), load(), common_words()
    vectors, alone = lexicon.vectors(places), WordBatch.of_single_words(lexicon.words.take(places))
    scores = model.scorer.score(alone)[0][:, : len(model.topics)].astype(np.float32)
    scores -= scores.mean(axis=1, keepdims=True)
    scores = (scores - scores.mean(axis=0)) * lexicon.norms[places, None]
    return np.linalg.solve(np.cov(vectors.T, dtype=np.float32), vectors.T @ scores)
