"""The changes in a review's log.

A topic is known by a *key* that never changes, so renaming touches no label and no model. A label is a list
of keys, empty for "no topic". A change's details are an object with these fields:

    labels    labels {text: label, or null to take it away}; `imported` and names if they are a file's own;
              `passed`, the texts that Review passed over because other tabs had them
    skip      text, or null to offer the tab's skipped posts again
    add       names {key: name}
    rename    names
    merge     topics [key], into
    remove    topic
    search    names, and guesses {text: label} that teach the new topics; an empty label is of none of them;
              `discovered` if discovery chose the posts
    split     topic, names of its parts, guesses, heir: any part that keeps what the others do not take,
              and words {key: [word]} for the heir, whose scores are still its parent's
    start     basis (see `Basis`), names, and for some bases keywords {key: words} or labels, and the
              `options` of training; with `keep`, no correction is set aside, and with `alone`, all those
              of other files are
    restore   nothing: the corrections that were set aside count again
    retrain   nothing
    undo      step, the id of an earlier change; `retrain` if a model has been trained since;
              `orphans`, the ids of later changes whose topics go with it
    redo      step, the id of an undo that it cancels; `retrain` and `orphans` likewise
    bind      model (its identity) and keys, one for each of that starting model's topics
"""

from typing import Any, Literal, NamedTuple

Label = tuple[str, ...]
Basis = Literal["model", "keywords", "labels", "discovery"]
"""Where the model that corrections refine comes from. All but the first are stored with their change."""

MAKE_TOPICS = ("search", "split", "start")
CHANGE_THE_MODELS_TOPICS = (*MAKE_TOPICS, "merge", "remove")
CHANGE_THE_TOPICS = (*CHANGE_THE_MODELS_TOPICS, "add", "rename", "restore")


class LoggedChange(NamedTuple):
    id: int
    tab: str
    kind: str
    details: dict[str, Any]
