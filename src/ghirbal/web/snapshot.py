"""One moment of the workspace. It never changes, so requests read it without a lock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.errors import InputError
from ghirbal.labels import Topic
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.review.accuracy import sample_accuracy
from ghirbal.review.log import Review
from ghirbal.web.timeline import Timeline

# More would narrow the interval by less than two points.
MOST_RANDOM_POSTS = 2_000


@dataclass(frozen=True, eq=False)
class Trained:
    """A model whose topics are keys, the step that asked for it, and the review as it was then."""

    model: Model
    step: int
    review: Review
    quality: dict[str, Any] | None = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    review: Review
    trained: Trained
    model: Model
    """The trained model, with the merges and removals made since."""
    names: dict[str, str]
    arabic_names: dict[str, str]
    """Of the starting model's topics that are still here, and that no reviewer has named."""
    starting_topics: Sequence[Topic]
    timeline: Timeline | None

    def require_timeline(self) -> Timeline:
        if self.timeline is None:
            raise InputError(say("web.no_file"))
        return self.timeline

    @property
    def is_behind(self) -> bool:
        """Whether a step asks for a model that is not there yet."""
        return max(self.review.trainings, default=0) != self.trained.step

    @property
    def awaits_topics(self) -> bool:
        """Whether the topics have changed, and the model still answers with the former ones."""
        return self.review.topics_changed_at > self.trained.step

    def require_answers(self) -> None:
        if self.awaits_topics:
            raise InputError(say("web.awaits_topics"))

    def offers(self, key: str) -> bool:
        """Whether posts can be given this topic."""
        return key in (self.review.keys if self.awaits_topics else self.names)

    def named(self, model: Model) -> Model:
        """With names for keys. Topics that were numbers stay so, unless that would mix them with names."""
        originals = {str(topic): topic for topic in self.starting_topics}
        names = [self.names[str(key)] for key in model.topics]
        topics = [originals[name] for name in names] if originals.keys() >= set(names) else names
        pairs = zip(map(str, model.topics), topics, strict=True)
        arabic = {topic: self.arabic_names[key] for key, topic in pairs if key in self.arabic_names}
        return replace(model, topics=list(topics), arabic_names=arabic)

    @cached_property
    def not_learnt(self) -> int:
        return max(self.review.labels_changed_since(self.trained.review), int(self.is_behind))

    @cached_property
    def random_sample(self) -> NDArray[np.int64]:
        """The reviewed rows among those drawn at random, as far as Review has got in the draw."""
        timeline, review = self.require_timeline(), self.review
        drawn = timeline.posts.random_rows[:MOST_RANDOM_POSTS]
        is_reached = timeline.reviewed[drawn]
        if passed := review.passed.union(*review.skipped.values()):
            is_reached |= timeline.posts.copies_of(passed)[drawn]
        return drawn[np.logical_and.accumulate(is_reached) & timeline.reviewed[drawn]]

    @cached_property
    def file_accuracy(self) -> dict[str, Any]:
        """A post that the model has learnt from counts by its answer in cross-validation."""
        timeline = self.require_timeline()
        texts, learnt = list(self.review.labels), self.trained.review.labels
        missed = (self.trained.quality or {}).get("missed")
        wrong, are_right = set(missed or ()), []
        for row in self.random_sample.tolist():
            text = texts[timeline.correction_ids[row]]
            if text not in learnt:
                are_right.append(timeline.sorting.answer(row) == self.review.labels[text])
            elif missed is not None and self.review.as_now(learnt[text]) == self.review.labels[text]:
                are_right.append(text not in wrong)
        return sample_accuracy(are_right)
