"""What one server holds: the starting model, the open posts, and the review as the database has it."""

import hashlib
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ghirbal.errors import GhirbalError, InputError, ModelFileError
from ghirbal.model.model import Model
from ghirbal.model.storage import from_bytes
from ghirbal.web.database import Change, Retraining, ReviewDatabase
from ghirbal.web.posts import Posts
from ghirbal.web.refusals import RefusalError
from ghirbal.web.review import Review
from ghirbal.web.timeline import Sorting, Timeline

logger = logging.getLogger("ghirbal")


@dataclass(frozen=True)
class Trained:
    """A model whose topics are keys, and the review that it learnt from."""

    model: Model
    review: Review
    quality: dict[str, Any] | None = None


@dataclass(frozen=True)
class Snapshot:
    """One moment of the workspace. It never changes, so requests read it without a lock."""

    review: Review
    trained: Trained
    names: dict[str, str]
    arabic_names: dict[str, str]
    timeline: Timeline | None

    def require_timeline(self) -> Timeline:
        if self.timeline is None:
            raise RefusalError("noFile")
        return self.timeline


class Workspace:
    def __init__(self, start: Model, database: ReviewDatabase) -> None:
        self.start, self.database = start, database
        self.is_retraining = False
        self.retraining_error: str | None = None
        self.retraining_id = 0
        self._keyed_start = start.renamed({topic: str(topic) for topic in start.topics})
        self._changes: list[Change] = []
        self._trained = Trained(self._keyed_start, Review())
        self._sorting: Sorting | None = None
        self._lock = threading.RLock()
        try:
            self._read_database()
            self.snapshot = self._take_snapshot()
        except GhirbalError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"The review database {database.path} is damaged ({error}).") from error

    def current(self) -> Snapshot:
        """The snapshot, with whatever any server has written to the database since the last one."""
        with self._lock:
            if self._read_database():
                self.snapshot = self._take_snapshot()
            return self.snapshot

    @contextmanager
    def editing(self) -> Iterator[Snapshot]:
        """Keep other tabs out between checking a change and recording it."""
        with self._lock:
            yield self.current()

    def record(self, tab: str, kind: str, details: Any) -> None:
        with self._lock:
            self.database.add_change(tab, kind, details)
            self.current()

    def open(self, posts: Posts) -> None:
        sorting = Sorting(posts, self._trained.model)
        with self._lock:
            self._sorting = sorting
            self.snapshot = self._take_snapshot()

    def start_retraining(self) -> None:
        """Train in the background, unless that is under way. The old model answers meanwhile."""
        with self._lock:
            if not self.is_retraining:
                thread = threading.Thread(target=self._retrain, args=[self.current()], daemon=True)
                self.is_retraining, self.retraining_error = True, None
                thread.start()

    @cached_property
    def _fingerprint(self) -> str:
        return hashlib.sha256(self.start.to_bytes()).hexdigest()

    def _retrain(self, snapshot: Snapshot) -> None:
        try:
            # Imported here because a server that only answers should start quickly.
            from ghirbal.web.retraining import retrain

            while True:
                review, posts = snapshot.review, snapshot.timeline.posts if snapshot.timeline else None
                model, quality = retrain(self._keyed_start, review, posts)
                quality["previous"] = (snapshot.trained.quality or {}).get("after")
                retraining = Retraining(self._fingerprint, review.last_change, quality, model.to_bytes())
                with self._lock:
                    self.database.replace_retraining(retraining)
                    snapshot = self.current()
                    # New keywords ask for a retraining, and may have come during this one.
                    if snapshot.review.keywords == review.keywords:
                        self.is_retraining = False
                        return
        except Exception as error:
            if not isinstance(error, GhirbalError):
                logger.exception("Retraining failed.")
            self.retraining_error, self.is_retraining = str(error) or repr(error), False

    def _read_database(self) -> bool:
        # The retraining first, so that the changes include all that it learnt from.
        stored = self.database.retraining_after(self.retraining_id)
        changes = self.database.changes_after(self._changes[-1].id if self._changes else 0)
        self._changes += changes
        if stored is not None:
            self.retraining_id, retraining = stored
            self._adopt(retraining)
        return bool(changes or stored)

    def _adopt(self, retraining: Retraining) -> None:
        review = Review.replay([change for change in self._changes if change.id <= retraining.last_change])
        try:
            if not review.keywords and retraining.starting_model != self._fingerprint:
                raise ModelFileError("It was built on another starting model.")
            self._trained = Trained(from_bytes(retraining.model), review, retraining.quality)
        except ModelFileError as error:
            logger.warning(
                "The retrained model in %s is not used. %s The corrections are kept: retrain in the page.",
                *(self.database.path, error),
            )

    def _take_snapshot(self) -> Snapshot:
        review, model = Review.replay(self._changes), self._trained.model
        names = review.topic_names(map(str, self.start.topics), map(str, model.topics))
        timeline = None
        if self._sorting is not None:
            if self._sorting.model is not model:
                self._sorting = Sorting(self._sorting.posts, model)
            timeline = Timeline(self._sorting, list(names), review.labels)
        arabic = {
            str(key): name for key, name in self.start.arabic_names.items() if names.get(str(key)) == key
        }
        return Snapshot(review, self._trained, names, arabic, timeline)
