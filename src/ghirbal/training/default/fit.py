"""The default method: enriched words, a class-balanced SVM, and a last column for "no topic"."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch, WordIndex
from ghirbal.features.privacy import long_numbers
from ghirbal.features.word_space import Ingredients
from ghirbal.training.default.keyword_lists import is_keyword_list
from ghirbal.training.default.keywords import are_keywords, fit_keywords
from ghirbal.training.default.off_topic import background_weight, fit_off_topic
from ghirbal.training.default.several_topics import fit_several
from ghirbal.training.default.stream import FEWEST_STREAM_ROWS, fit_stream
from ghirbal.training.default.stream_match import UNLIKE_STREAM, stream_matches_labels
from ghirbal.training.default.svm import USUAL_SHARPNESS, Linear, widened
from ghirbal.training.default.training_set import Problem, pose_problem
from ghirbal.training.default.tuning import Trials
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit
from ghirbal.training.options import Options
from ghirbal.training.task import catch_all_topic, covers_any_text

# A name that does not tell topics apart still tells its topic from the rest of a stream.
LEAST_NAME_WEIGHT = 0.5


class _Scored(NamedTuple):
    """A model, with scores for the labelled rows that were held out, and for the stream if it was fitted."""

    linear: Linear
    held_out: NDArray[np.int64]
    scores: NDArray
    stream_scores: NDArray | None = None


def fit_auto(
    examples: Examples,
    options: Options,
    unlabelled: WordBatch | None = None,
    ingredients: Ingredients | None = None,
) -> Fit:
    ingredients = ingredients or Ingredients()
    if examples.indicators is not None and are_keywords(examples):
        problem = pose_problem(examples.one_topic_a_row(), unlabelled, ingredients, options.stop_words)
        linear = fit_keywords(problem, problem.n_topics + 1, rest=problem.n_topics)
        return keyword_fit(
            problem, linear.mapped(lambda scores: scores[..., :-1] - scores[..., -1:]), options
        )
    problem = pose_problem(examples.as_classes(), unlabelled, ingredients, options.stop_words)
    if examples.indicators is not None:
        return fit_several(problem, examples, options)
    n_topics, covered = len(examples.topics), covers_any_text(examples)
    # Off-topic texts go to one more column, or to the labels' own "other". Sentiment has neither.
    catch_all = catch_all_topic(examples.topics) if covered else None
    n_columns, rest = (n_topics, catch_all) if covered else (n_topics + 1, n_topics)
    if are_keywords(examples):
        return keyword_fit(problem, fit_keywords(problem, n_columns, rest).centred(), options)

    trials = Trials(problem)
    recipe, scores = trials.choose(ingredients.topic_names)
    has_stream = ingredients.self_training and len(problem.unlabelled) >= FEWEST_STREAM_ROWS
    fitted, notes = None, []
    if has_stream and rest is not None:
        name_weight = max(recipe.name_weight, LEAST_NAME_WEIGHT) * ingredients.topic_names
        fitted = _from_stream(problem, trials.names.times(name_weight), n_columns, rest)
        chosen = {"name weight": name_weight, "self-training": True}
        notes = [UNLIKE_STREAM] * (fitted is None)
    elif has_stream:
        recipe, scores = trials.try_self_training(recipe, scores)
    if fitted is None:
        linear, shifts = trials.fit(np.arange(len(examples)), recipe), trials.topic_shifts(scores)
        fitted = _Scored(linear._replace(bias=linear.bias + shifts), trials.held_out, scores + shifts)
        chosen = recipe.described()
    if not covered:
        fitted = _with_background(fitted, problem, examples)

    scorer = fold_into_words(problem, fitted.linear.centred(), options.stop_words)
    scorer, scores = trials.try_negation(scorer, recipe, fitted.held_out, fitted.scores)
    chosen |= {"negation": scorer.negation is not None}
    return Fit(
        scorer,
        fitted.held_out,
        scores,
        chosen,
        USUAL_SHARPNESS,
        fitted.stream_scores,
        catch_all,
        notes=tuple(notes),
    )


def _from_stream(problem: Problem, names: Linear, n_columns: int, rest: int) -> _Scored | None:
    linear, scores = fit_stream(problem, n_columns, rest, names.mapped(lambda part: widened(part, n_columns)))
    if not stream_matches_labels(problem, scores, rest):
        return None
    return _Scored(linear, np.arange(len(problem.examples)), *np.split(scores, [len(problem.examples)]))


def _with_background(fitted: _Scored, problem: Problem, examples: Examples) -> _Scored:
    """Make the column of "no topic" from the background, or add that to the one that was fitted."""
    off_topic, n_topics = fit_off_topic(problem, examples), len(examples.topics)

    n_stream = 0 if fitted.stream_scores is None else len(fitted.stream_scores)
    weight = background_weight(len(examples) - len(examples.on_topic) + n_stream)

    def added(scores: NDArray, margins: NDArray) -> NDArray:
        own = scores[..., -1:] if scores.shape[-1] > n_topics else scores.mean(axis=-1, keepdims=True)
        return np.concatenate([scores[..., :n_topics], own + weight * margins], axis=-1)

    linear, held_out, scores, stream = fitted
    return _Scored(
        linear.mapped(added, off_topic.linear),
        held_out,
        added(scores, off_topic.margins[held_out, None]),
        None if stream is None else added(stream, off_topic.margins[problem.unlabelled, None]),
    )


def keyword_fit(problem: Problem, linear: Linear, options: Options) -> Fit:
    """A fit with no rows held out, and so with no promise."""
    if is_keyword_list(problem.examples):
        # Keywords were typed to be kept.
        untyped = WordIndex(problem.examples.batch.words).find(problem.private) < 0
        problem = replace(problem, private=problem.private.take(untyped | long_numbers(problem.private)))
    scorer = fold_into_words(problem, linear, options.stop_words)
    stream_scores = linear.score(problem.rows.take(problem.unlabelled)) if len(problem.unlabelled) else None
    no_rows, no_scores = np.zeros(0, np.int64), np.zeros((0, scorer.n_topics))
    return Fit(
        scorer, no_rows, no_scores, {"from": "keywords"}, USUAL_SHARPNESS, stream_scores, from_labels=False
    )
