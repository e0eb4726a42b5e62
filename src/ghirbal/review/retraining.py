"""Build a model from a review, and estimate how good it is. Its topics are the review's keys."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ghirbal.arabic.texts import read_words
from ghirbal.corpus.repeats import repeat_groups
from ghirbal.errors import InputError
from ghirbal.labels import Labels
from ghirbal.model.model import Model
from ghirbal.review.accuracy import FEWEST_LABELS_FOR_AN_ESTIMATE, margin_of_error
from ghirbal.review.changes import Label
from ghirbal.review.database import Base
from ghirbal.review.keyed_models import answers, reshaped, with_telling_words, with_topics
from ghirbal.review.log import Review
from ghirbal.training.folds import assign_folds
from ghirbal.training.refining.new_topics import with_new_topics
from ghirbal.training.refining.refine import refine
from ghirbal.training.train import train

FOLDS = 4

Examples = dict[str, Label]


def train_base(review: Review, posts: Sequence[str]) -> Base:
    """From the keywords or the file's labels that replaced the topics."""
    learn = partial(_trained, names=review.names)
    if review.basis == "keywords":
        labels = [(key,) for key in review.keywords]
        return Base(learn(list(review.keywords.values()), labels, unlabelled=posts or None, **review.options))
    learn = partial(learn, unlabelled=[text for text in posts if text not in review.basis_labels] or None)
    examples = _with_words(review.basis_labels)
    model = learn(list(examples), examples.values(), **review.options)
    held_out = _cross_validated(
        lambda some: learn(list(some), some.values(), **model.task.options()), examples
    )
    return Base(model, [held_out.get(text, ()) for text in review.basis_labels])


def retrain(base: Base, review: Review, posts: Sequence[str]) -> tuple[Model, dict[str, Any]]:
    """Always from the base with every correction, so that an undone one leaves no trace."""
    learner = Learner(base, review, posts)
    return learner.corrected(learner.corrections), learner.quality()


class Learner:
    def __init__(self, base: Base, review: Review, posts: Sequence[str]) -> None:
        self.base, self.review, self.posts = base, review, posts
        self.labels, learnt = _with_words(review.labels), review.as_of_now(review.basis_labels)
        self.corrections = {text: label for text, label in self.labels.items() if learnt.get(text) != label}

    @cached_property
    def start(self) -> Model:
        """The base, with the topics that were made, merged or removed since."""
        model = self.base.model
        for guesses in self.review.guesses:
            model = _taught(with_new_topics, model, guesses)
        model = reshaped(model, self.review.successors)
        for key, words in self.review.words.items():
            model = with_telling_words(model, key, words)
        return model

    def corrected(self, examples: Examples) -> Model:
        # Confirmations hold corrections in check. Alone, they would only shift answers that nobody faulted.
        if _answers_by_text(self.start, list(examples)) == examples:
            return self.start
        # A model with no labels behind it would be calibrated on these. But review picks the hardest posts,
        # which would skew both what is sure and the estimated shares.
        are_picked = len(self.review.imported.intersection(examples)) < len(examples) / 2
        model = replace(self.start, from_labels=True) if are_picked else self.start
        return _taught(partial(refine, unlabelled=self.posts or None), model, examples)

    def without(self, texts: Collection[str]) -> Model:
        return self.corrected({text: label for text, label in self.corrections.items() if text not in texts})

    def quality(self) -> dict[str, Any]:
        """Cross-validation over the reviewed posts. `missed` has those that it got wrong."""
        labels, texts = self.labels, list(self.labels)
        # Repeats of one post are one piece of evidence.
        distinct = [texts[row] for row in np.unique(repeat_groups(read_words(texts)), return_index=True)[1]]
        if len(distinct) < FEWEST_LABELS_FOR_AN_ESTIMATE:
            return {"labels": len(distinct), "before": None, "after": None, "margin": None}
        held_out = self.review.as_of_now(dict(zip(self.review.basis_labels, self.base.held_out, strict=True)))
        before = _answers_by_text(self.start, list(self.corrections)) | held_out
        after = before | _cross_validated(self.corrected, self.corrections)
        was, now = (np.mean([given[text] == labels[text] for text in distinct]) for given in (before, after))
        return {
            "labels": len(distinct),
            "before": was if self.corrections else None,
            "after": now,
            "margin": margin_of_error(float(now), len(distinct)),
            "missed": [text for text in texts if after[text] != labels[text]],
        }


def _with_words(labels: Examples) -> Examples:
    lengths = read_words(list(labels)).lengths()
    return {text: label for (text, label), length in zip(labels.items(), lengths, strict=True) if length}


def _trained(texts: list[str], labels: Collection[Label], names: dict[str, str], **options: Any) -> Model:
    keys = sorted({key for label in labels for key in label}, key=names.__getitem__)
    numbered = _numbered(labels, keys, several=any(len(label) > 1 for label in labels))
    # What a topic's name means helps training to place it.
    model = train(texts, replace(numbered, topics=[names[key] for key in keys]), **options)
    by_name = {names[key]: key for key in keys}
    return with_topics(model, [by_name[str(name)] for name in model.topics])


def _taught(teach: Callable[[Model, list[str], Labels], Model], model: Model, examples: Examples) -> Model:
    if not examples:
        return model
    named = sorted({key for label in examples.values() for key in label})
    keys = list(dict.fromkeys([*map(str, model.topics), *named]))
    labels = _numbered(examples.values(), keys, model.several)
    return _keyed(teach(with_topics(model, range(len(model.topics))), list(examples), labels), keys)


def _numbered(labels: Collection[Label], keys: list[str], several: bool) -> Labels:
    """Training is given numbers, since it would take keys such as "Art" and "art" for one topic."""
    numbers = {key: number for number, key in enumerate(keys)}
    rows = [tuple(sorted(numbers[key] for key in label)) for label in labels]
    return Labels([*numbers.values()], [row if several else row[:1] for row in rows], several)


def _keyed(model: Model, keys: list[str]) -> Model:
    return with_topics(model, [keys[int(number)] for number in model.topics])


def _answers_by_text(model: Model, texts: list[str]) -> Examples:
    return dict(zip(texts, answers(model, texts), strict=True))


def _cross_validated(learn: Callable[[Examples], Model], labels: Examples) -> Examples:
    """Each text's answer from a model that saw neither it nor its repeats."""
    texts = np.array(list(labels), object)
    held_out: Examples = dict.fromkeys(labels, ())
    classes = np.unique([str(label) for label in labels.values()], return_inverse=True)[1]
    folds = assign_folds(classes, repeat_groups(read_words(texts)), FOLDS)
    for fold in np.unique(folds):
        # What is left of a handful of labels may be too few to train on, and then gives no topic.
        with suppress(InputError):
            model = learn({text: labels[text] for text in texts[folds != fold]})
            held_out |= _answers_by_text(model, texts[folds == fold].tolist())
    return held_out
