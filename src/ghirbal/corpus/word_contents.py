"""How much a word says of a subject, before any file is seen."""

from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.stop_words import default_stop_words
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.corpus.fillers import FILLER_KINDS, LATIN_STOP_WORDS
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit

COMMON_WORDS, WORDS_AT_ONCE = 12_000, 10_000
# A rare word that seems a filler may be a name: سابك is a company, and also "he left you".
LEAST_FOR_A_RARE_WORD = 0.3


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
