"""Labelled and unlabelled texts, laid out as the rows that the default method fits."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordList
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.features.privacy import long_numbers, private_words
from ghirbal.features.word_space import Rows, WordSpace, build_word_space
from ghirbal.training.background import packaged_background
from ghirbal.training.default.svm import Linear
from ghirbal.training.examples import FEWEST_TELLING_ROWS, Examples
from ghirbal.training.folds import assign_folds

# All unlabelled texts teach which words are related. This many at most are also fitted.
MOST_UNLABELLED_ROWS = 12_000
FOLDS = 8
# Tuning and calibration stop at the fold that brings the held-out rows to this many.
ENOUGH_HELD_OUT = 5_000


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows are the examples in order, and then the `unlabelled` ones."""

    examples: Examples
    space: WordSpace
    rows: Rows
    unlabelled: NDArray[np.int64]
    centre: NDArray[np.float32]
    """Taken off the rows' vectors."""
    private: WordList
    """Words that a model file must not spell out."""

    @property
    def n_topics(self) -> int:
        return len(self.examples.topics)

    @cached_property
    def background(self) -> NDArray[np.float32]:
        """Texts in general, as they would be among the rows' vectors."""
        return packaged_background().vectors(self.space) - self.centre

    def splits(self) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
        """The examples to fit and the examples to hold out, for each fold."""
        folds = assign_folds(self.examples.targets, self.examples.groups, FOLDS)
        used = np.unique(folds)[: int(np.ceil(ENOUGH_HELD_OUT * FOLDS / len(folds)))]
        return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in used]

    def along(self, directions: NDArray, bias: NDArray | float = 0.0) -> Linear:
        """A model that scores a text by its vector's product with each row of `directions`."""
        ngrams = np.zeros((self.rows.ngrams.shape[1], len(directions)), np.float32)
        return Linear(ngrams, directions.T.astype(np.float32), np.full(len(directions), bias, np.float32))


def lay_out(
    examples: Examples,
    unlabelled: WordBatch | None = None,
    stop_words: Collection[str] | None = None,
    related_words: bool = True,
    weigh: Callable[[WordList], NDArray] | None = None,
) -> TrainingSet:
    pool = examples.batch if unlabelled is None else _without_repeats(examples.batch, unlabelled)
    n_unlabelled = len(pool) - len(examples)
    # The unlabelled texts are distinct already.
    groups = np.append(examples.groups, examples.groups.max() + 1 + np.arange(n_unlabelled))
    private = pool.words.take(private_words(pool, groups))
    # Even a long number's n-grams would give it away.
    ignored = WordList.joined([read_words(stop_words or []).words, pool.words.take(long_numbers(pool.words))])
    extra = len(examples) + np.random.default_rng(0).permutation(n_unlabelled)[:MOST_UNLABELLED_ROWS]
    fitted = np.append(np.arange(len(examples)), extra)
    space = build_word_space(pool, fitted, ignored, related_words, weigh, len(examples.topics))
    rows = space.rows()
    centre = rows.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    centre *= len(fitted) >= FEWEST_TELLING_ROWS
    np.subtract(rows.vectors, centre, out=rows.vectors)
    return TrainingSet(examples, space, rows, np.arange(len(examples), len(fitted)), centre, private)


def _without_repeats(labelled: WordBatch, unlabelled: WordBatch) -> WordBatch:
    """A thousand retweets are one piece of evidence that their words belong together."""
    pool = WordBatch.joined([labelled, unlabelled])
    kept = np.arange(len(pool)) < len(labelled)
    firsts = np.unique(repeat_groups(pool), return_index=True)[1]
    kept[firsts[pool.lengths()[firsts] > 0]] = True
    return pool.take(kept).compact()
