"""What a model asks of a method."""

from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch


class Contributions(NamedTuple):
    """What each part of one text adds to one topic's score."""

    words: NDArray[np.floating]
    """One share for each occurrence of a word."""
    related: list[tuple[str, int, float]]
    """Each word that enrichment brought in, the occurrence that brought it, and its share."""
    baseline: float


class Scorer(Protocol):
    kind: ClassVar[str]
    additive: ClassVar[bool]
    """Whether the baseline and the shares add up to the score."""

    @property
    def n_topics(self) -> int:
        """The number of columns, of which some may stand for no topic."""

    def score(self, batch: WordBatch) -> tuple[NDArray[np.floating], NDArray[np.bool_]]:
        """Each text's score for each topic, and whether it holds anything known. Safe across threads."""

    def shares(self, batch: WordBatch, topic: int) -> Contributions:
        """Take apart the score of a batch of one text."""

    def telling_words(self, count: int) -> list[list[str]]:
        """For each topic, the words that speak most for it."""

    def related_words(self) -> list[str]:
        """Every word that `shares` may bring in."""

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray]]:
        """Settings that JSON can hold, and arrays of numbers."""

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, NDArray]) -> Self:
        """The reverse of `state`. It trusts nothing, and raises ValueError for what does not fit."""
