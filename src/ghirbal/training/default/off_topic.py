"""A score for how much likelier a text is among texts in general than on topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.features.word_space import Rows
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.threads import map_in_threads
from ghirbal.training.default.background import centred_background
from ghirbal.training.default.subjects import Subjects, excerpts_of
from ghirbal.training.default.svm import Linear, Settings, fit_svm
from ghirbal.training.default.training_set import Problem
from ghirbal.training.examples import Examples
from ghirbal.training.folds import assign_folds

FOLDS, NEVER_HELD_OUT = 4, -1
MOST_LABELLED_ROWS = 4_000
# Closeness to a topic, where a typical labelled row has 1. An excerpt is on topic from the first of these up.
# A background text is on topic from the second up, off topic below the third, and left out in between.
EXCERPT_CLOSENESS, ON_TOPIC_CLOSENESS, OFF_TOPIC_CLOSENESS = 0.4, 0.55, 0.35
# However broad the topics, no more of the background than this is on topic, and no less off topic.
MOST_ON_TOPIC, LEAST_OFF_TOPIC = 0.3, 0.4
# The ridge, for each row on topic up to `ROWS_FOR_FULL_RIDGE`.
RIDGE, ROWS_FOR_FULL_RIDGE = 0.5, 200
# What the margin weighs in the score of "no topic", beside the lead of the best topic.
OFF_TOPIC_WEIGHT = 1.2
# The more off-topic rows the user gives, labelled or in a stream, the less the background weighs.
ROWS_WORTH_THE_BACKGROUND, LEAST_BACKGROUND_WEIGHT = 80, 0.25


class OffTopic(NamedTuple):
    """A margin that is about -1 on topic and 1 in the background."""

    linear: Linear
    """Of one column."""
    margins: NDArray[np.float32]
    """For each of the problem's rows, from a fit without it."""


def background_weight(n_own_rows: int) -> float:
    share = ROWS_WORTH_THE_BACKGROUND / (ROWS_WORTH_THE_BACKGROUND + n_own_rows)
    return max(OFF_TOPIC_WEIGHT * share, LEAST_BACKGROUND_WEIGHT)


def fit_off_topic(problem: Problem, examples: Examples) -> OffTopic:
    """Tell the topics' texts, in any length and style, from the background and from rows of no topic."""
    background, centre = centred_background(problem)
    width = len(centre)
    # The problem's rows are centred on themselves.
    vectors, shift = problem.rows.vectors[:, :width], problem.centre[:width] - centre
    shuffled = np.random.default_rng(0).permutation(len(examples))
    has_topic = examples.targets[shuffled] != NO_TOPIC_ID
    on_topic, off_topic = (np.sort(shuffled[kind][:MOST_LABELLED_ROWS]) for kind in (has_topic, ~has_topic))
    rows = np.append(on_topic, off_topic)
    folds = np.full(len(vectors), NEVER_HELD_OUT)
    folds[rows] = assign_folds(problem.examples.targets[rows], examples.groups[rows], FOLDS)

    targets = np.unique(examples.targets[on_topic], return_inverse=True)[1]
    subjects = Subjects.of(vectors[on_topic] + shift, targets)
    excerpts, sources = excerpts_of(problem, on_topic)
    excerpts = excerpts[:, :width] - centre
    telling = subjects.closeness(excerpts)[np.arange(len(sources)), targets[sources]] >= EXCERPT_CLOSENESS
    closeness = subjects.closeness(background).max(axis=1)
    alike = closeness >= max(ON_TOPIC_CLOSENESS, np.quantile(closeness, 1 - MOST_ON_TOPIC))
    unlike = closeness <= max(OFF_TOPIC_CLOSENESS, np.quantile(closeness, LEAST_OFF_TOPIC))
    parts = [
        _Part(vectors[on_topic] + shift, False, folds[on_topic]),
        _Part(excerpts[telling], False, folds[on_topic][sources][telling]),
        _Part(background[alike], False),
        _Part(background[unlike], True),
        _Part(vectors[off_topic] + shift, True, folds[off_topic]),
    ]

    *by_fold, (weights, bias) = _fit_folds(parts)
    margins = vectors @ weights + (bias := bias + shift @ weights)
    for fold, (fold_weights, fold_bias) in enumerate(by_fold):
        margins[folds == fold] = (vectors[folds == fold] + shift) @ fold_weights + fold_bias
    padded = np.pad(weights, (0, len(problem.centre) - width))[:, None]
    ngrams = np.zeros((problem.rows.ngrams.shape[1], 1), np.float32)
    return OffTopic(Linear(ngrams, padded, np.array([bias], np.float32)), margins)


class _Part(NamedTuple):
    vectors: NDArray[np.float32]
    is_off_topic: bool
    folds: NDArray[np.int64] | int = NEVER_HELD_OUT


def _fit_folds(parts: list[_Part]) -> list[tuple[NDArray, float]]:
    """The weights and bias without each fold, and last with all. No part weighs more than the first."""
    sizes = np.array([len(part.vectors) for part in parts])
    features = Rows(
        csr_array((sizes.sum(), 0), dtype=np.float32), np.vstack([part.vectors for part in parts])
    )
    classes = np.repeat([int(part.is_off_topic) for part in parts], sizes)
    folds = np.concatenate([np.broadcast_to(part.folds, len(part.vectors)) for part in parts])
    trust = np.repeat(sizes[0] / np.maximum(sizes, sizes[0]), sizes)
    settings = Settings(RIDGE * trust.sum() / min(sizes[0], ROWS_FOR_FULL_RIDGE), rest_balance=1, epochs=3)

    def fit_without(fold: int) -> tuple[NDArray, float]:
        kept = np.flatnonzero(folds != fold)
        fitted = fit_svm(features, kept, classes[kept], 2, settings, trust[kept])
        return fitted.vectors[:, 1], fitted.bias[1]

    return map_in_threads(fit_without, range(FOLDS + 1))
