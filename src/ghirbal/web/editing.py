"""A reviewer's steps with posts, each checked and then recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.review.changes import CHANGE_THE_TOPICS, LoggedChange
from ghirbal.review.undoing import reversal, step_to_redo, step_to_undo
from ghirbal.web.naming import require_topics
from ghirbal.web.posts import identities
from ghirbal.web.snapshot import Snapshot
from ghirbal.web.workspace import Workspace


@dataclass
class Editor:
    """The workspace, as one browser tab changes it."""

    workspace: Workspace
    tab: str

    def label(self, text: str, keys: Sequence[str] | None) -> None:
        """No keys means no topic, and None takes the correction away. The post's copies go with it."""
        identity = _identity(text)
        with self.workspace.editing() as now:
            require_topics(now, keys or ())
            if len(set(keys or ())) > 1 and not now.model.several:
                raise InputError(say("web.one_topic_each"))
            label = None if keys is None else sorted(set(keys))
            texts = [*_corrected_copies(now, identity), identity]
            passed = sorted(self.workspace.queues.held_by_others(self.tab) - now.review.passed)
            self._record("labels", labels=dict.fromkeys(texts, label), passed=passed)

    def confirm(self, text: str, keys: Sequence[str]) -> bool:
        """Accept the model's answer. It never replaces a person's: then the post is only passed."""
        with self.workspace.editing() as now:
            now.require_answers()
            if is_new := not _corrected_copies(now, _identity(text)):
                self.label(text, keys)
            else:
                self.skip(text)
            return is_new

    def skip(self, text: str | None) -> None:
        self._record("skip", text=text and _identity(text))

    def retrain(self) -> None:
        self._record("retrain")

    def undo(self, step_id: int | None) -> LoggedChange:
        """Any tab's step by its id, or else this tab's last."""
        with self.workspace.editing() as now:
            step = step_to_undo(now.review, self.tab) if step_id is None else _step(now, step_id)
            if step is None or step.id in now.review.undos:
                raise InputError(say("web.nothing_to_undo"))
            return self._reverse(step)

    def redo(self, step_id: int | None) -> LoggedChange:
        with self.workspace.editing() as now:
            step = step_to_redo(now.review, self.tab) if step_id is None else _step(now, step_id)
            if step is None or step.id not in now.review.undos:
                raise InputError(say("web.nothing_to_redo"))
            if step.kind in CHANGE_THE_TOPICS and step.id < now.review.basis_step:
                raise InputError(say("web.replaced_since"))
            return self._reverse(step)

    def _reverse(self, step: LoggedChange) -> LoggedChange:
        kind, details = reversal(self.workspace.changes, self.workspace.keys, step)
        self._record(kind, **details)
        return step

    def _record(self, kind: str, **details: Any) -> None:
        self.workspace.record(self.tab, kind, **details)


def _step(now: Snapshot, step_id: int) -> LoggedChange | None:
    return next((step for step in now.review.steps if step.id == step_id), None)


def _identity(text: str) -> str:
    if identity := identities(pl.Series([text]))[0]:
        return identity
    raise InputError(say("web.empty_post"))


def _corrected_copies(now: Snapshot, identity: str) -> list[str]:
    texts = {identity}
    if now.timeline is not None:
        posts = now.timeline.posts
        texts.update(posts.identities.filter(posts.copies_of([identity])))
    return sorted(text for text in texts if text in now.review.labels)
