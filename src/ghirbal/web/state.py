"""All that the page shows outside its lists of posts. It asks often, to follow other tabs."""

from typing import Annotated, Any

from fastapi import Header

from ghirbal.messages import LANGUAGES, in_language
from ghirbal.review.accuracy import FEWEST_LABELS_FOR_AN_ESTIMATE, FEWEST_RANDOM_POSTS
from ghirbal.review.undoing import step_to_undo
from ghirbal.web.posts import Posts
from ghirbal.web.snapshot import Snapshot
from ghirbal.web.wording import worded
from ghirbal.web.workspace import Workspace

Tab = Annotated[str, Header(alias="ghirbal-tab", max_length=64)]


def page_state(workspace: Workspace, tab: str) -> dict[str, Any]:
    with workspace.editing() as now:
        progress = {"training": _training(workspace, now), "last_change": len(workspace.changes)}
    review, timeline, quality = now.review, now.timeline, now.trained.quality
    return progress | {
        "failure": workspace.failure and worded(workspace.failure)
        if progress["training"] == "failed"
        else None,
        "model_id": now.trained.step,
        "file": timeline and _describe_file(timeline.posts) | {"statuses": timeline.status_counts},
        "topics": [_describe_topic(now, key) for key in now.names if now.offers(key)],
        "former_topics": [_describe_topic(now, key) for key in now.names if not now.offers(key)],
        "awaits_topics": now.awaits_topics,
        "task": worded(now.model.task.described()),
        "several": now.model.several,
        "basis": review.basis,
        "has_own_topics": review.basis != "model" or bool(review.names or review.successors or review.labels),
        "labels": len(review.labels),
        "set_aside": len(review.set_aside),
        "not_learnt": now.not_learnt,
        "quality": quality and {name: value for name, value in quality.items() if name != "missed"},
        "file_accuracy": timeline and now.file_accuracy,
        "needed": {"labels": FEWEST_LABELS_FOR_AN_ESTIMATE, "random": FEWEST_RANDOM_POSTS},
        "promised_precision": now.model.promise and now.model.promise.precision,
        "is_far_from_training": timeline is not None and timeline.sorting.is_far_from_training,
        "can_undo": step_to_undo(review, tab) is not None,
        "database": workspace.database.path.name,
    }


def _describe_topic(now: Snapshot, key: str) -> dict[str, Any]:
    words = now.review.keywords.get(key)
    return {"key": key, "name": now.names[key], "arabic": now.arabic_names.get(key), "words": words}


def _training(workspace: Workspace, now: Snapshot) -> str | None:
    """Why the model is not the one asked for, if it is not."""
    if not now.is_behind:
        return None
    if workspace.is_retraining:
        return "running"
    if workspace.failure is not None:
        return "failed"
    return "outdated" if now.review.trainings[-1] in workspace.stored else "interrupted"


def _describe_file(posts: Posts) -> dict[str, Any]:
    source = posts.source
    return {
        "id": posts.id,
        "name": posts.name,
        "shown_name": {language: in_language(posts.name, language) for language in LANGUAGES},
        "posts": len(posts),
        "labels": posts.labelled_rows,
        "dates": None if posts.dates is None else _describe_dates(posts.notes),
        "chosen": next(note.values for note in source.notes if note.kind == "columns"),
        "reading": posts.reading,
        "fields": source.fields,
        "sheets": source.sheets,
        "sheets_read": source.sheets_read,
        "notes": [worded(note) | {"is_warning": getattr(note, "is_warning", True)} for note in posts.notes],
    }


def _describe_dates(notes: list[Any]) -> dict[str, Any]:
    zones = [note.values["zones"] for note in notes if getattr(note, "kind", None) == "time_zones"]
    return {"zones": zones[0] if zones else []}
