"""One moment of the workspace. It never changes, so requests read it without a lock."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ghirbal.model.model import Model
from ghirbal.review.accuracy import sample_accuracy
from ghirbal.review.log import Review
from ghirbal.web.refusals import RefusalError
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
    """Of the starting model's topics that no reviewer has named."""
    timeline: Timeline | None

    def require_timeline(self) -> Timeline:
        if self.timeline is None:
            raise RefusalError("no_file")
        return self.timeline

    @property
    def is_behind(self) -> bool:
        """Whether a step asks for a model that is not there yet."""
        return max(self.review.trainings, default=0) != self.trained.step

    @cached_property
    def not_learnt(self) -> int:
        return max(self.review.labels_changed_since(self.trained.review), int(self.is_behind))

    @cached_property
    def file_accuracy(self) -> dict[str, Any]:
        """From the posts drawn at random, as far as they have all been reviewed or skipped.

        A post that the model has learnt from counts by its answer in cross-validation.
        """
        timeline = self.require_timeline()
        texts, learnt = list(self.review.labels), self.trained.review.labels
        missed = (self.trained.quality or {}).get("missed")
        wrong, skipped = set(missed or ()), set().union(*self.review.skipped.values())
        are_right = []
        for row in timeline.posts.random_rows[:MOST_RANDOM_POSTS].tolist():
            if not timeline.reviewed[row]:
                if timeline.posts.identities[row] in skipped:
                    continue
                break
            text = texts[timeline.correction_ids[row]]
            if text not in learnt:
                are_right.append(timeline.sorting.answer(row) == self.review.labels[text])
            elif missed is not None and self.review.as_now(learnt[text]) == self.review.labels[text]:
                are_right.append(text not in wrong)
        return sample_accuracy(are_right)
