"""A reviewer's changes to the topics, each checked and then recorded."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.refusals import AnalysisError
from ghirbal.arabic.texts import tokenize
from ghirbal.labels import name_key
from ghirbal.model.model import Model
from ghirbal.review.changes import Label
from ghirbal.review.keyed_models import answers, with_topics
from ghirbal.web.browsing import Filters, Selection
from ghirbal.web.editing import Editor
from ghirbal.web.file_labels import FileLabels
from ghirbal.web.naming import keys_for, new_topics, require_free_name, require_topics, require_usable_name
from ghirbal.web.refusals import RefusalError
from ghirbal.web.timeline import Timeline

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
                raise RefusalError("last_topic")
            self._record("remove", topic=key)

    def restore(self) -> None:
        self._record("restore")

    def start_from_keywords(self, topics: Sequence[tuple[str, str]]) -> None:
        """With none, go back to the starting model."""
        seen = set()
        for name, words in topics:
            require_usable_name(name)
            if not tokenize(words):
                raise RefusalError("no_keyword", name=name)
            if name_key(name) in seen:
                raise RefusalError("name_taken", name=name)
            seen.add(name_key(name))
        with self.workspace.editing() as now:
            keys = keys_for(now, [name for name, _ in topics])
            names, keywords = (
                {keys[name]: name for name in keys},
                {keys[name]: words for name, words in topics},
            )
            self._record("start", basis="keywords" if topics else "model", names=names, keywords=keywords)

    def take_file_labels(self, afresh: bool, overrule: bool) -> None:
        """`afresh` learns from them alone. `overrule` also replaces the corrections made in the page."""
        with self.workspace.editing() as now:
            found = FileLabels(now)
            labels = found.labels if overrule else found.without_disputed()
            if afresh:
                self._record("start", basis="labels", names=found.names, labels=labels)
            elif labels := {
                text: keys for text, keys in labels.items() if now.review.labels.get(text) != keys
            }:
                self._record("labels", names=found.names, labels=labels, imported=True)
            else:
                raise RefusalError("no_new_labels", file=now.require_timeline().posts.name)

    def discover(self, count: int | None) -> None:
        model = _discovered(self.workspace.current().require_timeline().posts.texts, count)
        with self.workspace.editing() as now:
            keys = keys_for(now, map(str, model.topics))
            names = {key: name for name, key in keys.items()}
            self._record(
                "start", discovery=with_topics(model, list(names)).to_bytes(), basis="discovery", names=names
            )

    def split(self, key: str, count: int | None) -> None:
        timeline = self.workspace.current().require_timeline()
        rows = np.flatnonzero(timeline.has_topic(key))
        model = _discovered(timeline.posts.texts.gather(rows), count)
        if len(model.topics) < 2:
            raise RefusalError("too_few_posts")
        texts = timeline.posts.sample(MOST_EXAMPLES, rows)
        with self.workspace.editing() as now:
            require_topics(now, [key])
            names = new_topics(now, map(str, model.topics))
            parts = answers(with_topics(model, list(names)), texts, always=True)
            # Where topics compete, the first part needs no examples: it keeps what the others do not take.
            heir = None if now.model.several else next(iter(names))
            examples = {
                text: () if part == (heir,) else part for text, part in zip(texts, parts, strict=True)
            }
            self._record(
                "split", topic=key, names=names, heir=heir, guesses=_others(timeline, rows) | examples
            )

    def add_from_search(self, name: str, query: str, meaning: bool) -> None:
        timeline = self.workspace.current().require_timeline()
        rows = Selection(timeline, Filters(query=query, meaning=meaning)).rows()
        if len(rows) == 0 or not query.strip():
            raise RefusalError("no_match")
        if timeline.reviewed[rows].all():
            raise RefusalError("all_reviewed")
        texts = timeline.posts.sample(MOST_EXAMPLES, rows[~timeline.reviewed[rows]])
        with self.workspace.editing() as now:
            require_free_name(now, name)
            names = new_topics(now, [name])
            guesses = _others(timeline, rows) | dict.fromkeys(texts, tuple(names))
            self._record("search", names=names, query=query, guesses=guesses)

    def _record(self, kind: str, **details: Any) -> None:
        self.workspace.record(self.tab, kind, **details)


def _discovered(texts: Any, count: int | None) -> Model:
    from ghirbal.analysis.discover.discovery import discover

    try:
        return discover(texts, count).model
    except AnalysisError as error:
        raise RefusalError("too_few_posts") from error


def _others(timeline: Timeline, rows: NDArray[np.int64]) -> dict[str, Label]:
    """Posts that are not of a new topic. Without them, it would swallow its neighbours."""
    posts = timeline.posts
    return dict.fromkeys(posts.sample(MOST_OTHER_POSTS, np.delete(np.arange(len(posts)), rows)), ())
