"""Texts in general, as vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.word_space import WordSpace, word_weights

PACKAGED = files("ghirbal") / "data" / "background.npz"
LEVELS = 31


@dataclass(frozen=True, eq=False)
class Background:
    """For each text: the sum of its words' vectors, the sum of their squared lengths, and their letters."""

    sums: NDArray[np.float32]
    squares: NDArray[np.float32]
    letters: NDArray[np.float32]

    @classmethod
    def of(cls, texts: WordBatch) -> Self:
        lexicon, presence = packaged_lexicon(), texts.presence()
        vectors = lexicon.embed(texts.words)
        letters = np.diff(texts.words.starts).astype(np.float32)
        return cls(presence @ vectors, presence @ (vectors**2).sum(axis=1), presence @ letters)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        return cls(arrays["levels"] * arrays["steps"][:, None], arrays["squares"], arrays["letters"])

    def arrays(self) -> dict[str, NDArray]:
        steps = np.maximum(np.abs(self.sums).max(axis=1), 1e-9) / LEVELS
        levels = np.rint(self.sums / steps[:, None]).astype(np.int8)
        return {"levels": levels, "steps": steps, "squares": self.squares, "letters": self.letters}

    def vectors(self, space: WordSpace) -> NDArray[np.float32]:
        return self.sums * self._scales(space)[:, None]

    def stretch(self, space: WordSpace) -> float:
        """How much longer a text's vector is in `space` than `sums` over the root of `squares`."""
        return max(float(np.median(self._scales(space) * np.sqrt(self.squares))), 1e-9)

    def _scales(self, space: WordSpace) -> NDArray[np.float32]:
        """Letters stand in for the length of these texts' n-grams."""
        letters = space.frequencies @ np.diff(space.texts.words.starts)
        per_letter = np.float32(space.frequencies @ space.ngrams.squares / letters)
        weights = word_weights(space.lexicon_scale**2 * self.squares + per_letter * self.letters)
        return space.lexicon_scale / np.sqrt(np.maximum(weights, 1e-9))


@cache
def packaged_background() -> Background:
    """The background that `scripts/build_background.py` makes."""
    with PACKAGED.open("rb") as file, np.load(file) as arrays:
        return Background.from_arrays(arrays)
