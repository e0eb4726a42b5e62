"""Turn groups of posts into an ordinary model."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.refusals import refusal
from ghirbal.corpus.sampling import Sample
from ghirbal.labels import NO_TOPIC
from ghirbal.model.model import Model
from ghirbal.training.train import train_on_guesses


def topic_model(
    grouped: Sample, groups: NDArray[np.int64], sample: Sample
) -> tuple[Model, NDArray[np.int32]]:
    """A model of numbered topics, and its answers for `sample`, in which every topic has a post."""
    ranks = np.argsort(np.argsort(-np.bincount(groups[groups >= 0]), kind="stable"))
    labels = [int(ranks[group]) if group >= 0 else NO_TOPIC for group in groups]
    model = train_on_guesses(grouped.texts, labels)
    answers = model.predict(sample.texts).topic_ids
    if answers.max() < 0:
        raise refusal("no_topics")
    if unused := [topic for place, topic in enumerate(model.topics) if place not in answers]:
        model = model.without(unused)
        answers = model.predict(sample.texts).topic_ids
    return model, answers
