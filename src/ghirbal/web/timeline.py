"""The open posts, sorted by a model and corrected by a review."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.model.model import Model
from ghirbal.model.prediction import CERTAINTIES, Prediction
from ghirbal.web.posts import Posts
from ghirbal.web.usefulness import review_order

STATUSES = (*CERTAINTIES, "reviewed")
REVIEWED = STATUSES.index("reviewed")


class Sorting:
    """A model's answers for the posts. It outlasts corrections, which change far more often."""

    def __init__(self, posts: Posts, model: Model) -> None:
        self.posts, self.model = posts, model
        self.prediction: Prediction = model.predict(posts.texts)

    @cached_property
    def review_order(self) -> NDArray[np.int64]:
        return review_order(self.prediction, self.posts.repeat_groups, self.posts.batch.lengths())


class Timeline:
    """Topic ids are places in `keys`, and -1 is no topic."""

    def __init__(self, sorting: Sorting, keys: Sequence[str], labels: Mapping[str, str]) -> None:
        self.sorting, self.posts, self.keys = sorting, sorting.posts, list(keys)
        places = {key: place for place, key in enumerate(keys)}
        from_model = np.array([*(places[str(topic)] for topic in sorting.model.topics), -1], np.int32)
        self.predicted_ids = from_model[sorting.prediction.topic_ids]
        reviewed_ids = self.posts.look_up({text: places[key] for text, key in labels.items()})
        self.reviewed = reviewed_ids >= 0
        self.topic_ids = np.where(self.reviewed, reviewed_ids, self.predicted_ids)
        self.status_ids = np.where(self.reviewed, REVIEWED, sorting.prediction.certainty_ids)

    def status_counts(self) -> dict[str, int]:
        return dict(
            zip(STATUSES, np.bincount(self.status_ids, minlength=len(STATUSES)).tolist(), strict=True)
        )

    def browse(
        self, query: str, topic: str | None, status: str | None, period: int | None, page: slice
    ) -> dict[str, Any]:
        """A page of the matching posts, newest first. Each count ignores its own filter."""
        wanted = self.posts.search.find(query)
        if status is not None:
            wanted &= self.status_ids == STATUSES.index(status)
        periods = self.posts.periods
        in_period = wanted if period is None or periods is None else wanted & (periods.of_post == period)
        in_topic = wanted if topic is None else wanted & self._has_topic(topic)
        rows = self.posts.newest_first[(in_period & in_topic)[self.posts.newest_first]]
        counts = np.bincount(self.topic_ids[in_period] % (len(self.keys) + 1), minlength=len(self.keys) + 1)
        return {
            "total": len(rows),
            "topics": [*self.keys, ""],
            "counts": counts.tolist(),
            "volume": periods and periods.volume(np.flatnonzero(in_topic), self.topic_ids, len(self.keys)),
            "posts": self._describe(rows[page], query),
        }

    def queue(self, size: int, skipped: Sequence[int]) -> list[dict[str, Any]]:
        """The next posts to review. A repeat of a reviewed post would teach nothing new."""
        groups, order = self.posts.repeat_groups, self.sorting.review_order
        seen = np.zeros(len(groups), np.bool_)
        seen[groups[self.reviewed]] = True
        seen[groups[[row for row in skipped if row < len(groups)]]] = True
        return self._describe(order[~seen[groups[order]]][:size])

    def _has_topic(self, key: str) -> NDArray[np.bool_]:
        return np.array([other == key for other in [*self.keys, ""]])[self.topic_ids]

    def _describe(self, rows: NDArray[np.int64], query: str = "") -> list[dict[str, Any]]:
        posts, keys = self.posts, [*self.keys, None]
        texts = posts.texts.gather(rows).to_list()
        return [
            {
                "row": row,
                "text": text,
                "matches": posts.search.spans(text, query),
                "date": date.isoformat() if posts.dates is not None and (date := posts.dates[row]) else None,
                "topic": keys[self.topic_ids[row]],
                "status": STATUSES[self.status_ids[row]],
                "confidence": self.sorting.prediction.confidence[row],
                "file_label": posts.file_labels[row],
            }
            for row, text in zip(rows.tolist(), texts, strict=True)
        ]
