"""The default method's features. They belong to words, so a linear model folds into scores per word."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from ghirbal.arabic.hashing import index_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.enrichment import StemClasses, commonest, learn_stem_classes, one_hot
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.ngrams import ngram_hashes

MOST_NGRAMS = 100_000
# Beside the words of the texts that are fitted, this many of the pool's commonest get features.
MOST_POOL_WORDS = 40_000
# A word this far down the lexicon relies half on its related words; a commoner one less, a rarer one more.
HALF_RELIANCE_RANK = 20_000


class Ingredients(NamedTuple):
    """The weight of each source of features. The accuracy benchmark turns them off one at a time."""

    ngrams: float = 1.0
    lexicon: float = 1.0
    related_words: float = 1.0
    lsa: float = 0.15
    topic_names: float = 1.0
    self_training: float = 1.0


class Rows(NamedTuple):
    """Texts as features."""

    ngrams: csr_array
    vectors: NDArray[np.float32]

    def take(self, rows: NDArray) -> "Rows":
        return Rows(self.ngrams[rows], self.vectors[rows])


@dataclass(frozen=True, eq=False)
class WordSpace:
    """A text is the sum of its distinct words' features, over the root of the sum of their `weights`."""

    texts: WordBatch
    """The texts to fit. Their `words` are the words of this space."""
    frequencies: NDArray[np.int64]
    weights: NDArray[np.float32]
    ngram_hashes: NDArray[np.uint64]
    ngram_values: NDArray[np.float32]
    """For each of `ngram_hashes`, and last for any other n-gram."""
    ngrams: csr_array
    lexicon_scale: float
    vectors: NDArray[np.float32]
    """The lexicon's columns with the related words added in, and then any of LSA."""
    classes: StemClasses
    reliance: NDArray[np.float32]
    stem_vectors: NDArray[np.float32]

    def rows(self) -> Rows:
        texts = _scaled(self.texts.presence(), self.weights)
        return Rows(texts @ self.ngrams, texts @ self.vectors)


def build_word_space(
    pool: WordBatch,
    fitted: NDArray[np.int64],
    ingredients: Ingredients,
    stop_words: WordList,
    given_weights: Callable[[WordList], NDArray] | None = None,
) -> WordSpace:
    """Learn features from all the texts of `pool`, for fitting its rows `fitted`."""
    pool_presence = pool.presence()
    frequencies = np.bincount(pool_presence.indices, minlength=len(pool.words))
    usable = WordIndex(stop_words).find(pool.words) < 0
    classes = learn_stem_classes(pool.words, pool_presence, usable & (ingredients.related_words > 0))

    texts, kept = pool.take(fitted), np.zeros(len(pool.words), np.bool_)
    kept[texts.word_ids] = kept[classes.spokesmen] = kept[commonest(frequencies, MOST_POOL_WORDS)] = True
    texts, frequencies, usable = texts.compact(kept), frequencies[kept], usable[kept]
    classes = StemClasses(classes.stem_ids[kept], classes.members, (np.cumsum(kept) - 1)[classes.spokesmen])
    # Scaled by this, each block of the average text has a length of about 1.
    per_text = 2 * frequencies * usable / len(pool)
    if given_weights:
        weights = given_weights(texts.words)
        usable, per_text = weights > 0, per_text / max(per_text @ weights, 1e-9)

    hashes, values, ngrams, squares = _ngram_features(texts.words, frequencies, usable, len(pool))
    scale = _scale(ingredients.ngrams, per_text @ squares)
    values, ngrams, squares = values * scale, ngrams * scale, squares * scale**2

    lexicon = packaged_lexicon()
    places = np.where(usable, lexicon.find(texts.words), np.int32(-1))
    norms = np.where(places >= 0, lexicon.norms[places], 0)
    lexicon_scale = _scale(ingredients.lexicon, per_text @ norms**2)
    vectors = lexicon.vectors(places)
    vectors *= lexicon_scale
    if not given_weights:
        weights = (squares + (lexicon_scale * norms) ** 2) / 2

    ranks = lexicon.index.find(texts.words)
    reliance = ingredients.related_words * np.where(
        ranks < 0, 1, ranks / (np.abs(ranks) + HALF_RELIANCE_RANK)
    )
    reliance = reliance.astype(np.float32)
    stem_vectors, stems = vectors[classes.spokesmen], one_hot(classes.stem_ids, len(classes.spokesmen))
    vectors += (diags_array(reliance) @ stems) @ (classes.members @ stem_vectors)
    if ingredients.lsa > 0 and len(classes.spokesmen) > 1:
        vectors = np.hstack(
            [vectors, _lsa_vectors(texts.presence(), weights, stems, classes, ingredients.lsa)]
        )
    return WordSpace(
        *(texts, frequencies, weights, hashes, values, ngrams),
        *(float(lexicon_scale), vectors, classes, reliance, stem_vectors),
    )


def _ngram_features(
    words: WordList, frequencies: NDArray, usable: NDArray, n_texts: int
) -> tuple[NDArray, NDArray, csr_array, NDArray]:
    """The commonest n-grams, their IDF, the words × n-grams matrix of it, and each word's squared length."""
    hashes, starts = ngram_hashes(words.letters, words.starts, usable)
    _, firsts, ids = index_words(hashes)
    counts = np.bincount(ids, np.repeat(frequencies, np.diff(starts)), len(firsts))
    kept = commonest(counts, MOST_NGRAMS)
    idf = (1 + np.log((1 + n_texts) / (1 + np.minimum(np.append(counts[kept], 0), n_texts)))).astype(
        np.float32
    )
    places = np.full(len(firsts), len(kept), np.int32)
    places[kept] = np.arange(len(kept))
    matrix = csr_array((idf[places[ids]], places[ids], starts.astype(np.int32)), (len(words), len(idf)))
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape).sum(axis=1)
    return hashes[firsts[kept]], idf, matrix[:, :-1], squares


def _lsa_vectors(
    presence: csr_array, weights: NDArray, stems: csr_array, classes: StemClasses, share: float
) -> NDArray:
    from sklearn.utils.extmath import randomized_svd

    counts = presence @ stems
    idf = np.log((1 + counts.shape[0]) / (1 + np.minimum(counts.sum(axis=0), counts.shape[0]))).astype(
        np.float32
    )
    lengths = np.sqrt((classes.members**2).sum(axis=1))
    enriched = diags_array(idf) + diags_array(idf / np.maximum(lengths, 1e-6)) @ classes.members
    texts = _scaled(presence, weights) @ stems
    axes = randomized_svd(texts @ enriched, min(100, min(texts.shape) - 1), n_iter=2, random_state=0)[2].T
    vectors = enriched @ axes
    return stems @ (vectors * _scale(share, (texts @ vectors).var(axis=0).sum()))


def _scaled(presence: csr_array, weights: NDArray) -> csr_array:
    squares = presence @ weights
    presence.data *= np.repeat(np.where(squares > 0, squares, np.inf) ** -0.5, np.diff(presence.indptr))
    return presence


def _scale(wanted: float, square: float) -> np.float32:
    return np.float32(np.sqrt(wanted / square) if square > 0 else 0)
