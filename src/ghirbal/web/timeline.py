"""The open posts, sorted by a model and corrected by a review."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.labels import SEPARATOR
from ghirbal.model.drift import is_far_from_training
from ghirbal.model.model import Model
from ghirbal.model.prediction import CERTAINTIES, UNKNOWN
from ghirbal.review.changes import Label
from ghirbal.review.keyed_models import distinct_answers
from ghirbal.review.order import Queue
from ghirbal.web.posts import Posts

STATUSES = (*CERTAINTIES, "reviewed")
REVIEWED = STATUSES.index("reviewed")
# No topic can have these keys. They stand for the posts of no topic, and those with no known word.
NO_TOPIC_KEY, UNREAD_KEY = "", SEPARATOR


class Sorting:
    """A model's answers for the posts. It outlasts corrections, which change far more often."""

    def __init__(self, posts: Posts, model: Model, always: bool) -> None:
        self.posts, self.model, self.always = posts, model, always
        self.prediction = model.predict(posts.texts, always=always)
        labels, places = distinct_answers(self.prediction, model.several)
        is_unread = (self.prediction.certainty_ids == UNKNOWN) & ~self.prediction.no_topic
        self.labels, self.label_ids = [*labels, (UNREAD_KEY,)], np.where(is_unread, len(labels), places)
        self.last_shares: tuple[Any, Any] = None, None
        """The shares last estimated from these answers, after what they were asked for."""
        self.last_blind: tuple[Any, Any] = None, None
        """The answers of this model without some of its corrections, after those corrections."""

    @cached_property
    def posteriors(self) -> NDArray[np.float64]:
        return self.model.posteriors(self.posts.texts, self.always)

    @cached_property
    def queue(self) -> Queue:
        return Queue.of(self.posteriors, self.model.several, self.posts.corpus)

    @cached_property
    def is_far_from_training(self) -> bool:
        sure, unsure, _ = np.bincount(self.prediction.certainty_ids, minlength=len(CERTAINTIES)).tolist()
        no_topic = int(self.prediction.no_topic.sum())
        return is_far_from_training(self.model, sure + unsure + no_topic, no_topic, sure)

    def answer(self, row: int) -> Label:
        return tuple(key for key in self.labels[self.label_ids[row]] if key != UNREAD_KEY)


class Timeline:
    """Post `i` has the topics `labels[label_ids[i]]`. Few labels are distinct, so it counts those."""

    def __init__(self, sorting: Sorting, keys: Sequence[str], corrections: Mapping[str, Label]) -> None:
        self.sorting, self.posts = sorting, sorting.posts
        self.keys = [*keys, NO_TOPIC_KEY, UNREAD_KEY]
        given = {label: place for place, label in enumerate(set(corrections.values()), len(sorting.labels))}
        self.labels = [*sorting.labels, *given]
        self.correction_ids = self._corrections_by_post(corrections)
        self.reviewed = self.correction_ids >= 0
        given_ids = np.array([*map(given.get, corrections.values()), -1])
        self.label_ids = np.where(self.reviewed, given_ids[self.correction_ids], sorting.label_ids)
        self.status_ids = np.where(self.reviewed, REVIEWED, sorting.prediction.certainty_ids)
        self._columns = {key: place for place, key in enumerate(self.keys)}
        self._has_key = np.zeros((len(self.labels), len(self.keys)))
        for place, label in enumerate(self.labels):
            self._has_key[place, [self._columns[key] for key in label or [NO_TOPIC_KEY]]] = 1

    @cached_property
    def status_counts(self) -> dict[str, int]:
        counts = np.bincount(self.status_ids, minlength=len(STATUSES))
        return dict(zip(STATUSES, counts.tolist(), strict=True))

    def has_topic(self, key: str) -> NDArray[np.bool_]:
        if key not in self._columns:
            return np.zeros(len(self.posts), np.bool_)
        return (self._has_key[:, self._columns[key]] > 0)[self.label_ids]

    def counts(self, wanted: NDArray[np.bool_], groups: NDArray | None = None, size: int = 1) -> NDArray:
        """Groups × `keys`: the number of wanted posts. A post of group -1 is not counted."""
        cells = self.label_ids[wanted] + len(self.labels) * (1 if groups is None else groups[wanted] + 1)
        by_label = np.bincount(cells, minlength=(size + 1) * len(self.labels)).reshape(size + 1, -1)
        return (by_label[1:] @ self._has_key).astype(np.int64)

    def counts_by_key(self) -> dict[str, int]:
        return dict(zip(self.keys, self.counts(np.ones(len(self.posts), np.bool_))[0].tolist(), strict=True))

    def likeliest_topic(self, rows: NDArray[np.int64]) -> str:
        """Over the distinct posts among these, as for any story. A corrected one is certain."""
        rows, model = np.unique(self.posts.corpus.originals[rows]), self.sorting.model
        sums = self._has_key[self.label_ids[rows[self.reviewed[rows]]]].sum(axis=0)
        bodies = self.posts.corpus.bodies_in(model.alphabet, rows[~self.reviewed[rows]])
        unreviewed = model.posteriors(bodies, self.sorting.always)
        sums[[self._columns[str(key)] for key in (*model.topics, NO_TOPIC_KEY)]] += unreviewed.sum(axis=0)
        return self.keys[int(sums.argmax())] if sums.any() else NO_TOPIC_KEY

    def describe(self, row: int, query: str = "") -> dict[str, Any]:
        posts, text = self.posts, self.posts.texts[row]
        return {
            "row": row,
            "text": text,
            "matches": posts.search.spans(text, query),
            "date": date.isoformat() if posts.dates is not None and (date := posts.dates[row]) else None,
            "topics": self.labels[self.label_ids[row]] or [NO_TOPIC_KEY],
            "status": STATUSES[self.status_ids[row]],
            "confidence": self.sorting.prediction.confidence[row],
            "file_labels": _file_labels(posts, row),
        }

    def _corrections_by_post(self, corrections: Mapping[str, Label]) -> NDArray[np.int32]:
        """A post's own correction, or else the latest of any of its copies, or -1."""
        own, originals = self.posts.places_among(corrections), self.posts.originals
        latest = np.full_like(own, -1)
        np.maximum.at(latest, originals[own >= 0], own[own >= 0])
        return np.where(own >= 0, own, latest[originals])


def _file_labels(posts: Posts, row: int) -> list[str] | None:
    if (labels := posts.file_labels) is None or (places := labels.rows[row]) is None:
        return None
    return [str(labels.topics[place]) for place in places]
