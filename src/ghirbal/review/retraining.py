"""Build a model from a review, and estimate how good it is. Its topics are the review's keys."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from ghirbal.arabic.texts import read_words
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.errors import InputError
from ghirbal.labels import Labels
from ghirbal.model.model import Model
from ghirbal.review.accuracy import FEWEST_LABELS_FOR_AN_ESTIMATE, margin_of_error
from ghirbal.review.changes import Label
from ghirbal.review.database import Base
from ghirbal.review.keyed_models import answers, reshaped, with_topics
from ghirbal.review.log import Review
from ghirbal.training.folds import assign_folds
from ghirbal.training.refining.new_topics import with_new_topics
from ghirbal.training.refining.refine import refine
from ghirbal.training.train import train

FOLDS = 4

Examples = Mapping[str, Label]
Names = Mapping[str, str]


def train_base(review: Review, posts: Sequence[str]) -> Base:
    """From the keywords or the file's labels that replaced the topics."""
    names = review.topic_names([*review.keywords, *_keys_in(review.basis_labels)])
    if review.basis == "keywords":
        labels = _named([(key,) for key in review.keywords], names, several=False)
        return Base(_keyed(train(list(review.keywords.values()), labels, unlabelled=posts or None), names))
    unlabelled = [text for text in posts if text not in review.basis_labels]
    learn = partial(_trained, names=names, unlabelled=unlabelled)
    examples = _with_words(review.basis_labels)
    model, held_out = learn(examples), _cross_validated(learn, examples)
    return Base(model, [held_out.get(text, ()) for text in review.basis_labels])


def retrain(base: Base, review: Review, posts: Sequence[str]) -> tuple[Model, dict[str, Any]]:
    """Always from the base with every correction, so that an undone one leaves no trace."""
    guessed = [key for guesses in review.guesses for key in _keys_in(guesses)]
    names, start = review.topic_names([*map(str, base.model.topics), *guessed]), base.model
    for guesses in review.guesses:
        start = _by_name(with_new_topics, start, guesses, names)
    start = reshaped(start, review.successors)

    def corrected(examples: Examples) -> Model:
        # A model with no labels behind it would be calibrated on these. But review picks the hardest posts,
        # which would skew both what is sure and the estimated shares.
        are_picked = len(review.imported.intersection(examples)) < len(examples) / 2
        model = replace(start, from_labels=True) if are_picked else start
        return _by_name(partial(refine, unlabelled=posts or None), model, examples, names)

    labels, learnt = _with_words(review.labels), review.as_of_now(review.basis_labels)
    corrections = {text: label for text, label in labels.items() if learnt.get(text) != label}
    distinct = _one_of_each_repeat(list(labels))
    quality: dict[str, Any] = {"labels": len(distinct), "before": None, "after": None, "margin": None}
    if len(distinct) >= FEWEST_LABELS_FOR_AN_ESTIMATE:
        held_out = review.as_of_now(dict(zip(learnt, base.held_out, strict=True)))
        before = _answers_by_text(start, list(corrections)) | held_out
        after = before | _cross_validated(corrected, corrections)
        was, now = (np.mean([given[text] == labels[text] for text in distinct]) for given in (before, after))
        quality |= {
            "before": was if corrections else None,
            "after": now,
            "margin": margin_of_error(now, len(distinct)),
            "missed": [text for text, label in labels.items() if after[text] != label],
        }
    return corrected(corrections), quality


def _keys_in(examples: Examples) -> list[str]:
    return sorted({key for label in examples.values() for key in label})


def _with_words(labels: Examples) -> dict[str, Label]:
    lengths = read_words(list(labels)).lengths()
    return {text: label for (text, label), length in zip(labels.items(), lengths, strict=True) if length}


def _trained(examples: Examples, names: Names, unlabelled: Sequence[str]) -> Model:
    labels = _named(examples.values(), names, several=any(len(label) > 1 for label in examples.values()))
    return _keyed(train(list(examples), labels, unlabelled=unlabelled or None), names)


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


def _one_of_each_repeat(texts: list[str]) -> list[str]:
    """Repeats of one post are one piece of evidence."""
    return [texts[row] for row in np.unique(repeat_groups(read_words(texts)), return_index=True)[1]]


def _answers_by_text(model: Model, texts: list[str]) -> dict[str, Label]:
    return dict(zip(texts, answers(model, texts), strict=True))


def _cross_validated(learn: Callable[[Examples], Model], labels: Examples) -> dict[str, Label]:
    """Each text's answer from a model that saw neither it nor its repeats."""
    texts, held_out = np.array(list(labels), object), dict.fromkeys(labels, cast(Label, ()))
    classes = np.unique([str(label) for label in labels.values()], return_inverse=True)[1]
    folds = assign_folds(classes, repeat_groups(read_words(texts)), FOLDS) if labels else classes
    for fold in np.unique(folds):
        # What is left of a handful of labels may be too few to train on, and then gives no topic.
        with suppress(InputError):
            model = learn({text: labels[text] for text in texts[folds != fold]})
            held_out |= _answers_by_text(model, texts[folds == fold].tolist())
    return held_out
