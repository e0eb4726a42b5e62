"""A reviewer's changes to the topics, each checked and then recorded."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.arabic.texts import tokenize
from ghirbal.errors import InputError
from ghirbal.messages import Message, say
from ghirbal.model.model import Model
from ghirbal.review.changes import Label
from ghirbal.review.keyed_models import answers, with_topics
from ghirbal.web.editing import Editor
from ghirbal.web.file_labels import FileLabels
from ghirbal.web.naming import keys_for, new_topics, require_distinct_names, require_free_name, require_topics
from ghirbal.web.selection import Filters, Selection
from ghirbal.web.timeline import Timeline

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery

# Enough to teach a topic, and few enough to retrain in seconds.
MOST_EXAMPLES, MOST_OTHER_POSTS = 2_000, 4_000


class TopicEditor(Editor):
    def add(self, name: str) -> None:
        with self.workspace.editing() as now:
            require_free_name(now, name)
            self._record("add", names=new_topics(now, [name]))

    def rename(self, key: str, name: str) -> None:
        with self.workspace.editing() as now:
            require_topics(now, [key])
            require_free_name(now, name, key)
            self._record("rename", names={key: name})

    def merge(self, key: str, into: str) -> None:
        with self.workspace.editing() as now:
            require_topics(now, [key, into])
            if key != into:
                self._record("merge", topics=[key], into=into)

    def remove(self, key: str) -> None:
        with self.workspace.editing() as now:
            require_topics(now, [key])
            if now.model.topics == [key]:
                raise InputError(say("web.last_topic"))
            self._record("remove", topic=key)

    def restore(self) -> None:
        self._record("restore")

    def start_from_keywords(self, topics: Sequence[tuple[str, str]]) -> None:
        """A present topic needs no keywords, since it can learn from its corrections."""
        with self.workspace.editing() as now:
            require_distinct_names([name for name, _ in topics])
            keys = keys_for(now, [name for name, _ in topics])
            keywords = {keys[name]: words for name, words in topics if tokenize(words)}
            for name, words in topics:
                is_kept = keywords and keys[name] in now.names and not words.strip()
                if keys[name] not in keywords and not is_kept:
                    raise InputError(say("web.no_keyword", name=name))
            names, options = {keys[name]: name for name in keys}, self._options("keywords")
            self._record("start", basis="keywords", names=names, keywords=keywords, options=options)

    def return_to_start(self) -> None:
        self._record("start", basis="model")

    def take_file_labels(self, afresh: bool, overrule: bool, task: str | None) -> None:
        """`afresh` learns from them alone, for `task` if given. `overrule` replaces corrections too."""
        with self.workspace.editing() as now:
            found = FileLabels(now)
            labels = found.labels if overrule else found.without_disputed()
            if afresh:
                details = {"names": found.names, "labels": labels, "options": self._options(task)}
                self._record("start", basis="labels", alone=True, **details)
            elif labels := {
                text: keys for text, keys in labels.items() if now.review.labels.get(text) != keys
            }:
                self._record("labels", names=found.names, labels=labels, imported=True)
            else:
                raise InputError(say("web.no_new_labels", file=now.require_timeline().posts.name))

    def discover(self, count: int | None) -> Sequence[Message]:
        """Gives discovery's notes, as `discover_more` and `split` do."""
        found = _discovered(self.workspace.current().require_timeline().posts.texts, count)
        with self.workspace.editing() as now:
            names = {key: name for name, key in keys_for(now, map(str, found.model.topics)).items()}
            model = with_topics(found.model, list(names)).to_bytes()
            self._record("start", discovery=model, basis="discovery", names=names)
        return found.notes

    def discover_more(self, count: int | None) -> Sequence[Message]:
        before = self.workspace.settled()
        posts = before.require_timeline().posts
        found = _discovered(posts.texts, count, before.named(before.model))
        texts = posts.sample(MOST_EXAMPLES + MOST_OTHER_POSTS)
        with self.workspace.editing() as now:
            if names := new_topics(now, [str(topic.name) for topic in found.topics if topic.is_new]):
                given = answers(with_topics(found.model, [*before.model.topics, *names]), texts)
                labels = [tuple(key for key in label if key in names) for label in given]
                self._record(
                    "search", names=names, guesses=dict(zip(texts, labels, strict=True)), discovered=True
                )
        return found.notes

    def split(self, key: str, count: int | None) -> Sequence[Message]:
        timeline = self.workspace.settled().require_timeline()
        rows = np.flatnonzero(timeline.has_topic(key))
        found = _discovered(timeline.posts.texts.gather(rows), count)
        if len(found.topics) < 2:
            raise InputError(say("web.one_part"))
        texts = timeline.posts.sample(MOST_EXAMPLES, rows)
        with self.workspace.editing() as now:
            require_topics(now, [key])
            names = new_topics(now, map(str, found.model.topics))
            parts = answers(with_topics(found.model, list(names)), texts, always=True)
            # Where topics compete, the first part needs no examples: it keeps what the others do not take.
            heir = None if now.model.several else next(iter(names))
            examples = {
                text: () if part == (heir,) else part for text, part in zip(texts, parts, strict=True)
            }
            words = {heir: found.topics[0].words} if heir else {}
            guesses = _others(timeline, rows) | examples
            self._record("split", topic=key, names=names, heir=heir, guesses=guesses, words=words)
        return [note for note in found.notes if note.kind == "fewer_topics"]

    def add_from_selection(self, name: str, filters: Filters, file_id: str | None) -> str:
        """Gives the new topic's key. `file_id` is that of the file in which the posts were selected."""
        selection = Selection(self.workspace.current().require_timeline(), filters)
        timeline, rows = selection.timeline, selection.rows
        if file_id not in (None, timeline.posts.id):
            raise InputError(say("web.other_file"))
        selection.require_posts(len(rows))
        if len(rows) == len(timeline.posts):
            raise InputError(say("web.all_selected"))
        if timeline.reviewed[rows].all():
            raise InputError(say("web.all_reviewed"))
        texts = timeline.posts.sample(MOST_EXAMPLES, rows[~timeline.reviewed[rows]])
        with self.workspace.editing() as now:
            require_free_name(now, name)
            names = new_topics(now, [name])
            guesses = _others(timeline, rows) | dict.fromkeys(texts, tuple(names))
            self._record("search", names=names, guesses=guesses)
        return next(iter(names))

    def _options(self, task: str | None) -> dict[str, Any]:
        """Other topics are another task, but the precision that the user asked for stands."""
        return {"task": task, "precision": self.workspace.start.task.precision}


def _discovered(texts: pl.Series, count: int | None, model: Model | None = None) -> "Discovery":
    # Imported here because a server that only answers should start quickly.
    from ghirbal.analysis.discover.discovery import discover

    return discover(texts, count, model)


def _others(timeline: Timeline, rows: NDArray[np.int64]) -> dict[str, Label]:
    """Posts that are not of a new topic. Without them, it would swallow its neighbours."""
    posts = timeline.posts
    return dict.fromkeys(posts.sample(MOST_OTHER_POSTS, np.delete(np.arange(len(posts)), rows)), ())
