"""A reviewer's steps with posts, each checked and then recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ghirbal.review.changes import CHANGE_THE_MODELS_TOPICS, Change
from ghirbal.web.naming import require_topics
from ghirbal.web.posts import identities
from ghirbal.web.refusals import RefusalError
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
                raise RefusalError("one_topic_each")
            label = None if keys is None else sorted(set(keys))
            texts = [*_corrected_copies(now, identity), identity]
            self.workspace.record(self.tab, "labels", labels=dict.fromkeys(texts, label))

    def confirm(self, text: str, keys: Sequence[str]) -> bool:
        """Accept the model's answer. It never replaces a person's: then the post is only passed."""
        with self.workspace.editing() as now:
            if is_new := not _corrected_copies(now, _identity(text)):
                self.label(text, keys)
            else:
                self.skip(text)
            return is_new

    def skip(self, text: str | None) -> None:
        self.workspace.record(self.tab, "skip", text=text and _identity(text))

    def retrain(self) -> None:
        self.workspace.record(self.tab, "retrain")

    def last_step(self, now: Snapshot) -> Change | None:
        """This tab's own, or else any tab's last change to the topics."""
        steps = now.review.steps[::-1]
        own = (step for step in steps if step.tab == self.tab)
        shared = (step for step in steps if step.kind not in ("labels", "skip", "retrain"))
        return next(own, None) or next(shared, None)

    def undo(self, step_id: int | None) -> Change:
        with self.workspace.editing() as now:
            asked = (step for step in now.review.steps if step.id == step_id)
            if (step := self.last_step(now) if step_id is None else next(asked, None)) is None:
                raise RefusalError("nothing_to_undo")
            is_learnt = step.kind in CHANGE_THE_MODELS_TOPICS and step.id < max(
                now.review.trainings, default=0
            )
            self.workspace.record(self.tab, "undo", step=step.id, retrain=is_learnt)
            return step

    def redo(self) -> None:
        with self.workspace.editing() as now:
            if not now.review.undos:
                raise RefusalError("nothing_to_redo")
            self.workspace.record(self.tab, "redo", step=now.review.undos[-1].id)


def _identity(text: str) -> str:
    if identity := identities(pl.Series([text]))[0]:
        return identity
    raise RefusalError("empty_post")


def _corrected_copies(now: Snapshot, identity: str) -> list[str]:
    texts = {identity}
    if now.timeline is not None:
        posts = now.timeline.posts
        texts.update(posts.identities.filter(posts.copies_of([identity])))
    return sorted(text for text in texts if text in now.review.labels)
