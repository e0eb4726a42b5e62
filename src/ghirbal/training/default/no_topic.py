"""Two reasons for no topic that need no labels: a text is like texts in general, or it is an advert."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ghirbal.arabic.words import WordBatch, WordList, starts_from
from ghirbal.corpus.adverts import advert_detector, are_adverts
from ghirbal.features.vectors import unit
from ghirbal.features.word_space import Rows, by_length
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.threads import map_in_threads
from ghirbal.training.background import packaged_background
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.svm import Linear, SvmSettings, fit_svm
from ghirbal.training.default.training_set import TrainingSet
from ghirbal.training.examples import Examples
from ghirbal.training.folds import assign_folds

FOLDS, MOST_ROWS = 4, 4_000
EXCERPT_WORDS, EXCERPTS_PER_ROW = range(3, 9), 4
# The background has texts on the topics too, so this share is left out for each: the nearest, up to half.
SHARE_PER_TOPIC = 1 / 8
# Each part of the fit weighs as much as so many rows, whatever the number of labels.
ROWS_PER_PART, RIDGE = 200, 4.0
# A gate must pass a text's best score. It weighs more, so that a topic's words do not hide it.
GATE_WEIGHT = 2.0
# About what a text of no subject scores for its best topic, by chance.
CHANCE_SCORE = 0.2
# Labels teach adverts if this share of one topic's rows are such.
TAUGHT_ADVERT_SHARE = 0.2


def background_gate(data: TrainingSet, guesses: ArrayLike = ()) -> CrossFit:
    """A column that is low on the topics, in any length and style, and high for texts in general.

    `guesses` are the unlabelled rows' topics, if those rows are to stand beside the examples.
    """
    examples, guessed = data.examples, np.asarray(guesses, np.int64)
    targets = np.append(examples.targets, guessed)
    groups = np.append(examples.groups, examples.groups.max() + 1 + np.arange(len(guessed)))
    members = np.vstack([examples.members(), guessed[:, None] == np.arange(data.n_topics)])
    rows = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(targets != NO_TOPIC_ID))[:MOST_ROWS])
    folds = assign_folds(targets[rows], groups[rows], FOLDS)
    excerpts, sources = _excerpts(data, rows)
    closeness, kept_share = (
        _closeness(data, rows, members[rows]),
        max(1 - SHARE_PER_TOPIC * data.n_topics, 0.5),
    )
    off_topic = data.background[closeness <= np.quantile(closeness, kept_share)]

    parts = [data.rows.vectors[rows], excerpts, off_topic]
    sizes, origin = np.array([len(part) for part in parts]), data.background.mean(axis=0)
    features = Rows(csr_array((sizes.sum(), 0), dtype=np.float32), np.vstack(parts) - origin)
    classes, fold_of = np.repeat([0, 0, 1], sizes), np.concatenate([folds, folds[sources], [-1] * sizes[2]])
    weights = np.repeat(ROWS_PER_PART / sizes, sizes)

    def fit_without(fold: int) -> Linear:
        kept = np.flatnonzero(fold_of != fold)
        settings = SvmSettings(RIDGE, rest_balance=1, epochs=3)
        fitted = fit_svm(features, kept, classes[kept], 2, settings, weights[kept])
        return data.along(fitted.vectors[:, 1:].T, fitted.bias[1] - origin @ fitted.vectors[:, 1])

    fits = map_in_threads(fit_without, range(FOLDS))
    margin = _of_every_row(data, reduce(Linear.plus, fits).times(1 / FOLDS))
    for fold, fit in enumerate(fits):
        margin.scores[rows[folds == fold]] = fit.score(data.rows.take(rows[folds == fold]))
    return margin.scaled(GATE_WEIGHT, CHANCE_SCORE)


def teaches_adverts(examples: Examples) -> bool:
    members, is_advert = examples.members(), are_adverts(examples.batch)
    return bool((members[is_advert].sum(axis=0) > TAUGHT_ADVERT_SHARE * members.sum(axis=0)).any())


def advert_word_scores(data: TrainingSet) -> Callable[[WordList], NDArray]:
    """The detector's scores of words, as they must be where a text is divided by its length in this space."""
    factor = GATE_WEIGHT * data.space.lexicon_scale / packaged_background().stretch(data.space)
    return lambda words: factor * advert_detector().word_scores(words)


def advert_gate(data: TrainingSet) -> CrossFit:
    """A column that is 1, a clear score, at even odds of an advert. Its weights are `advert_word_scores`."""
    texts, bias = data.space.texts, GATE_WEIGHT * advert_detector().bias + 1
    gate = _of_every_row(data, data.along(np.zeros((1, len(data.centre))), bias))
    gate.scores[:, 0] += by_length(texts, data.space.weights) @ advert_word_scores(data)(texts.words)
    return gate


def _of_every_row(data: TrainingSet, linear: Linear) -> CrossFit:
    return CrossFit(linear, np.arange(len(data.rows.vectors)), linear.score(data.rows))


def _closeness(data: TrainingSet, rows: NDArray[np.int64], members: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Each background text's cosine with the nearest topic of `rows`."""
    origin = data.background.mean(axis=0)
    centroids = unit(members.T @ unit(data.rows.vectors[rows] - origin))
    return (unit(data.background - origin) @ centroids.T).max(axis=1)


def _excerpts(data: TrainingSet, rows: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The vectors of a few words in a row from `rows`, and which of those each is from."""
    random, texts = np.random.default_rng(0), data.space.texts
    sources = random.permutation(np.tile(np.arange(len(rows)), EXCERPTS_PER_ROW))[:MOST_ROWS]
    whole = texts.lengths()[rows[sources]]
    lengths = np.minimum(random.choice(EXCERPT_WORDS, len(sources)), whole)
    firsts = texts.text_starts[rows[sources]] + random.integers(whole - lengths + 1)
    starts = starts_from(lengths)
    word_ids = texts.word_ids[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])]
    excerpts = by_length(WordBatch(texts.words, word_ids, starts), data.space.weights)
    return excerpts @ data.space.vectors - data.centre, sources
