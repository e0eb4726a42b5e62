"""The default method's features. They belong to words, so a linear model folds into scores per word."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from ghirbal.arabic.hashing import index_words
from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.enrichment import StemClasses, commonest, learn_stem_classes
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.ngrams import ngram_hashes
from ghirbal.features.privacy import numbers

# With many topics there are fewer n-grams, since each has a weight for each topic.
MOST_NGRAMS, MOST_NGRAM_WEIGHTS = 100_000, 20_000_000
# Beside the words of the texts that are fitted, this many of the pool's commonest get features.
MOST_POOL_WORDS = 40_000
# A word this far down the lexicon takes its related words at half weight, and a rarer one at more.
HALF_ENRICHMENT_RANK = 20_000
# A word in Latin letters has half its vector if this share of the texts have it. A few texts cannot tell.
HALF_WEIGHT_SHARE, SMALL_POOL = 0.04, 1_000


class Rows(NamedTuple):
    """Texts as features."""

    ngrams: csr_array
    vectors: NDArray[np.float32]

    def take(self, rows: NDArray) -> "Rows":
        return Rows(self.ngrams[rows], self.vectors[rows])


class NgramBlock(NamedTuple):
    hashes: NDArray[np.uint64]
    values: NDArray[np.float32]
    """The scaled IDF of each of `hashes`, and last of any other n-gram."""
    by_word: csr_array
    squares: NDArray[np.float32]
    """Each word's squared length."""


@dataclass(frozen=True, eq=False)
class WordSpace:
    """A text is the sum of its distinct words' features, over the root of the sum of their `weights`."""

    texts: WordBatch
    """The texts to fit. Their `words` are the words of this space."""
    frequencies: NDArray[np.int64]
    weights: NDArray[np.float32]
    ngrams: NgramBlock
    lexicon_scale: np.float32
    vectors: NDArray[np.float32]
    """The lexicon's, with the related words added in."""
    classes: StemClasses
    enrichment_weights: NDArray[np.float32]
    stem_vectors: NDArray[np.float32]

    def rows(self) -> Rows:
        texts = by_length(self.texts, self.weights)
        return Rows(texts @ self.ngrams.by_word, texts @ self.vectors)


def build_word_space(
    pool: WordBatch,
    fitted: NDArray[np.int64],
    stop_words: WordList,
    related_words: bool = True,
    weigh: Callable[[WordList], NDArray] | None = None,
    n_topics: int = 1,
) -> WordSpace:
    """Learn features from all the texts of `pool`, for fitting its rows `fitted`.

    `weigh` gives the words' weights, where they must be those of an earlier model.
    """
    presence = pool.presence()
    frequencies = np.bincount(presence.indices, minlength=len(pool.words))
    usable = WordIndex(stop_words).find(pool.words) < 0
    # A stop word keeps company with every topic, and so says nothing as a related word.
    relatable = usable & (WordIndex(WordList.of(default_stop_words())).find(pool.words) < 0)
    relatable &= related_words
    classes = learn_stem_classes(pool.words, presence, relatable)

    texts, kept = pool.take(fitted), np.zeros(len(pool.words), np.bool_)
    kept[texts.word_ids] = kept[classes.representatives] = kept[
        commonest(frequencies, pool.words.hashes, MOST_POOL_WORDS)
    ] = True
    texts, classes = texts.compact(kept), classes.over(kept)
    frequencies, usable = frequencies[kept], usable[kept]
    # Scaled by these, each block of the average text has a length of about 1.
    per_text = 2 * frequencies * usable / len(pool)
    if weigh:
        weights = weigh(texts.words)
        usable, per_text = weights > 0, per_text / max(per_text @ weights, 1e-9)

    most_ngrams = min(MOST_NGRAMS, MOST_NGRAM_WEIGHTS // n_topics)
    ngrams = _ngram_block(texts.words, usable, frequencies, len(pool), per_text, most_ngrams)
    lexicon = packaged_lexicon()
    vectors = lexicon.embed(texts.words)
    vectors[~usable] = 0
    # The lexicon gives common words less weight, and cannot know which are common in Arabizi.
    latin = texts.words.is_latin()
    vectors[latin] /= 1 + frequencies[latin, None] / (HALF_WEIGHT_SHARE * max(len(pool), SMALL_POOL))
    squares = np.einsum("ij,ij->i", vectors, vectors)
    scale = _scale(per_text @ squares)
    vectors *= scale
    if not weigh:
        # A number adds to a text's scores, but a text of nothing else has no length, and so no topic.
        weights = word_weights(ngrams.squares + scale**2 * squares) * ~numbers(texts.words)

    ranks = lexicon.index.find(texts.words)
    enrichment_weights = np.where(ranks < 0, 1, ranks / (ranks + HALF_ENRICHMENT_RANK)).astype(np.float32)
    stem_vectors = vectors[classes.representatives]
    vectors += (diags_array(enrichment_weights) @ classes.by_word()) @ (classes.members @ stem_vectors)
    return WordSpace(
        texts, frequencies, weights, ngrams, scale, vectors, classes, enrichment_weights, stem_vectors
    )


def word_weights(squares: NDArray) -> NDArray:
    """Half the squared length, so that a text's two blocks have a length of about 1 each."""
    return squares / 2


def _ngram_block(
    words: WordList,
    usable: NDArray,
    frequencies: NDArray,
    n_texts: int,
    per_text: NDArray,
    most: int,
) -> NgramBlock:
    hashes, starts = ngram_hashes(words.letters, words.starts, usable)
    _, firsts, ids = index_words(hashes, 2)
    owners = np.repeat(np.arange(len(words)), np.diff(starts))
    counts = np.minimum(np.bincount(ids, frequencies[owners], len(firsts)), n_texts)
    kept = commonest(counts, hashes[firsts], most)
    places = np.full(len(firsts), len(kept), np.int32)
    places[kept] = np.arange(len(kept))
    columns = places[ids]

    idf = 1 + np.log((1 + n_texts) / (1 + np.append(counts[kept], 0)))
    squares = np.bincount(owners, idf[columns] ** 2, len(words))
    scale = _scale(per_text @ squares)
    values = (idf * scale).astype(np.float32)
    by_word = csr_array((values[columns], columns, starts.astype(np.int32)), (len(words), len(values)))
    return NgramBlock(hashes[firsts[kept]], values, by_word[:, :-1], (squares * scale**2).astype(np.float32))


def by_length(texts: WordBatch, weights: NDArray) -> csr_array:
    presence = texts.presence()
    squares = presence @ weights
    presence.data *= np.repeat(np.where(squares > 0, squares, np.inf) ** -0.5, np.diff(presence.indptr))
    return presence


def _scale(square: float) -> np.float32:
    return np.float32(square**-0.5 if square > 0 else 0)
