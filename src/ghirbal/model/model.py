"""A trained model, whatever its method."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import Alphabet, default_alphabet
from ghirbal.arabic.buffers import Run, Texts, text_runs
from ghirbal.arabic.texts import read_run
from ghirbal.atomic import atomic_write
from ghirbal.errors import InputError
from ghirbal.model.decisions import Calibration, Decisions
from ghirbal.model.explanation import Explanation, explain
from ghirbal.model.prediction import Prediction, Topic
from ghirbal.model.scorer import Scorer
from ghirbal.threads import map_in_threads


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Sorts texts into `topics`. It never changes, so threads can share it."""

    topics: list[Topic]
    method: str
    scorer: Scorer
    calibration: Calibration
    summary: dict[str, Any]
    """What training found: `rows`, `macro_f1`, `promised_precision`, `sure_share`, `chosen`, `notes`."""
    arabic_names: dict[Topic, str] = field(default_factory=dict)
    alphabet: Alphabet = field(default_factory=default_alphabet)

    def predict(self, texts: Texts, threads: int | None = None) -> Prediction:
        """Sort a list, or a NumPy, pandas, Polars or Arrow column. Large ones use every core."""
        parts = map_in_threads(lambda run: self._decide(run)[:3], text_runs(texts), threads)
        columns = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
        return Prediction(self.topics, *columns)

    def probabilities(self, texts: Texts) -> NDArray[np.float64]:
        """Each text's probability of each of `topics`; all zero for a text with nothing known."""
        return np.concatenate(map_in_threads(lambda run: self._decide(run).probabilities, text_runs(texts)))

    def explain(self, text: str) -> Explanation:
        """Each word's share of the decision."""
        return explain(self, text)

    def telling_words(self, count: int = 10) -> dict[Topic, list[str]]:
        """The words that speak most for each topic."""
        return dict(zip(self.topics, self.scorer.telling_words(count), strict=True))

    def renamed(self, names: Mapping[Topic, Topic]) -> "Model":
        """The same model with new names for some topics."""
        if strangers := [old for old in names if old not in self.topics]:
            raise InputError(f'The model has no topic "{strangers[0]}". It has: {_listed(self.topics)}.')
        topics = [names.get(topic, topic) for topic in self.topics]
        if not all(isinstance(topic, Topic) and str(topic).strip() for topic in topics):
            raise InputError("A topic's new name is empty, or is not a string or a number.")
        if len(set(topics)) < len(topics):
            raise InputError(f"Two topics would share a name: {_listed(topics)}. Give each its own.")
        kept = {topic: name for topic, name in self.arabic_names.items() if names.get(topic, topic) == topic}
        return replace(self, topics=topics, arabic_names=kept)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. If this is interrupted, an older file at `path` stays whole."""
        with atomic_write(path) as file:
            file.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        from ghirbal.model.storage import to_bytes

        return to_bytes(self)

    def __reduce__(self) -> tuple[Any, ...]:
        from ghirbal.model.storage import from_bytes

        return from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Model ({self.method}): {_listed(self.topics)}>"

    def _decide(self, run: Run) -> Decisions:
        return self.calibration.decide(*self.scorer.score(read_run(run, self.alphabet)))


def _listed(topics: list[Topic]) -> str:
    return ", ".join(map(str, topics))
