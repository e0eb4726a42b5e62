"""Build a model from a review, and estimate how good it is."""

from dataclasses import replace
from typing import Any

import numpy as np

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.model.model import Model
from ghirbal.training.corrections import refine
from ghirbal.training.folds import assign_folds
from ghirbal.training.repeats import repeat_groups
from ghirbal.training.train import train
from ghirbal.web.posts import Posts
from ghirbal.web.review import FEWEST_LABELS_FOR_AN_ESTIMATE, Review

FOLDS = 4
# Enough to learn which words go together, and few enough to retrain in seconds.
MOST_UNLABELLED_POSTS = 20_000


def retrain(start: Model, review: Review, posts: Posts | None) -> tuple[Model, dict[str, Any]]:
    """Always from the start with every correction, so that an undone one leaves no trace."""
    unlabelled = None if posts is None else posts.sample(MOST_UNLABELLED_POSTS)
    if review.keywords:
        start = train(list(review.keywords.values()), list(review.keywords), unlabelled=unlabelled)
    texts, keys = np.array(list(review.labels), object), np.array(list(review.labels.values()), object)
    batch = read_words(texts)
    has_words = batch.lengths() > 0
    texts, keys, groups = texts[has_words], keys[has_words], repeat_groups(batch)[has_words]

    def corrected(rows: Any) -> Model:
        return _refine_by_key(start, texts[rows], keys[rows].tolist(), unlabelled)

    # Repeats of one post are one piece of evidence.
    distinct = np.unique(groups, return_index=True)[1]
    quality = {"labels": len(distinct), "before": None, "after": None, "margin": None}
    if len(distinct) >= FEWEST_LABELS_FOR_AN_ESTIMATE:
        folds = assign_folds(np.unique(keys, return_inverse=True)[1], groups, FOLDS)
        held_out = np.empty(len(keys), object)
        for fold in range(FOLDS):
            held_out[folds == fold] = corrected(folds != fold).predict(texts[folds == fold]).labels
        before = np.mean(np.array(start.predict(texts[distinct]).labels, object) == keys[distinct])
        after = np.mean(held_out[distinct] == keys[distinct])
        quality |= {"before": before, "after": after, "margin": margin_of_error(after, len(distinct))}
    return corrected(slice(None)) if len(texts) else start, quality


def _refine_by_key(start: Model, texts: Texts, keys: list[str], unlabelled: Texts | None) -> Model:
    """`refine` takes "Sports" or its Arabic name for "sports", but keys differ. It is given numbers."""
    topics = list(dict.fromkeys([*start.topics, *sorted(keys)]))
    numbers = {topic: number for number, topic in enumerate(topics)}
    numbered = replace(start, topics=list(range(len(start.topics))), arabic_names={})
    refined = refine(numbered, texts, [numbers[key] for key in keys], unlabelled)
    return replace(refined, topics=topics, arabic_names=start.arabic_names)


def margin_of_error(share: Any, trials: int) -> Any:
    """Half of Agresti and Coull's 95% interval, which stays honest when every answer is right.

    >>> round(margin_of_error(1.0, 20), 2)
    0.11
    """
    eased = (share * trials + 2) / (trials + 4)
    return 1.96 * (eased * (1 - eased) / (trials + 4)) ** 0.5
