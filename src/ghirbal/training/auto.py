"""The default method: enriched words, a class-balanced SVM, and a last column for "no topic"."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch, WordIndex
from ghirbal.features.privacy import long_numbers
from ghirbal.features.word_space import Ingredients
from ghirbal.training.background import OFF_TOPIC_WEIGHT, fit_off_topic
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.keywords import are_keywords, fit_keywords
from ghirbal.training.open_set import are_verdicts, catch_all_topic
from ghirbal.training.options import Options
from ghirbal.training.problem import Problem, pose_problem
from ghirbal.training.several import fit_several
from ghirbal.training.stream import FEWEST_STREAM_ROWS, fit_stream
from ghirbal.training.svm import USUAL_SHARPNESS, Linear, widened
from ghirbal.training.trials import Trials
from ghirbal.training.word_table import fold_into_words

# Beside a stream, or rows of no topic, the background matters only for texts unlike any of those.
WEIGHT_BESIDE_OWN_ROWS = 0.25


def fit_auto(
    examples: Examples,
    options: Options,
    unlabelled: WordBatch | None = None,
    ingredients: Ingredients | None = None,
) -> Fit:
    ingredients = ingredients or Ingredients()
    problem = pose_problem(examples.as_classes(), unlabelled, ingredients, options.stop_words)
    if examples.indicators is not None:
        return fit_several(problem, examples, options)
    n_topics, has_own_rows = len(examples.topics), len(examples.on_topic) < len(examples)
    catch_all = None if has_own_rows else catch_all_topic(examples.topics)
    covers_any_text = not has_own_rows and (catch_all is not None or are_verdicts(examples))
    n_columns, rest = (n_topics, catch_all) if covers_any_text else (n_topics + 1, n_topics)
    if are_keywords(examples):
        return keyword_fit(problem, fit_keywords(problem, n_columns, rest), options)

    trials = Trials(problem)
    recipe, scores = trials.choose(ingredients.topic_names)
    held_out, stream_scores = trials.held_out, None
    if len(problem.unlabelled) >= FEWEST_STREAM_ROWS and rest is not None:
        names = trials.names.times(max(recipe.name_weight, 0.5) * ingredients.topic_names).mapped(
            lambda part: widened(part, n_columns)
        )
        linear, scores = fit_stream(problem, n_columns, rest, names)
        held_out, stream_scores = np.arange(len(examples)), scores[len(examples) :]
        scores = scores[: len(examples)]
    else:
        if len(problem.unlabelled) and ingredients.self_training and problem.n_topics > 1:
            recipe, scores = trials.try_self_training(recipe, scores)
        linear, shifts = trials.fit(np.arange(len(examples)), recipe), trials.topic_shifts(scores)
        linear, scores = linear._replace(bias=linear.bias + shifts), scores + shifts

    if not covers_any_text:
        off_topic = fit_off_topic(problem, examples.on_topic)

        def with_margin(scores: NDArray, margins: NDArray) -> NDArray:
            if scores.shape[-1] > n_topics:
                last = scores[..., -1:] + WEIGHT_BESIDE_OWN_ROWS * margins
            else:
                last = scores.mean(axis=-1, keepdims=True) + OFF_TOPIC_WEIGHT * margins
            return np.concatenate([scores[..., :n_topics], last], axis=-1)

        linear, scores = (
            linear.mapped(with_margin, off_topic.linear),
            with_margin(scores, off_topic.margins[held_out, None]),
        )
        if stream_scores is not None:
            stream_scores = with_margin(stream_scores, off_topic.margins[problem.unlabelled, None])
    scorer = fold_into_words(problem, linear.centred(), options.stop_words)
    return Fit(scorer, held_out, scores, recipe.described(), USUAL_SHARPNESS, stream_scores, catch_all)


def keyword_fit(problem: Problem, linear: Linear, options: Options) -> Fit:
    """A fit with no rows held out, and so with no promise."""
    # Keywords were typed to be kept.
    typed = problem.examples.batch.words
    private = problem.private.take(
        (WordIndex(typed).find(problem.private) < 0) | long_numbers(problem.private)
    )
    scorer = fold_into_words(replace(problem, private=private), linear.centred(), options.stop_words)
    stream_scores = linear.score(problem.rows.take(problem.unlabelled)) if len(problem.unlabelled) else None
    no_rows, no_scores = np.zeros(0, np.int64), np.zeros((0, scorer.n_topics))
    return Fit(
        scorer, no_rows, no_scores, {"from": "keywords"}, USUAL_SHARPNESS, stream_scores, from_labels=False
    )
