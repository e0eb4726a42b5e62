"""A paper's method with one more column, for how unlike the training texts a text is."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch
from ghirbal.features.folders import inside, under
from ghirbal.model.chain import Chain
from ghirbal.model.scorer import Contributions
from ghirbal.model.word_scores import WordScores


@dataclass(frozen=True, eq=False)
class GuardedChain:
    kind: ClassVar[str] = "guarded-chain"
    additive: ClassVar[bool] = False

    chain: Chain
    guard: WordScores
    """Its one column is how far "no topic" scores above the mean of the topics."""

    @property
    def n_topics(self) -> int:
        return self.chain.n_topics + 1

    def score(self, batch: WordBatch) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        scores, known = self.chain.score(batch)
        return np.hstack([scores, scores.mean(axis=1, keepdims=True) + self.guard.score(batch)[0]]), known

    def shares(self, batch: WordBatch, topic: int) -> Contributions:
        return self.chain.shares(batch, topic) if topic < self.chain.n_topics else self.guard.shares(batch, 0)

    def telling_words(self, count: int) -> list[list[str]]:
        return [*self.chain.telling_words(count), []]

    def related_words(self) -> list[str]:
        return self.chain.related_words()

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray]]:
        (chain, chain_arrays), (guard, guard_arrays) = self.chain.state(), self.guard.state()
        return {"chain": chain, "guard": guard}, inside("chain", chain_arrays) | inside("guard", guard_arrays)

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, NDArray]) -> Self:
        guard = WordScores.from_state(settings["guard"], under("guard", arrays))
        if guard.n_topics != 1:
            raise ValueError("its guard has more than one column")
        return cls(Chain.from_state(settings["chain"], under("chain", arrays)), guard)
