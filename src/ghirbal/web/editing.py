"""The changes that a reviewer can make, each checked and then recorded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from ghirbal.arabic.texts import tokenize
from ghirbal.errors import LimitError
from ghirbal.limits import MAX_TOPICS
from ghirbal.web.posts import identities
from ghirbal.web.refusals import RefusalError
from ghirbal.web.review import unused_name
from ghirbal.web.workspace import Snapshot, Workspace


@dataclass
class Editor:
    """One browser tab's hand on the workspace."""

    workspace: Workspace
    tab: str

    def label(self, text: str, key: str | None) -> None:
        identity = identities(pl.Series([text]))[0]
        if not identity:
            raise RefusalError("emptyPost")
        with self.workspace.editing() as now:
            if key is not None:
                _require_topic(now, key)
            self.workspace.record(self.tab, "labels", {identity: key})

    def import_labels(self) -> None:
        """Take the file's own labels as corrections, except for posts already reviewed."""
        with self.workspace.editing() as now:
            posts = now.require_timeline().posts
            rows = posts.file_labels.is_not_null() & (posts.identities != "")
            names = posts.file_labels.filter(rows)
            keys = _keys_for(now, names.unique(maintain_order=True))
            pairs = zip(posts.identities.filter(rows), names, strict=True)
            labels = {text: keys[name] for text, name in pairs if text not in now.review.labels}
            if not labels:
                raise RefusalError("noNewLabels", posts.name)
            self.workspace.record(self.tab, "labels", labels)

    def add_topic(self, name: str) -> None:
        with self.workspace.editing() as now:
            if name.casefold() in _keys_by_name(now):
                raise RefusalError("nameTaken", name)
            self.workspace.record(self.tab, "add", {_keys_for(now, [name])[name]: name})

    def rename_topic(self, key: str, name: str) -> None:
        with self.workspace.editing() as now:
            _require_topic(now, key)
            if _keys_by_name(now).get(name.casefold(), key) != key:
                raise RefusalError("nameTaken", name)
            self.workspace.record(self.tab, "rename", {key: name})

    def set_keywords(self, topics: Sequence[tuple[str, str]]) -> None:
        """Start from these names and keywords instead of the starting model, or with none go back to it."""
        if len(topics) == 1:
            raise RefusalError("oneTopic")
        for name, words in topics:
            if not tokenize(words):
                raise RefusalError("noKeyword", name)
        with self.workspace.editing() as now:
            keys = _keys_for(now, [name for name, _ in topics])
            details = {}
            for name, words in topics:
                if keys[name] in details:
                    raise RefusalError("nameTaken", name)
                details[keys[name]] = {"name": now.names.get(keys[name], name), "words": words}
            self.workspace.record(self.tab, "keywords", details)
            self.workspace.start_retraining()

    def undo(self) -> None:
        with self.workspace.editing() as now:
            if (change := now.review.undoable.get(self.tab)) is None:
                raise RefusalError("nothingToUndo")
            self.workspace.record(self.tab, "undo", change.id)
            if change.kind == "keywords":
                self.workspace.start_retraining()


def _keys_by_name(now: Snapshot) -> dict[str, str]:
    """Letter case is ignored, as it is when the downloaded labels are read for training."""
    return {name.casefold(): key for key, name in [*now.arabic_names.items(), *now.names.items()]}


def _keys_for(now: Snapshot, names: Iterable[str]) -> dict[str, str]:
    """The key of the topic that has each name, or a new key."""
    known, taken = _keys_by_name(now), {*now.names, *now.review.names}
    keys = {}
    for name in names:
        keys[name] = known.setdefault(name.casefold(), unused_name(name, taken))
        taken.add(keys[name])
        if len(taken) > MAX_TOPICS:
            raise LimitError(f"That would make more than {MAX_TOPICS:,} topics, which is the limit.")
    return keys


def _require_topic(now: Snapshot, key: str) -> None:
    if key not in now.names:
        raise RefusalError("noTopic", key)
