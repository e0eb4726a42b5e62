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
from ghirbal.features.word_space import word_weights
from ghirbal.training.default.training_set import Problem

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

    def vectors(self, problem: Problem) -> NDArray[np.float32]:
        """The lexicon's columns of these texts' features. Letters stand in for their n-grams' length."""
        space = problem.space
        per_letter = (
            space.frequencies @ space.ngrams.squares / (space.frequencies @ np.diff(space.texts.words.starts))
        )
        weights = word_weights(space.lexicon_scale**2 * self.squares + np.float32(per_letter) * self.letters)
        return self.sums * (space.lexicon_scale / np.sqrt(np.maximum(weights, 1e-9)))[:, None]


@cache
def packaged_background() -> Background:
    """The background that `scripts/build_background.py` makes."""
    with PACKAGED.open("rb") as file, np.load(file) as arrays:
        return Background.from_arrays(arrays)


def centred_background(problem: Problem) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The background's vectors less their mean, and that mean."""
    vectors = packaged_background().vectors(problem)
    return vectors - (centre := vectors.mean(axis=0)), centre
