"""Train by the papers' methods. θ and the rank are chosen on folds inside the training data."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch
from ghirbal.features.stages.vocabulary import NoTermsError
from ghirbal.model.chain import Chain
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.folds import assign_folds
from ghirbal.training.macro_f1 import macro_f1
from ghirbal.training.options import Options
from ghirbal.training.papers.recipes import SETTING_OF, TOPIC_MODELS, Recipes

DEFAULT_CLASSIFIER = "svm"
FEWEST_FOLDS, ROWS_IN_A_LARGE_FOLD = 5, 3000
# Folds are held out in turn until they have given this many rows.
ROWS_TO_CHOOSE, ROWS_TO_CALIBRATE = 1000, 2500
# Topic models are slow to fit, and their ranks lie so far apart that few rows tell which is best.
ROWS_TO_CHOOSE_TOPIC_RANK = 50

Scored = tuple[NDArray[np.float64], NDArray[np.bool_]]


class Answers(NamedTuple):
    topic_ids: NDArray[np.int64]
    """-1 for unknown."""
    chosen: dict[str, Any]


def fit_paper_method(examples: Examples, options: Options) -> Fit:
    method, classifier = options.method, options.classifier or DEFAULT_CLASSIFIER
    recipes = Recipes(examples, options)
    folds = _InnerFolds(recipes)
    setting = folds.choose(method, [classifier])[classifier]
    chain = recipes.chain(method, setting, classifier)
    rows, (scores, known) = folds.held_out(method, setting, classifier, ROWS_TO_CALIBRATE)
    return Fit(chain, rows, scores * known[:, None], _chosen(chain, method, setting, classifier))


def predict_with_each(train: Examples, test: WordBatch, choices: Iterable[Options]) -> dict[Options, Answers]:
    """What `fit_paper_method` would answer. Choices with the same settings share their stages."""
    by_settings: dict[Options, dict[str, dict[str, Options]]] = {}
    for choice in choices:
        methods = by_settings.setdefault(replace(choice, method="tfidf", classifier=None), {})
        methods.setdefault(choice.method, {})[choice.classifier or DEFAULT_CLASSIFIER] = choice
    answers = {}
    for settings, methods in by_settings.items():
        recipes = Recipes(train, settings)
        folds, counts = _InnerFolds(recipes), recipes.vocabulary.counts(test)
        for method, by_classifier in methods.items():
            for classifier, setting in folds.choose(method, list(by_classifier)).items():
                chain = recipes.chain(method, setting, classifier)
                answers[by_classifier[classifier]] = Answers(
                    _topic_ids(chain.score_counts(counts)), _chosen(chain, method, setting, classifier)
                )
    return answers


def _chosen(chain: Chain, method: str, setting: int, classifier: str) -> dict[str, Any]:
    vocabulary = chain.vocabulary
    chosen: dict[str, Any] = {"classifier": classifier, "stemmer": vocabulary.stemmer.name}
    chosen["terms"] = chain.stages[0].check(len(vocabulary))
    if withheld := int(np.sum(~vocabulary.is_spelt)):
        chosen["withheld_terms"] = withheld
    if method in SETTING_OF:
        # A small matrix may not have the rank that was asked for.
        chosen[SETTING_OF[method]] = setting if method == "trsm" else chain.classifier.weights.shape[1]
    return chosen


class _Fold:
    """Some held-out rows, and stages fitted to all the others."""

    def __init__(self, whole: Recipes, held_out: NDArray[np.bool_]) -> None:
        self.rows = np.flatnonzero(held_out)
        self.recipes = Recipes(whole.examples.take(np.flatnonzero(~held_out)), whole.options, whole.lsa_rank)
        self.counts = self.recipes.vocabulary.counts(whole.examples.batch.take(self.rows))
        self._scored: dict[tuple[str, int, str], Scored] = {}

    def score(self, *recipe: Any) -> Scored:
        if recipe not in self._scored:
            self._scored[recipe] = self.recipes.chain(*recipe).score_counts(self.counts)
        return self._scored[recipe]


class _InnerFolds:
    def __init__(self, whole: Recipes) -> None:
        self.whole, self.examples = whole, whole.examples
        n_folds = max(FEWEST_FOLDS, len(self.examples) // ROWS_IN_A_LARGE_FOLD)
        self.fold_of = assign_folds(self.examples.targets, self.examples.groups, n_folds)
        self._folds: dict[int, _Fold] = {}

    def choose(self, method: str, classifiers: Sequence[str]) -> dict[str, int]:
        """Each classifier's setting with the best held-out macro-F1. A tie goes to the simplest."""
        settings = self.whole.settings_to_try(method)
        if len(settings) == 1:
            return dict.fromkeys(classifiers, settings[0])
        quality = np.array(
            [[self._quality(method, setting, name) for name in classifiers] for setting in settings]
        )
        return {name: settings[best] for name, best in zip(classifiers, quality.argmax(axis=0), strict=True)}

    def held_out(self, method: str, setting: int, classifier: str, wanted: int) -> tuple[NDArray, Scored]:
        parts = [(np.empty(0, np.int64), np.empty((0, len(self.examples.topics))), np.empty(0, np.bool_))]
        for number in np.unique(self.fold_of):
            if sum(len(rows) for rows, _, _ in parts) >= wanted:
                break
            # The rest of a tiny set may leave a method nothing to learn. That fold is passed over.
            with suppress(NoTermsError):
                if number not in self._folds:
                    self._folds[number] = _Fold(self.whole, self.fold_of == number)
                fold = self._folds[number]
                parts.append((fold.rows, *fold.score(method, setting, classifier)))
        rows, scores, known = map(np.concatenate, zip(*parts, strict=True))
        return rows, (scores, known)

    def _quality(self, method: str, setting: int, classifier: str) -> float:
        wanted = ROWS_TO_CHOOSE_TOPIC_RANK if method in TOPIC_MODELS else ROWS_TO_CHOOSE
        rows, scored = self.held_out(method, setting, classifier, wanted)
        given = _topic_ids(scored)[:, None] == np.arange(len(self.examples.topics))
        return macro_f1(self.examples.members()[rows], given)


def _topic_ids(scored: Scored) -> NDArray[np.int64]:
    scores, known = scored
    return np.where(known, scores.argmax(axis=1), -1)
