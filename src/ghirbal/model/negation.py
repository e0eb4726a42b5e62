"""What negation does to a text's scores, in a model whose classes are opinions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.negation import Negators, Scopes, without_circumfix
from ghirbal.arabic.words import Occurrences, WordList

# Saved models depend on these. "Not good" is milder than "bad", and a word near a negator says less.
REVERSED, WEAKENED = -0.6, 0.5
# A longer text's opinion hangs less on one phrase, so there the changes shrink in proportion.
SHORT_TEXT_WORDS = 5


class Changes(NamedTuple):
    """What some occurrences of words add along `axis`, beyond their usual scores."""

    texts: NDArray[np.int64]
    occurrences: NDArray[np.int64]
    amounts: NDArray[np.float64]
    axis: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Negation:
    """A word's polarity is its scores' projection on `axis`, the unit vector from blame to praise.

    The most polar word of a scope is reversed if its polarity is `strong`, and the rest are weakened.
    A negator is itself a sign of blame, except where it reverses blame.
    """

    negators: Negators
    axis: NDArray[np.float64]
    strong: float

    def changes(self, texts: Occurrences, scores_of: Callable[[WordList], NDArray]) -> Changes | None:
        scopes = self.negators.scopes(texts)
        if len(scopes.texts) == 0:
            return None

        def polarities(words: WordList) -> NDArray:
            # A matrix product's last digits could depend on the other texts of the batch.
            return (scores_of(words) * self.axis).sum(axis=1)

        places = np.column_stack([scopes.negators, scopes.governed])
        words = texts.words.take(np.maximum(places, 0).ravel())
        usual = polarities(words).reshape(places.shape) * (places >= 0)
        amounts = self._changed(usual, self._verbs(texts.words, scopes, polarities)) - usual
        amounts *= np.minimum(1, SHORT_TEXT_WORDS / np.diff(texts.text_starts)[scopes.texts, None])

        # A word counts once in a text, and so does its change.
        owners, amounts = np.repeat(scopes.texts, places.shape[1]), amounts.ravel()
        changed = np.flatnonzero(amounts)
        keys = words.hashes[changed] + owners[changed].astype(np.uint64)
        changed = changed[np.unique(keys, return_index=True)[1]]
        return Changes(owners[changed], places.ravel()[changed], amounts[changed], self.axis)

    def _verbs(self, words: WordList, scopes: Scopes, polarities: Callable[[WordList], NDArray]) -> NDArray:
        """The polarity of the verb inside each negator such as ماعجبنيش, and NaN for other negators."""
        found, circumfixed = np.full(len(scopes.texts), np.nan), scopes.negators == scopes.governed[:, 0]
        if circumfixed.any():
            verbs = map(without_circumfix, words.take(scopes.negators[circumfixed]).tolist())
            found[circumfixed] = polarities(WordList.of(verbs))
        return found

    def _changed(self, usual: NDArray, verbs: NDArray) -> NDArray:
        """The polarities of each negator and its governed words, given their `usual` ones."""
        rows, circumfixed = np.arange(len(usual)), ~np.isnan(verbs)
        changed, governed = usual.copy(), usual[:, 1:].copy()
        changed[:, 1:] *= WEAKENED
        # The model's own score for such a word already allows for its negation.
        changed[circumfixed, 1], governed[circumfixed, 0] = usual[circumfixed, 1], verbs[circumfixed]
        most = np.abs(governed).argmax(axis=1)
        polarity = governed[rows, most]
        reverses = np.abs(polarity) >= self.strong
        changed[rows[reverses], 1 + most[reverses]] = REVERSED * polarity[reverses]
        changed[reverses & (polarity < 0) & ~circumfixed, 0] = 0
        return changed

    def widened(self, n_columns: int) -> Self:
        return replace(self, axis=np.pad(self.axis, (0, n_columns - len(self.axis))))

    def state(self) -> dict[str, Any]:
        return {"rules": self.negators.rules, "axis": self.axis.tolist(), "strong": self.strong}

    @classmethod
    def from_state(cls, state: dict[str, Any], n_columns: int) -> Self:
        axis, strong = np.array(state["axis"], np.float64), float(state["strong"])
        if axis.shape != (n_columns,) or not np.isfinite([*axis, strong]).all():
            raise ValueError("its negation is malformed")
        return cls(Negators(state["rules"]), axis, strong)
