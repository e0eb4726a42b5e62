"""A review's steps, as the page tells them."""

from typing import Any

from ghirbal.review.changes import CHANGE_THE_TOPICS, LoggedChange
from ghirbal.review.log import Review

OTHER_STEPS_SHOWN = 8


def history(review: Review) -> list[dict[str, Any]]:
    """Newest first. Every change to the topics stays within reach, undone or not."""
    steps = [step for step in review.steps[::-1] if step.kind != "skip"]
    others = [
        step.id for step in steps if step.kind not in CHANGE_THE_TOPICS and not step.details.get("imported")
    ]
    too_old = set(others[OTHER_STEPS_SHOWN:])
    return [describe_step(review, step) for step in steps if step.id not in too_old]


def describe_step(review: Review, step: LoggedChange) -> dict[str, Any]:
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
        "is_undone": step.id in review.undos,
        "text": text,
        "topics": [
            {"key": key, "name": details.get("names", {}).get(key) or review.names.get(key)} for key in keys
        ],
    }


def _finer_kind(step: LoggedChange, text: str | None) -> str:
    match step.kind:
        case "start":
            return f"start_{step.details['basis']}"
        case "search" if step.details.get("discovered"):
            return "discover_more"
        case "labels" if step.details.get("imported"):
            return "import"
        case "labels" if step.details["labels"][text] is None:
            return "unlabel"
        case "skip" if text is None:
            return "unskip"
    return step.kind
