"""What words say about a subject, before any file is seen: the space that `discover` and `find` work in."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.corpus.fillers import FILLER_KINDS, LATIN_STOP_WORDS
from ghirbal.features.lexicon import Lexicon, packaged_lexicon
from ghirbal.features.vectors import unit
from ghirbal.model.storage import load

COMMON_WORDS, WORDS_AT_ONCE = 12_000, 10_000
# A rare word that seems a filler may be a name: سابك is a company, and also "he left you".
LEAST_FOR_A_RARE_WORD = 0.3


@dataclass(frozen=True, eq=False)
class Meanings:
    lexicon: Lexicon
    contents: NDArray[np.float32]
    """For each word of the lexicon: 0 for a stop word or a filler, up to 1 for a word with a subject."""
    topic_axes: NDArray[np.float32]
    """Takes a vector to its scores for the built-in topics, which are on average as long as it is."""
    covariance: NDArray[np.float32]
    """Of the vectors of common words."""

    def content(self, words: WordList) -> NDArray[np.float32]:
        """A word that the lexicon lacks is most often a name, and gets 1."""
        places = self.lexicon.find(words)
        return np.where(places >= 0, self.contents[places], np.float32(1)) * (_stop_words().find(words) < 0)

    def vectors(self, words: WordList) -> NDArray[np.float32]:
        """Each word's vector times its content."""
        vectors = self.lexicon.embed(words)
        vectors *= self.content(words)[:, None]
        return vectors

    def with_fillers(self) -> "Meanings":
        """The same, but only stop words count for nothing."""
        return replace(self, contents=(_stop_words().find(self.lexicon.words) < 0).astype(np.float32))

    def correlation(self, one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
        """Of two directions, over common words."""
        spreads = float(one @ self.covariance @ one) * float(other @ self.covariance @ other)
        return float(one @ self.covariance @ other / np.sqrt(max(spreads, 1e-20)))

    def filler_shares(self, texts: WordBatch) -> NDArray[np.float32]:
        """How much of each text, stop words apart, is filler. It is 1 for a text with no other word."""
        presence, counted = texts.presence(), _stop_words().find(texts.words) < 0
        return 1 - (presence @ self.content(texts.words)) / np.maximum(presence @ counted, 1)


@cache
def packaged_meanings() -> Meanings:
    lexicon = packaged_lexicon()
    places = np.flatnonzero(lexicon.words.take(np.arange(COMMON_WORDS)).is_arabic()).astype(np.int32)
    common = lexicon.vectors(places)
    covariance = np.cov(common.T, dtype=np.float32)

    built_in, words = load(), lexicon.words.take(places)
    alone = WordBatch.of_single_words(words)
    scores = built_in.scorer.score(alone)[0][:, : len(built_in.topics)].astype(np.float32)
    scores -= scores.mean(axis=1, keepdims=True)
    scores = (scores - scores.mean(axis=0)) * lexicon.norms[places, None]
    axes = np.linalg.solve(covariance, common.T @ scores)
    axes *= np.sqrt(np.trace(covariance) / np.trace(axes.T @ covariance @ axes))
    return Meanings(lexicon, word_contents(lexicon.words), axes, covariance)


def word_contents(words: WordList) -> NDArray[np.float32]:
    """From 0 for a stop word or a filler to 1 for a word with a subject, or one that the lexicon lacks.

    It falls over the middle half of the line from the average word to the nearest kind of filler.
    """
    directions, origins = _discriminants()
    contents = np.empty(len(words), np.float32)
    for part in np.array_split(np.arange(len(words)), len(words) // WORDS_AT_ONCE + 1):
        vectors = unit(packaged_lexicon().embed(words.take(part)))
        along = (vectors @ directions - origins).max(axis=1) * vectors.any(axis=1)
        contents[part] = np.interp(along, [0.25, 0.75], [1, 0])
    places = packaged_lexicon().find(words)
    contents = np.maximum(contents, np.float32(LEAST_FOR_A_RARE_WORD) * (places >= COMMON_WORDS))
    return contents * (_listed().find(words) < 0)


def common_words() -> NDArray[np.int32]:
    """The places in the lexicon of its commonest Arabic words."""
    return np.flatnonzero(packaged_lexicon().words.take(np.arange(COMMON_WORDS)).is_arabic()).astype(np.int32)


@cache
def _discriminants() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Fisher's, for each kind of filler: it puts the average word at 0 and the average filler at 1."""
    lexicon = packaged_lexicon()
    common = unit(lexicon.vectors(common_words()))
    mean, covariance = common.mean(axis=0), np.cov(common.T, dtype=np.float32)
    kinds = (lexicon.index.find(WordList.of(words)) for words in FILLER_KINDS)
    gaps = np.array([unit(lexicon.vectors(places[places >= 0])).mean(axis=0) - mean for places in kinds]).T
    # Shrunk half way to a sphere, since there are fewer examples than dimensions.
    directions = np.linalg.solve(covariance + np.eye(len(mean)) * covariance.diagonal().mean(), gaps)
    directions = (directions / (gaps * directions).sum(axis=0)).astype(np.float32)
    return directions, mean @ directions


@cache
def _listed() -> WordIndex:
    return WordIndex(WordList.of([*default_stop_words(), *LATIN_STOP_WORDS, *chain(*FILLER_KINDS)]))


@cache
def _stop_words() -> WordIndex:
    return WordIndex(WordList.of([*default_stop_words(), *LATIN_STOP_WORDS]))
