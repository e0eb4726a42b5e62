"""Texts in general, as vectors, and a score for how much likelier a text is among them than on topic."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.words import WordBatch
from ghirbal.features.enrichment import one_hot
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.word_space import Rows, word_weights
from ghirbal.threads import map_in_threads
from ghirbal.training.folds import assign_folds
from ghirbal.training.problem import Problem
from ghirbal.training.svm import Linear, Settings, fit_svm

PACKAGED = files("ghirbal") / "data" / "background.npz"
LEVELS = 31
FOLDS = 4
MOST_ROWS_ON_TOPIC = 4_000
# A background text is on topic itself, and left out, if it is nearer a topic than this share of its rows.
ON_TOPIC_QUANTILE = 0.2
# The ridge, for each row on topic up to `ROWS_FOR_FULL_RIDGE`.
RIDGE, ROWS_FOR_FULL_RIDGE = 0.5, 200
# What the margin weighs in the score of "no topic", beside the lead of the best topic.
OFF_TOPIC_WEIGHT = 1.2
# The more off-topic rows the user gives, labelled or in a stream, the less the background weighs.
ROWS_WORTH_THE_BACKGROUND, LEAST_BACKGROUND_WEIGHT = 80, 0.25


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


class OffTopic(NamedTuple):
    """A margin that is about -1 on topic and 1 in the background."""

    linear: Linear
    """Of one column."""
    margins: NDArray[np.float32]
    """For each of the problem's rows, from a fit without it."""


def background_weight(n_own_rows: int) -> float:
    share = ROWS_WORTH_THE_BACKGROUND / (ROWS_WORTH_THE_BACKGROUND + n_own_rows)
    return max(OFF_TOPIC_WEIGHT * share, LEAST_BACKGROUND_WEIGHT)


def fit_off_topic(problem: Problem, rows: NDArray[np.int64], targets: NDArray | None = None) -> OffTopic:
    """Tell `rows` from the background. Their topics are `targets`, or else the examples' own."""
    targets = problem.examples.targets[rows] if targets is None else targets
    chosen = np.sort(np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS_ON_TOPIC])
    rows, targets = rows[chosen], targets[chosen]
    background = packaged_background().vectors(problem)
    width = background.shape[1]
    centre, all_vectors = background.mean(axis=0), problem.rows.vectors[:, :width]
    # The problem's rows are centred on themselves, and these on the background.
    shift = problem.centre[:width] - centre
    on_topic, background = all_vectors[rows] + shift, background - centre
    vectors = np.vstack([on_topic, background[_off_topic(background, on_topic, targets)]])
    features = Rows(csr_array((len(vectors), 0), dtype=np.float32), vectors)
    is_background = (np.arange(len(vectors)) >= len(rows)).astype(np.int64)
    settings = Settings(RIDGE * len(vectors) / min(len(rows), ROWS_FOR_FULL_RIDGE), rest_balance=1, epochs=3)

    groups = np.append(problem.examples.groups, len(problem.examples) + problem.unlabelled)[rows]
    folds = np.append(assign_folds(targets, groups, FOLDS), np.full(len(vectors) - len(rows), FOLDS + 1))

    def fit_without(fold: int) -> tuple[NDArray, float]:
        kept = np.flatnonzero(folds != fold)
        fitted = fit_svm(features, kept, is_background[kept], 2, settings)
        return fitted.vectors[:, 1], fitted.bias[1] + shift @ fitted.vectors[:, 1]

    *by_fold, (weights, bias) = map_in_threads(fit_without, range(FOLDS + 1))
    margins = all_vectors @ weights + bias
    for fold, (fold_weights, fold_bias) in enumerate(by_fold):
        held = rows[folds[: len(rows)] == fold]
        margins[held] = all_vectors[held] @ fold_weights + fold_bias
    padded = np.pad(weights, (0, len(problem.centre) - width))[:, None]
    ngrams = np.zeros((problem.rows.ngrams.shape[1], 1), np.float32)
    return OffTopic(Linear(ngrams, padded, np.array([bias], np.float32)), margins)


def _off_topic(background: NDArray, on_topic: NDArray, targets: NDArray) -> NDArray[np.bool_]:
    """The background texts that lie less far towards each topic's mean than that topic's own rows do."""
    present, targets = np.unique(targets, return_inverse=True)
    directions = one_hot(targets, len(present)).T @ on_topic
    # A row is measured along the others' sum, since it would flatter a small topic's.
    others = directions[targets] - on_topic * (np.bincount(targets) > 1)[targets, None]
    own = (on_topic * others).sum(axis=1) / np.maximum(np.linalg.norm(others, axis=1), 1e-9)
    limits = np.array(
        [np.quantile(own[targets == topic], ON_TOPIC_QUANTILE) for topic in range(len(present))]
    )
    reach = background @ (directions.T / np.maximum(np.linalg.norm(directions, axis=1), 1e-9))
    excess = (reach - np.maximum(limits, np.quantile(reach, 0.85, axis=0))).max(axis=1)
    return excess < max(0, np.quantile(excess, 0.3))
