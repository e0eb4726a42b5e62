"""Build a model from a review, and estimate how good it is. Its topics are the review's keys."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ghirbal.arabic.texts import read_words
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.labels import Labels
from ghirbal.model.model import Model
from ghirbal.review.accuracy import FEWEST_LABELS_FOR_AN_ESTIMATE, margin_of_error
from ghirbal.review.changes import Label
from ghirbal.review.keyed_models import answers, reshaped, with_topics
from ghirbal.review.log import Review
from ghirbal.training.folds import assign_folds
from ghirbal.training.refining.new_topics import with_new_topics
from ghirbal.training.refining.refine import refine
from ghirbal.training.train import train

FOLDS = 4

Examples = Mapping[str, Label]
Names = Mapping[str, str]


def retrain(start: Model, review: Review, posts: Sequence[str]) -> tuple[Model, dict[str, Any]]:
    """Always from the start with every correction, so that an undone one leaves no trace."""
    guessed = {key for guesses in review.guesses for label in guesses.values() for key in label}
    names = review.topic_names([*map(str, start.topics), *review.keywords, *sorted(guessed)])
    labels, unlabelled = _with_words(review.labels), posts or None

    def with_its_topics(model: Model) -> Model:
        for guesses in review.guesses:
            model = _by_name(with_new_topics, model, guesses, names)
        return reshaped(model, review.successors)

    def corrected(model: Model, examples: Examples) -> Model:
        # A model with no labels behind it would be calibrated on these. But review picks the hardest posts,
        # which would skew both what is sure and the estimated shares.
        if examples and len(review.imported.intersection(examples)) < len(examples) / 2:
            model = replace(model, from_labels=True)
        return _by_name(partial(refine, unlabelled=unlabelled), model, examples, names)

    def from_labels(examples: Examples) -> Model:
        own = {text: label for text, label in examples.items() if guessed.isdisjoint(label)}
        model = _trained(list(own), own.values(), names, [text for text in posts if text not in labels])
        return corrected(
            with_its_topics(model), {text: examples[text] for text in examples if text not in own}
        )

    if review.basis == "labels":
        return from_labels(labels), _quality(None, from_labels, labels)
    if review.basis == "keywords":
        start = _trained(list(review.keywords.values()), [(key,) for key in review.keywords], names, posts)
    start = with_its_topics(start)
    return corrected(start, labels), _quality(start, partial(corrected, start), labels)


def _with_words(labels: Examples) -> dict[str, Label]:
    lengths = read_words(list(labels)).lengths()
    return {text: label for (text, label), length in zip(labels.items(), lengths, strict=True) if length}


def _trained(texts: list[str], labels: Collection[Label], names: Names, unlabelled: Sequence[str]) -> Model:
    several = any(len(label) > 1 for label in labels)
    return _keyed(train(texts, _named(labels, names, several), unlabelled=unlabelled or None), names)


def _by_name(
    teach: Callable[[Model, list[str], Labels], Model], start: Model, examples: Examples, names: Names
) -> Model:
    if not examples:
        return start
    named = replace(with_topics(start, [names[str(key)] for key in start.topics]), arabic_names={})
    return _keyed(teach(named, list(examples), _named(examples.values(), names, start.several)), names)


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
