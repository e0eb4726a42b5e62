"""What one server holds: the starting model, the open posts, and the review as the database has it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

from ghirbal.errors import GhirbalError, InputError, ModelFileError
from ghirbal.messages import say
from ghirbal.model.model import Model, from_bytes
from ghirbal.review.changes import LoggedChange
from ghirbal.review.database import Base, Retraining, ReviewDatabase
from ghirbal.review.keyed_models import reshaped, with_topics
from ghirbal.review.log import Review
from ghirbal.review.migration import FORMER_IDENTITY
from ghirbal.review.starting_model import bound_keys, identity, matched_keys
from ghirbal.web.posts import Posts
from ghirbal.web.queueing import Queues
from ghirbal.web.snapshot import Snapshot, Trained
from ghirbal.web.timeline import Sorting, Timeline

logger = logging.getLogger("ghirbal")


class Workspace:
    def __init__(self, start: Model, database: ReviewDatabase, always: bool = False) -> None:
        self.start, self.database, self.always = start, database, always
        self.is_retraining = False
        self.failure: Exception | None = None
        """Why this server's last retraining failed."""
        self.stored: dict[int, int] = {}
        """The ids of the database's retrainings, by step."""
        self._posts: Posts | None = None
        self._lock = threading.Condition(threading.RLock())
        self.queues = Queues()
        self._load = lru_cache(4)(self._read_retraining)
        self._reshape = lru_cache(1)(lambda model, successors: reshaped(model, dict(successors)))
        self._sort = lru_cache(1)(Sorting)
        try:
            self.changes: list[LoggedChange] = database.changes_after(0)
            bound = self.changes and bound_keys(self.changes, self._identity)
            self.keys = bound or matched_keys(self.changes, start)
            """The key of each of the starting model's topics."""
            self._untrained = Trained(with_topics(start, self.keys), 0, Review.replay([], self.keys))
            self._read_database()
            self.snapshot = self._take_snapshot()
        except GhirbalError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(say("review.damaged", path=str(database.path), cause=str(error))) from error

    def current(self) -> Snapshot:
        """The snapshot, with whatever any server has written to the database since the last one."""
        with self._lock:
            if self._read_database():
                self.snapshot = self._take_snapshot()
            return self.snapshot

    def settled(self) -> Snapshot:
        """The snapshot once any training has ended, for what will be kept."""
        with self._lock:
            self._lock.wait_for(lambda: not self.is_retraining)
            now = self.current()
        now.require_answers()
        return now

    @contextmanager
    def editing(self) -> Iterator[Snapshot]:
        """Keep other tabs out between checking a change and recording it."""
        with self._lock:
            yield self.current()

    def record(self, tab: str, kind: str, discovery: bytes | None = None, **details: Any) -> None:
        """Save a change. If it asks for another model, train that in the background."""
        with self.editing() as before:
            if bound_keys(self.changes, self._identity) is None:
                self.database.add_change("", "bind", {"model": self._identity, "keys": self.keys})
            self.database.add_change(tab, kind, details, discovery)
            now = self.current()
            if now.is_behind and now.review.trainings != before.review.trainings and not self.is_retraining:
                self.is_retraining, self.failure = True, None
                threading.Thread(target=self._retrain, daemon=True).start()

    def blind_to_the_sample(self, now: Snapshot) -> Sorting:
        """The answers of the model as it would be had it not learnt from the posts drawn at random."""
        from ghirbal.review.retraining import Learner

        timeline, review, texts = now.require_timeline(), now.trained.review, list(now.review.labels)
        seen = {texts[place] for place in timeline.correction_ids[now.random_sample]} & review.labels.keys()
        if not seen:
            return timeline.sorting
        if (last := timeline.sorting.last_blind)[0] != seen:
            posts = timeline.posts
            model = Learner(self._base(review, posts.unlabelled), review, posts.unlabelled).without(seen)
            blind = Sorting(posts, reshaped(model, now.review.successors), self.always)
            timeline.sorting.last_blind = last = seen, blind
        return last[1]

    def open(self, posts: Posts) -> None:
        with self._lock:
            self._posts = posts
            self.snapshot = self._take_snapshot()

    @cached_property
    def _identity(self) -> str:
        return identity(self.start)

    def _retrain(self) -> None:
        """Until the model is the one asked for, which may change meanwhile. The old one answers till then."""
        try:
            while True:
                with self.editing() as now:
                    if not now.is_behind:
                        return self._end_retraining(None)
                self._train(now)
        except Exception as error:
            if not isinstance(error, GhirbalError):
                logger.exception("Retraining failed.")
            self._end_retraining(error)

    def _train(self, now: Snapshot) -> None:
        # Imported here because a server that only answers should start quickly.
        from ghirbal.review.retraining import retrain

        step, posts = now.review.trainings[-1], now.timeline.posts.unlabelled if now.timeline else []
        review = self._review_at(step)
        model, quality = retrain(self._base(review, posts), review, posts)
        if now.trained.review.basis_step == review.basis_step:
            quality["previous"] = (now.trained.quality or {}).get("after")
        data = model.to_bytes()
        from_bytes(data)  # One that cannot be read back would be trained again without end.
        with self._lock:
            self.database.add_retraining(Retraining(step, self._identity, quality, data))

    def _base(self, review: Review, posts: list[str]) -> Base:
        from ghirbal.review.retraining import train_base

        if review.basis == "model":
            return Base(self._untrained.model)
        with self._lock:
            base = self.database.base(review.basis_step)
        if base is None:
            base = train_base(review, posts)
            with self._lock:
                self.database.add_base(review.basis_step, base)
        return base

    def _end_retraining(self, failure: Exception | None) -> None:
        with self._lock:
            self.failure, self.is_retraining = failure, False
            self._lock.notify_all()

    def _review_at(self, step: int) -> Review:
        return Review.replay([change for change in self.changes if change.id <= step], self.keys)

    def _read_database(self) -> bool:
        # The retrainings first, so that the changes include all that they learnt from.
        stored = self.database.retraining_ids()
        changes = self.database.changes_after(self.changes[-1].id if self.changes else 0)
        has_news = bool(changes) or stored != self.stored
        self.changes += changes
        self.stored = stored
        return has_news

    def _read_retraining(self, step: int, _id: int) -> Trained | None:
        if (retraining := self.database.retraining(step)) is None:
            return None
        review = self._review_at(step)
        try:
            model = from_bytes(retraining.model)
            is_ours = retraining.starting_model == self._identity or (
                retraining.starting_model == FORMER_IDENTITY and set(self.keys) <= set(model.topics)
            )
            if review.basis == "model" and not is_ours:
                raise ModelFileError(say("web.other_start"))
        except ModelFileError as error:
            logger.warning(say("web.retrained_unused", path=str(self.database.path), cause=error.args[0]))
            return None
        return Trained(model, step, review, retraining.quality)

    def _take_snapshot(self) -> Snapshot:
        review = Review.replay(self.changes, self.keys)
        usable = (
            self._load(step, self.stored[step]) for step in review.trainings[::-1] if step in self.stored
        )
        trained = next(filter(None, usable), self._untrained)
        model = self._reshape(trained.model, tuple(review.successors.items()))
        names = review.topic_names(map(str, model.topics))
        timeline = None
        if self._posts is not None:
            timeline = Timeline(self._sort(self._posts, model, self.always), list(names), review.labels)
        arabic = {
            str(key): name
            for key, name in self._untrained.model.arabic_names.items()
            if key in names and key not in review.names
        }
        return Snapshot(review, trained, model, names, arabic, self.start.topics, timeline)
