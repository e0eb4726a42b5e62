"""What words say about a subject, before any file is seen: the space that `discover` and `find` work in."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.corpus.fillers import FILLERS, LATIN_STOP_WORDS
from ghirbal.features.lexicon import Lexicon, packaged_lexicon
from ghirbal.features.vectors import unit
from ghirbal.model.storage import load

COMMON_WORDS = 12_000
COVARIANCE_SHRINKAGE = 0.6
# Along the line from the average word (0) to the average filler (1), a word's content falls from 1 to 0.
FULL_CONTENT, NO_CONTENT = 0.1, 0.9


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
    return Meanings(lexicon, _contents(lexicon, unit(common)), axes, covariance)


def _contents(lexicon: Lexicon, common: NDArray[np.float32]) -> NDArray[np.float32]:
    """Fisher's discriminant between the fillers and common words."""
    places = lexicon.index.find(WordList.of(FILLERS))
    mean = common.mean(axis=0)
    gap = unit(lexicon.vectors(places[places >= 0])).mean(axis=0) - mean
    spread = (1 - COVARIANCE_SHRINKAGE) * (common - mean).T @ (common - mean) / len(common)
    direction = np.linalg.solve(spread + np.eye(len(gap)) * COVARIANCE_SHRINKAGE / len(gap), gap)
    direction /= gap @ direction

    every_word = np.arange(len(lexicon.words), dtype=np.int32)
    along = lexicon.project(every_word, direction)[:, 0] / np.maximum(lexicon.norms, 1e-9) - mean @ direction
    contents = np.clip((NO_CONTENT - along) / (NO_CONTENT - FULL_CONTENT), 0, 1).astype(np.float32)
    return contents * (_stop_words().find(lexicon.words) < 0)


@cache
def _stop_words() -> WordIndex:
    return WordIndex(WordList.of([*default_stop_words(), *LATIN_STOP_WORDS]))
