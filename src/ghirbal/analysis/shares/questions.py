"""Shares are estimated for questions that have exactly one answer a post, with "no topic" last.

A model with one topic a post asks one. With several, it asks for each: this topic, only others, or none?
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ghirbal.model.model import Model
from ghirbal.model.several_topics import SeveralTopics


def questions(model: Model, posteriors: NDArray, always: bool = False) -> list[NDArray]:
    """Posts × answers for each question. A post with no known word stays a row of zeros."""
    if not isinstance(model.decider, SeveralTopics):
        return [posteriors]
    topics, none = posteriors[:, :-1], posteriors[:, -1]
    if not (always or model.decider.at_least_one):
        on_topic = np.maximum(1 - none, np.finfo(np.float32).eps)
        none = none + on_topic * np.prod((1 - topics / on_topic[:, None]).clip(0), axis=1)
    read = posteriors.any(axis=1, keepdims=True)
    return [np.column_stack([this, (1 - this - none).clip(0), none]) * read for this in topics.T]


def true_answers(model: Model, marks: NDArray[np.bool_]) -> list[NDArray]:
    """The same for labels, given as posts × topics."""
    return questions(model, np.column_stack([marks, ~marks.any(axis=1)]).astype(np.float64), always=True)


def held_out_questions(model: Model, always: bool = False) -> list[tuple[NDArray, NDArray]]:
    """For each question, the posteriors and the true answers of the model's held-out rows, if it has any."""
    size, held = len(model.topics) + 1, model.held_out
    posteriors, marks = np.zeros((0, size)), np.zeros((0, size - 1), np.bool_)
    if held is not None and model.has_held_out_labels:
        posteriors = held.posteriors.astype(np.float64)
        marks = (
            held.targets.astype(np.bool_) if model.several else held.targets[:, None] == np.arange(size - 1)
        )
    rows = posteriors.any(axis=1) & (marks.any(axis=1) | (not always))
    return list(
        zip(questions(model, posteriors[rows], always), true_answers(model, marks[rows]), strict=True)
    )


def by_topic(model: Model, figures: Sequence[NDArray]) -> NDArray:
    """Each question's figures, with answers along the last axis, as figures for the topics and for none."""
    if not model.several:
        return figures[0]
    none = np.mean([one[..., -1] for one in figures], axis=0)
    return np.stack([*(one[..., 0] for one in figures), none], axis=-1)
