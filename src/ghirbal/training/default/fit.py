"""The default method: enriched words, a linear SVM, and a column for each reason to give no topic."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ghirbal.arabic.words import WordBatch
from ghirbal.features.privacy import are_typed_keywords
from ghirbal.messages import Message, say
from ghirbal.model.task import Task
from ghirbal.training.default import streams
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.keywords import fit_keywords
from ghirbal.training.default.negation import with_negation
from ghirbal.training.default.no_topic import (
    advert_gate,
    advert_word_scores,
    background_gate,
    teaches_adverts,
)
from ghirbal.training.default.self_training import FEWEST_UNLABELLED
from ghirbal.training.default.training_set import TrainingSet, lay_out
from ghirbal.training.default.tuning import Recipe, fit_tuned
from ghirbal.training.default.word_table import fold_into_words
from ghirbal.training.examples import Examples, Fit

# Where a text can have several topics, a gate vies with no topic's score, and must pass this instead.
USUAL_BEST_SCORE = 0.5


class Learnt(NamedTuple):
    fit: CrossFit
    chosen: dict[str, Any]
    notes: tuple[Message, ...] = ()


def fit_default(
    examples: Examples, task: Task, unlabelled: WordBatch | None, stop_words: Collection[str] | None
) -> Fit:
    by_nearness = task.keywords or examples.are_too_few_to_hold_out
    data = lay_out(examples.one_topic_a_row() if by_nearness else examples, unlabelled, stop_words)
    learnt = (
        Learnt(fit_keywords(data, task), {"from": "keywords"}) if by_nearness else _from_examples(data, task)
    )
    if unlabelled is not None and len(data.unlabelled) < FEWEST_UNLABELLED:
        few = say("training.few_unlabelled", count=len(data.unlabelled), fewest=FEWEST_UNLABELLED)
        learnt = learnt._replace(notes=(few,))
    return folded(data, task, learnt, stop_words)


def folded(data: TrainingSet, task: Task, learnt: Learnt, stop_words: Collection[str] | None = None) -> Fit:
    """With adverts and negation seen to, and as a table of words."""
    fit, n_labelled = learnt.fit, len(data.examples)
    if refuses_adverts := task.open and not teaches_adverts(data.examples):
        fit = fit.with_gate(advert_gate(data))
    if task.keywords:
        data = replace(
            data, private=data.private.take(~are_typed_keywords(data.private, data.examples.batch))
        )
    scorer = fold_into_words(
        data, fit.linear, stop_words, advert_word_scores(data) if refuses_adverts else None
    )
    if task.opinions and not task.several:
        scorer = with_negation(scorer, data.n_topics)
    scores, stream = fit.split(n_labelled)
    return Fit(
        scorer,
        fit.rows[fit.rows < n_labelled],
        scores,
        learnt.chosen | {"negation": scorer.negation is not None},
        stream_scores=stream if len(stream) and task.open else None,
        n_gates=fit.n_gates,
        from_labels=len(scores) > 0,
        notes=learnt.notes,
    )


def _from_examples(data: TrainingSet, task: Task) -> Learnt:
    fit, recipe = fit_tuned(data)
    background = background_gate(data) if task.open else None
    notes: tuple[Message, ...] = ()
    if len(data.unlabelled) >= FEWEST_UNLABELLED:
        fit, notes = _with_stream(data, task, fit, recipe, background)
    chosen = recipe.described() | {"self-training": bool(fit.rows[-1] >= len(data.examples))}
    fit = fit if task.several else fit.centred()
    if background:
        fit = fit.with_gate(background.scaled(1, -USUAL_BEST_SCORE * task.several))
    return Learnt(fit, chosen, notes)


def _with_stream(
    data: TrainingSet, task: Task, fit: CrossFit, recipe: Recipe, background: CrossFit | None
) -> tuple[CrossFit, tuple[Message, ...]]:
    """What takes the place of `fit`, which knows only the labels; and any note for the user."""
    if background:
        mixed = streams.fit_open_stream(data, recipe)
        no_topic = streams.chances_of_no_topic(data, mixed)
        if no_topic.mean() >= streams.LEAST_OFF_TOPIC_SHARE:
            if streams.is_unlike_labels(data, no_topic, background.scores[:, 0]):
                return fit, (say("training.unlike_stream"),)
            return _with_stream_gate(data, fit, mixed) if task.several else mixed, ()
    return fit if task.several else streams.fit_closed_stream(data, recipe), ()


def _with_stream_gate(data: TrainingSet, fit: CrossFit, mixed: CrossFit) -> CrossFit:
    """Where a text can have several topics, the stream teaches only which texts have none."""
    gate = streams.no_topic_odds(data, mixed)
    scores = np.vstack([fit.scores, fit.linear.score(data.rows.take(data.unlabelled))])
    return CrossFit(fit.linear, np.append(fit.rows, data.unlabelled), scores).with_gate(gate)
