"""Build a model from a review, and estimate how good it is. Its topics are the review's keys."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ghirbal.analysis.accuracy import FEWEST_LABELS_FOR_AN_ESTIMATE, margin_of_error
from ghirbal.analysis.keyed_models import answers, reshaped, with_topics
from ghirbal.analysis.review_log import Label, Review
from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.labels import Labels
from ghirbal.model.model import Model
from ghirbal.training.corrections import refine
from ghirbal.training.folds import assign_folds
from ghirbal.training.repeats import repeat_groups
from ghirbal.training.train import train, train_on_guesses

FOLDS = 4
TEACHING_ROUNDS = 3

Examples = Mapping[str, Label]
Names = Mapping[str, str]


def retrain(start: Model, review: Review, posts: Sequence[str]) -> tuple[Model, dict[str, Any]]:
    """Always from the start with every correction, so that an undone one leaves no trace."""
    names = review.topic_names([*map(str, start.topics), *review.keywords])
    labels, unlabelled = _with_words(review.labels), posts or None
    guesses = {text: label for text, label in _with_words(review.guesses).items() if text not in labels}
    if review.basis == "labels":
        others = [text for text in posts if text not in labels] or None

        def learn(examples: Examples) -> Model:
            return _trained(train_on_guesses if guesses else train, {**guesses, **examples}, names, others)

        return learn(labels), _quality(None, learn, labels)

    if review.basis == "keywords":
        start = _from_keywords(review.keywords, names, unlabelled)
    start = _taught(reshaped(start, review.successors), guesses, names, unlabelled)

    def correct(examples: Examples) -> Model:
        return _refined(start, examples, names, unlabelled) if examples else start

    return correct(labels), _quality(start, correct, labels)


def _with_words(labels: Examples) -> dict[str, Label]:
    lengths = read_words(list(labels)).lengths()
    return {text: label for (text, label), length in zip(labels.items(), lengths, strict=True) if length}


def _from_keywords(keywords: Mapping[str, str], names: Names, unlabelled: Texts | None) -> Model:
    labels = _named([(key,) for key in keywords], names, several=False)
    return _keyed(train(list(keywords.values()), labels, unlabelled=unlabelled), names)


def _trained(
    learner: Callable[..., Model], examples: Examples, names: Names, unlabelled: Texts | None
) -> Model:
    labels = _named(examples.values(), names, several=any(len(label) > 1 for label in examples.values()))
    return _keyed(learner(list(examples), labels, unlabelled=unlabelled), names)


def _taught(start: Model, guesses: Examples, names: Names, unlabelled: Texts | None) -> Model:
    """Learn only the guesses that it gets wrong: learning its own answers would make it sure of all."""
    model = start
    missed: dict[str, Label] = {}
    for _ in range(TEACHING_ROUNDS):
        given = zip(guesses.items(), answers(model, list(guesses)), strict=True)
        more = {text: label for (text, label), answer in given if answer != label and text not in missed}
        if not more:
            break
        missed |= more
        # With no labels behind it, the model would be calibrated on these, and promise a precision.
        model = _refined(replace(start, from_labels=True), missed, names, unlabelled)
    return replace(model, from_labels=start.from_labels)


def _refined(start: Model, examples: Examples, names: Names, unlabelled: Texts | None) -> Model:
    named = replace(with_topics(start, [names[str(key)] for key in start.topics]), arabic_names={})
    return _keyed(
        refine(named, list(examples), _named(examples.values(), names, start.several), unlabelled), names
    )


def _named(labels: Collection[Label], names: Names, several: bool) -> Labels:
    """Training is given names, not keys, since one such as "other" tells it something."""
    topics = sorted({names[key] for label in labels for key in label})
    places = {name: place for place, name in enumerate(topics)}
    rows = [tuple(sorted(places[names[key]] for key in label)) for label in labels]
    return Labels([*topics], [row if several else row[:1] for row in rows], several)


def _keyed(model: Model, names: Names) -> Model:
    keys = {name: key for key, name in names.items()}
    return with_topics(model, [keys[str(name)] for name in model.topics])


def _quality(start: Model | None, learn: Callable[[Examples], Model], labels: Examples) -> dict[str, Any]:
    """Cross-validation over the reviewed posts. `missed` has those that it got wrong."""
    texts, truth = np.array(list(labels), object), list(labels.values())
    groups = repeat_groups(read_words(texts))
    # Repeats of one post are one piece of evidence.
    distinct = np.unique(groups, return_index=True)[1]
    quality: dict[str, Any] = {"labels": len(distinct), "before": None, "after": None, "margin": None}
    if len(distinct) < FEWEST_LABELS_FOR_AN_ESTIMATE:
        return quality

    def are_right(model: Model, rows: Any) -> list[bool]:
        return [answer == truth[row] for answer, row in zip(answers(model, texts[rows]), rows, strict=True)]

    folds = assign_folds(np.unique([str(label) for label in truth], return_inverse=True)[1], groups, FOLDS)
    right = np.zeros(len(texts), np.bool_)
    for fold in range(FOLDS):
        model = learn({text: labels[text] for text in texts[folds != fold]})
        right[folds == fold] = are_right(model, np.flatnonzero(folds == fold))
    after = right[distinct].mean()
    return quality | {
        "before": start and np.mean(are_right(start, distinct)),
        "after": after,
        "margin": margin_of_error(after, len(distinct)),
        "missed": texts[~right].tolist(),
    }
