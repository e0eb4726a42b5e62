"""The package's word vectors: what training knows of Arabic before it sees a label."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.arabizi import Arabizi, Candidates
from ghirbal.arabic.arabizi_rules import RULES
from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.compiling import kernel

PACKAGED = files("ghirbal") / "data" / "lexicon.npz"
TRANSLATIONS = files("ghirbal") / "data" / "translations.npz"
# Past this, the pieces' products outgrow the processor's cache, and a matrix product is quicker.
MOST_COLUMNS_BY_PIECE = 32
WORDS_PER_FRENCH_WORD = 15


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Product-quantised vectors, commonest word first, and then the French ones.

    Word `w`'s vector is `norms[w]` times the pieces `codebooks[p, codes[w, p]]` end to end.
    """

    words: WordList
    codes: NDArray[np.uint8]
    codebooks: NDArray[np.float32]
    norms: NDArray[np.float32]
    foreign: NDArray[np.uint64]
    """The sorted hashes of English and French words that are not to be read as Arabizi."""

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)

    @cached_property
    def _clitics(self) -> Clitics:
        return Clitics()

    @cached_property
    def first_french(self) -> int:
        return int(np.flatnonzero(~self.words.is_latin())[-1]) + 1

    @cached_property
    def arabizi(self) -> Arabizi:
        return Arabizi(RULES, self.foreign)

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.words, self.index)

    def embed(self, words: WordList) -> NDArray[np.float32]:
        """Each word's vector, or its core's, or the expected vector of its readings as Arabizi, or zeros."""
        places = self.find(words)
        vectors, missing = self.vectors(places), np.flatnonzero((places < 0) & words.is_latin())
        readings, probabilities = self.arabizi.read(words.take(missing), self.candidates)
        for places, weights in zip(readings.T, probabilities.T, strict=True):
            read = weights > 0
            vectors[missing[read]] += weights[read, None] * self.vectors(places[read])
        return vectors

    def find(self, words: WordList) -> NDArray[np.int32]:
        """The place of each word or of its core, or -1."""
        return self._clitics.find(words, self.index)

    def vectors(self, places: NDArray[np.int32]) -> NDArray[np.float32]:
        """Zeros for a place of -1."""
        pieces, _, width = self.codebooks.shape
        vectors = np.zeros((len(places), pieces * width), np.float32)
        _decode(places, self.codes, self.codebooks, self.norms, vectors)
        return vectors

    def project(self, places: NDArray[np.int32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """`weights` is one direction, or a column for each."""
        return self.projection(weights.reshape(len(weights), -1))(places)

    def projection(self, weights: NDArray[np.float32]) -> Callable[[NDArray[np.int32]], NDArray[np.float32]]:
        """A function that gives `vectors(places) @ weights` without decoding the vectors."""
        pieces, _, width = self.codebooks.shape
        if weights.shape[1] > MOST_COLUMNS_BY_PIECE:
            return lambda places: self.vectors(places) @ weights
        products = self.codebooks @ weights.reshape(pieces, width, -1).astype(np.float32)
        return lambda places: _add_pieces(places, self.codes, products, self.norms)

    def commonest(self, among: NDArray[np.bool_], count: int) -> NDArray[np.int32]:
        """The places, in order, of up to `count` of the words marked in `among`."""
        places = np.flatnonzero(among).astype(np.int32)
        if len(places) <= count:
            return places
        first_french = self.first_french
        ranks = np.where(places < first_french, places, (places - first_french) * WORDS_PER_FRENCH_WORD)
        return np.sort(places[np.argsort(ranks, kind="stable")[:count]])


@cache
def packaged_lexicon() -> Lexicon:
    """English and French words have the vectors of their Arabic translations, so language says nothing."""
    lexicon = untranslated_lexicon()
    with TRANSLATIONS.open("rb") as file, np.load(file) as arrays:
        latin = lexicon.words.is_latin()
        lexicon.codes[latin], lexicon.norms[latin] = arrays["codes"], arrays["norms"]
    return lexicon


def untranslated_lexicon() -> Lexicon:
    """The lexicon that `scripts/build_lexicon.py` and `scripts/add_french.py` make."""
    with PACKAGED.open("rb") as file, np.load(file) as arrays:
        codebooks, norms = (arrays[name].astype(np.float32) for name in ("codebooks", "norms"))
        foreign = arrays.get("foreign", np.zeros(0, np.uint64))
        return Lexicon(WordList.from_arrays(arrays), arrays["codes"], codebooks, norms, foreign)


@kernel
def _decode(places: NDArray, codes: NDArray, codebooks: NDArray, norms: NDArray, vectors: NDArray) -> None:
    pieces, _, width = codebooks.shape
    for row, word in enumerate(places):
        for piece in range(pieces if word >= 0 else 0):
            code, norm = codes[word, piece], norms[word]
            for offset in range(width):
                vectors[row, piece * width + offset] = norm * codebooks[piece, code, offset]


@kernel
def _add_pieces(places: NDArray, codes: NDArray, products: NDArray, norms: NDArray) -> NDArray[np.float32]:
    pieces, _, columns = products.shape
    sums = np.zeros((len(places), columns), np.float32)
    for row, word in enumerate(places):
        if columns == 1 and word >= 0:
            # In a register, the sum is several times as quick.
            total = np.float32(0)
            for piece in range(pieces):
                total += norms[word] * products[piece, codes[word, piece], 0]
            sums[row, 0] = total
            continue
        for piece in range(pieces if word >= 0 else 0):
            code = codes[word, piece]
            for column in range(columns):
                sums[row, column] += norms[word] * products[piece, code, column]
    return sums
