"""Take back a step of a review, or put it back."""

from collections.abc import Sequence
from typing import Any

from ghirbal.review.changes import CHANGE_THE_MODELS_TOPICS, LoggedChange
from ghirbal.review.log import Review


def step_to_undo(review: Review, tab: str) -> LoggedChange | None:
    """The tab's last standing step."""
    return next(
        (step for step in review.steps[::-1] if step.tab == tab and step.id not in review.undos), None
    )


def step_to_redo(review: Review, tab: str) -> LoggedChange | None:
    """The step that the tab last undid, unless it has taken a new one since."""
    last = step_to_undo(review, tab)
    undone = {
        undo.id: step
        for step in review.steps
        if (undo := review.undos.get(step.id)) and undo.tab == tab and (last is None or undo.id > last.id)
    }
    return undone[max(undone)] if undone else None


def reversal(
    changes: Sequence[LoggedChange], starting_keys: Sequence[str], step: LoggedChange
) -> tuple[str, dict[str, Any]]:
    """The kind and details of the change that undoes a standing step, or redoes an undone one."""
    before = Review.replay(changes, starting_keys, strict=True)
    undo = before.undos.get(step.id)
    kind, cancelled = ("undo", step) if undo is None else ("redo", undo)
    trial = LoggedChange(changes[-1].id + 1, "", kind, {"step": cancelled.id})
    after = Review.replay([*changes, trial], starting_keys, strict=True)

    orphans = after.orphans - before.orphans
    if before.keys.keys().isdisjoint(after.keys):
        # "No topic" means none of the topics of its time.
        later = (one for one in after.steps if one.kind == "labels" and one.id > cancelled.id)
        orphans |= {one.id for one in later if [] in one.details["labels"].values()}
    changes_topics = step.kind in CHANGE_THE_MODELS_TOPICS or before.keys != after.keys
    retrain = changes_topics and step.id < max(after.trainings, default=0)
    return kind, {"step": cancelled.id, "retrain": retrain, "orphans": sorted(orphans)}
