"""Choose the default method's settings on held-out rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from ghirbal.model.word_scores import WordScores
from ghirbal.threads import map_in_threads
from ghirbal.training.calibration.softmax import FEWEST_ROWS, fit_softmax
from ghirbal.training.default.negation import try_negation
from ghirbal.training.default.self_training import clearest_rows
from ghirbal.training.default.svm import USUAL_SHARPNESS, Linear, Settings, fit_svm
from ghirbal.training.default.training_set import Problem

# (ridge, lexicon weight). Many labels need less of both than few.
FEW_LABELS, FOR_FEW, FOR_MANY = 2_000, [(4, 1), (2.5, 0.4), (1, 0.6)], [(4, 1), (1.8, 0.6), (0.8, 0.4)]
NAME_WEIGHTS = (0.0, 0.5, 1.2, 2.0)
# A topic's name counts for less once it has more rows than this.
ROWS_WORTH_A_NAME = 10
SELF_TRAINED_SHARE, SELF_TRAINED_TRUST = 0.6, 1.5
# Self-training raises macro-F1 even where it raises the loss a little, so it is dropped only past this.
SELF_TRAINING_LEEWAY = 1.08
# Macro-F1 is highest when a topic's probability is divided by about this power of its size.
FAVOUR_TO_SMALL_TOPICS = 0.35


class Recipe(NamedTuple):
    settings: Settings
    name_weight: float = 0.0
    self_training: bool = False

    def described(self) -> dict[str, float | bool]:
        return {
            "ridge": self.settings.ridge,
            "lexicon weight": self.settings.lexicon_weight,
            "name weight": self.name_weight,
            "self-training": self.self_training,
        }


class Trials:
    """Fits recipes inside the folds, and judges them on the rows left out."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.targets = problem, problem.examples.targets
        self.splits = problem.splits()
        self.held_out = np.concatenate([held for _, held in self.splits])
        self.sizes = np.bincount(self.targets, minlength=problem.n_topics)
        names = problem.project(problem.name_directions())
        prior_weights = np.sqrt(ROWS_WORTH_A_NAME / (ROWS_WORTH_A_NAME + self.sizes), dtype=np.float32)
        self.names = names._replace(vectors=names.vectors * prior_weights)
        self.unlabelled_rows = problem.rows.take(problem.unlabelled)

    def choose(self, topic_names: bool) -> tuple[Recipe, NDArray]:
        """The best recipe, one choice at a time, and its held-out scores."""
        few = len(self.targets) < FEW_LABELS
        recipes = [Recipe(Settings(*pair, rest_balance=0.5 * few)) for pair in (FOR_FEW if few else FOR_MANY)]
        recipe, scores = self._best(list(zip(recipes, self._held_out_scores(recipes), strict=True)))

        by_name = topic_names * self.names.score(self.problem.rows.take(self.held_out))
        return self._best([(recipe._replace(name_weight=w), scores + w * by_name) for w in NAME_WEIGHTS])

    def try_self_training(self, recipe: Recipe, scores: NDArray) -> tuple[Recipe, NDArray]:
        """For unlabelled texts that are all on topic."""
        taught = recipe._replace(self_training=True)
        taught_scores = self._held_out_scores([taught])[0]
        if self._loss(taught_scores) < SELF_TRAINING_LEEWAY * self._loss(scores):
            return taught, taught_scores
        return recipe, scores

    def fit(self, rows: NDArray[np.int64], recipe: Recipe) -> Linear:
        problem, targets, names = self.problem, self.targets[rows], self.names.times(recipe.name_weight)
        linear = fit_svm(problem.rows, rows, targets, problem.n_topics, recipe.settings).plus(names)
        if not recipe.self_training:
            return linear
        expected = np.bincount(targets, minlength=problem.n_topics) * len(problem.unlabelled) / len(rows)
        chosen, guesses = clearest_rows(linear.score(self.unlabelled_rows), SELF_TRAINED_SHARE, expected)
        trust = min(1, SELF_TRAINED_TRUST * len(rows) / max(len(chosen), 1))
        return fit_svm(
            problem.rows,
            np.append(rows, problem.unlabelled[chosen]),
            np.append(targets, guesses),
            problem.n_topics,
            recipe.settings,
            trust=np.append(np.ones(len(rows)), np.full(len(chosen), trust)),
        ).plus(names)

    def try_negation(
        self, scorer: WordScores, recipe: Recipe, rows: NDArray[np.int64], scores: NDArray
    ) -> tuple[WordScores, NDArray]:
        """`scores` are held-out ones for `rows`, which include the folds', and may have a further column."""
        places = np.argsort(rows)[np.searchsorted(np.sort(rows), self.held_out)]

        def loss(scores: NDArray) -> float:
            return self._loss(scores[places, : self.problem.n_topics])

        return try_negation(
            self.problem, scorer, lambda kept: self.fit(kept, recipe).centred(), rows, scores, loss
        )

    def topic_shifts(self, scores: NDArray) -> NDArray[np.float32]:
        """What to add to each topic's score, so that the highest score is the best bet for macro-F1."""
        fitted = fit_softmax(scores, self.targets[self.held_out], USUAL_SHARPNESS)
        shifts = fitted.offsets - FAVOUR_TO_SMALL_TOPICS * np.log(np.maximum(self.sizes, 1))
        # A topic of a row or two is all but absent when one is held out, so its offset says little.
        shifts = (shifts - shifts.mean()) * self.sizes / (self.sizes + 2) / max(fitted.sharpness, 1)
        return (shifts * (len(scores) >= FEWEST_ROWS)).astype(np.float32)

    def _held_out_scores(self, recipes: list[Recipe]) -> list[NDArray]:
        def score(job: tuple[Recipe, tuple[NDArray, NDArray]]) -> NDArray:
            recipe, (kept, held) = job
            return self.fit(kept, recipe).score(self.problem.rows.take(held))

        parts = map_in_threads(score, [(recipe, split) for recipe in recipes for split in self.splits])
        return np.split(np.concatenate(parts), len(recipes))

    def _best(self, trials: list[tuple[Recipe, NDArray]]) -> tuple[Recipe, NDArray]:
        return min(trials, key=lambda trial: self._loss(trial[1]))

    def _loss(self, scores: NDArray) -> float:
        """Calibrated log loss, leaning to small topics. On few rows it is far steadier than macro-F1."""
        targets = self.targets[self.held_out]
        fitted = fit_softmax(scores, targets, USUAL_SHARPNESS)
        losses = -log_softmax(fitted.sharpness * scores + fitted.offsets, axis=1)[
            np.arange(len(targets)), targets
        ]
        return float(np.average(losses, weights=np.bincount(targets)[targets] ** -0.5))
