"""The package's word vectors: what training knows of Arabic before it sees a label."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.clitics import Clitics
from ghirbal.arabic.words import WordIndex, WordList
from ghirbal.compiling import kernel

PACKAGED = files("ghirbal") / "data" / "lexicon.npz"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Product-quantised vectors, commonest word first.

    Word `w`'s vector is `norms[w]` times the pieces `codebooks[p, codes[w, p]]` end to end.
    """

    words: WordList
    codes: NDArray[np.uint8]
    codebooks: NDArray[np.float32]
    norms: NDArray[np.float32]

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)

    def find(self, words: WordList) -> NDArray[np.int32]:
        """The place of each word or of its core, or -1."""
        return Clitics().find(words, self.index)

    def vectors(self, places: NDArray[np.int32]) -> NDArray[np.float32]:
        """Zeros for a place of -1."""
        return _decode(places, self.codes, self.codebooks, self.norms)

    def project(self, places: NDArray[np.int32], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """`vectors(places) @ weights`, without decoding the vectors."""
        pieces, _, width = self.codebooks.shape
        products = self.codebooks @ weights.reshape(pieces, width, -1).astype(np.float32)
        return _add_pieces(places, self.codes, products, self.norms)


@cache
def packaged_lexicon() -> Lexicon:
    """The lexicon that `scripts/build_lexicon.py` makes."""
    with PACKAGED.open("rb") as file, np.load(file) as arrays:
        codebooks, norms = (arrays[name].astype(np.float32) for name in ("codebooks", "norms"))
        return Lexicon(WordList.from_arrays(arrays), arrays["codes"], codebooks, norms)


@kernel
def _decode(places: NDArray, codes: NDArray, codebooks: NDArray, norms: NDArray) -> NDArray[np.float32]:
    pieces, _, width = codebooks.shape
    vectors = np.zeros((len(places), pieces * width), np.float32)
    for row, word in enumerate(places):
        for piece in range(pieces if word >= 0 else 0):
            code = codes[word, piece]
            for offset in range(width):
                vectors[row, piece * width + offset] = norms[word] * codebooks[piece, code, offset]
    return vectors


@kernel
def _add_pieces(places: NDArray, codes: NDArray, products: NDArray, norms: NDArray) -> NDArray[np.float32]:
    pieces, _, columns = products.shape
    sums = np.zeros((len(places), columns), np.float32)
    for row, word in enumerate(places):
        for piece in range(pieces if word >= 0 else 0):
            code = codes[word, piece]
            for column in range(columns):
                sums[row, column] += norms[word] * products[piece, code, column]
    return sums
