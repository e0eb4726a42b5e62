"""The changes in a review's log.

A topic is known by a *key* that never changes, so renaming touches no label and no model. A label is a list
of keys, empty for "no topic". A change's details are an object with these fields:

    labels    labels {text: label, or null to take it away}; `imported` if they are a file's own
    skip      text, or null to offer the tab's skipped posts again
    add       names {key: name}
    rename    names
    merge     topics [key], into
    remove    topic
    search    names, and guesses {text: label} that teach the new topic; an empty label is not of it
    split     topic, names of its parts, guesses, and heir: any part that keeps what the others do not take
    start     basis (see `Basis`), names, and for some bases keywords {key: words} or labels; with `keep`,
              no correction is set aside
    restore   nothing: the corrections that were set aside count again
    retrain   nothing
    undo      step, the id of an earlier change; `retrain` if a model had already learnt from it
    redo      step, the id of an undo that it cancels
    bind      model (its identity) and keys, one for each of that starting model's topics
"""

from typing import Any, Literal, NamedTuple

Label = tuple[str, ...]
Basis = Literal["model", "keywords", "labels", "discovery"]
"""What retraining begins from: the starting model, keywords, nothing, or a model stored with the change."""

NEED_TRAINING = ("search", "split", "start", "retrain")
CHANGE_THE_MODELS_TOPICS = ("merge", "remove", "search", "split", "start")


class Change(NamedTuple):
    id: int
    tab: str
    kind: str
    details: dict[str, Any]
