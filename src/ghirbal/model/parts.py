"""What a model is made of. `Model` adds the verbs."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import Alphabet, default_alphabet
from ghirbal.labels import Topic
from ghirbal.model.decider import Decider
from ghirbal.model.scorer import Scorer
from ghirbal.model.task import Task


@dataclass(frozen=True)
class Promise:
    """Of the sure answers on the texts that it `covers`, at least `precision` are right."""

    precision: float
    sure_share: float
    """How many of those texts are sure, and next how many get no topic."""
    no_topic_share: float = 0.0
    covers: Literal["training texts", "stream"] = "training texts"


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What a model made of labelled rows that it was fitted without. It holds nothing of their texts."""

    posteriors: NDArray[np.floating]
    """Rows × (topics + 1)."""
    targets: NDArray
    """Each row's topic, or `NO_TOPIC_ID`. With several topics a text, a mask of rows × topics."""


@dataclass(frozen=True, eq=False, repr=False)
class ModelParts:
    topics: list[Topic]
    method: str
    task: Task
    scorer: Scorer
    decider: Decider
    priors: NDArray[np.float64]
    """The mix of topics, and last of no topic, for which the probabilities are calibrated."""
    summary: dict[str, Any]
    """For display: `rows`, `macro_f1`, `promised_precision`, `sure_share`, `chosen` and `notes`."""
    promise: Promise | None = None
    held_out: HeldOut | None = None
    from_labels: bool = True
    """False for keywords and machine-made labels, which cannot have shown the model a user's test rows."""
    arabic_names: dict[Topic, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    """How the words that the model shows were typed, where that differs from their normalised form."""
    alphabet: Alphabet = field(default_factory=default_alphabet)
