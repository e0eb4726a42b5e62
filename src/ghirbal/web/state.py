"""All that the page shows outside its lists of posts. It asks often, to follow other tabs."""

from typing import Annotated, Any

from fastapi import Header

from ghirbal.review.accuracy import FEWEST_LABELS_FOR_AN_ESTIMATE, FEWEST_RANDOM_POSTS
from ghirbal.review.changes import Change
from ghirbal.web.editing import Editor
from ghirbal.web.posts import Posts
from ghirbal.web.refusals import as_data
from ghirbal.web.snapshot import Snapshot
from ghirbal.web.workspace import Workspace

Tab = Annotated[str, Header(alias="ghirbal-tab", max_length=64)]


def page_state(editor: Editor) -> dict[str, Any]:
    workspace = editor.workspace
    with workspace.editing() as now:
        progress = {"training": _training(workspace, now), "last_change": len(workspace.changes)}
    review, timeline, quality = now.review, now.timeline, now.trained.quality
    return progress | {
        "failure": as_data(workspace.failure) if progress["training"] == "failed" else None,
        "model_id": now.trained.step,
        "file": timeline and _describe_file(timeline.posts) | {"statuses": timeline.status_counts},
        "topics": [
            {"key": key, "name": name, "arabic": now.arabic_names.get(key), "words": review.keywords.get(key)}
            for key, name in now.names.items()
        ],
        "several": now.model.several,
        "basis": review.basis,
        "labels": len(review.labels),
        "set_aside": len(review.set_aside),
        "not_learnt": now.not_learnt,
        "quality": quality and {name: value for name, value in quality.items() if name != "missed"},
        "file_accuracy": timeline and now.file_accuracy,
        "needed": {"labels": FEWEST_LABELS_FOR_AN_ESTIMATE, "random": FEWEST_RANDOM_POSTS},
        "promised_precision": now.model.promise and now.model.promise.precision,
        "is_far_from_training": timeline is not None and timeline.sorting.is_far_from_training,
        "can_undo": editor.last_step(now) is not None,
        "database": workspace.database.path.name,
    }


def describe_step(now: Snapshot, step: Change, tab: str) -> dict[str, Any]:
    """Enough to say what it did. `topics` are keys with their names, since some are gone."""
    details = step.details
    labels = {} if details.get("imported") else details.get("labels", {})
    text = details.get("text") or (next(reversed(labels), None) if step.kind == "labels" else None)
    keys = (
        [details["topic"]] if "topic" in details else [*details.get("topics", ()), *details.get("names", ())]
    )
    keys += [details["into"]] if "into" in details else labels.get(text) or []
    return {
        "id": step.id,
        "kind": _finer_kind(step, text),
        "is_own": step.tab == tab,
        "text": text,
        "topics": [
            {"key": key, "name": details.get("names", {}).get(key) or now.review.names.get(key)}
            for key in keys
        ],
    }


def _finer_kind(step: Change, text: str | None) -> str:
    match step.kind:
        case "start":
            return f"start_{step.details['basis']}"
        case "labels" if step.details.get("imported"):
            return "import"
        case "labels" if step.details["labels"][text] is None:
            return "unlabel"
        case "skip" if text is None:
            return "unskip"
    return step.kind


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
        "posts": len(posts),
        "labels": posts.labelled_rows,
        "dates": None if posts.dates is None else _describe_dates(posts.dates, posts.notes),
        "chosen": next(note.values for note in source.notes if note.kind == "columns"),
        "reading": posts.reading,
        "fields": source.fields,
        "sheets": source.sheets,
        "sheets_read": source.sheets_read,
        "notes": [as_data(note) | {"is_warning": getattr(note, "is_warning", True)} for note in posts.notes],
    }


def _describe_dates(dates: Any, notes: list[Any]) -> dict[str, Any]:
    zones = [note.values["zones"] for note in notes if getattr(note, "kind", None) == "time_zones"]
    return {
        "first": dates.min().isoformat(),
        "last": dates.max().isoformat(),
        "zones": zones[0] if zones else [],
    }
