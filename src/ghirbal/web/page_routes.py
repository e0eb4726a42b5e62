"""The routes with which the page reads and reviews. They are not part of the public service."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Header, Query
from pydantic import BaseModel, Field, StringConstraints

from ghirbal.limits import MAX_TEXT_BYTES, MAX_TOPIC_NAME_LENGTH, MAX_TOPICS
from ghirbal.web.answers import Answer
from ghirbal.web.editing import Editor
from ghirbal.web.review import FEWEST_LABELS_FOR_AN_ESTIMATE
from ghirbal.web.workspace import Workspace

# A length makes Pydantic check that a string is whole Unicode, which SQLite and Polars need.
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_BYTES)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TOPIC_NAME_LENGTH)
]
Count = Annotated[int, Field(ge=0, lt=2**31)]
QUEUE_LENGTH = 6


class Label(BaseModel):
    text: Text
    topic: Text | None


class TopicName(BaseModel):
    name: Name
    key: Text | None = None


class TopicKeywords(BaseModel):
    name: Name
    words: Annotated[str, StringConstraints(max_length=10_000)]


class Filters(BaseModel):
    query: Annotated[str, StringConstraints(max_length=200)] = ""
    topic: str | None = None
    status: Literal["sure", "unsure", "unknown", "reviewed"] | None = None
    period: Count | None = None
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=200)] = 40


def page_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    async def editor_of(ghirbal_tab: Annotated[str, Header(max_length=64)] = "") -> Editor:
        return Editor(workspace, ghirbal_tab)

    Tab = Annotated[Editor, Depends(editor_of)]

    @router.get("/state")
    def state(editor: Tab) -> Answer:
        return Answer(_state(editor))

    @router.get("/posts")
    def posts(filters: Annotated[Filters, Query()]) -> Answer:
        page = slice(filters.offset, filters.offset + filters.limit)
        timeline = workspace.current().require_timeline()
        return Answer(timeline.browse(filters.query, filters.topic, filters.status, filters.period, page))

    @router.post("/queue")
    def queue(skipped: Annotated[list[Count], Body(embed=True, fail_fast=True)]) -> Answer:
        return Answer(workspace.current().require_timeline().queue(QUEUE_LENGTH, skipped))

    @router.post("/why")
    def why(text: Annotated[str, Body(embed=True)]) -> Answer:
        """As /explain, but with topics as keys."""
        return Answer(asdict(workspace.snapshot.trained.model.explain(text)))

    @router.get("/telling-words")
    def telling_words() -> Answer:
        return Answer(list(workspace.current().trained.model.telling_words(8).items()))

    @router.post("/label")
    def label(body: Label, editor: Tab) -> Answer:
        editor.label(body.text, body.topic)
        return state(editor)

    @router.post("/import-labels")
    def import_labels(editor: Tab) -> Answer:
        editor.import_labels()
        return state(editor)

    @router.post("/topic")
    def topic(body: TopicName, editor: Tab) -> Answer:
        if body.key is None:
            editor.add_topic(body.name)
        else:
            editor.rename_topic(body.key, body.name)
        return state(editor)

    @router.post("/keywords")
    def keywords(
        topics: Annotated[list[TopicKeywords], Body(embed=True, max_length=MAX_TOPICS)], editor: Tab
    ) -> Answer:
        editor.set_keywords([(topic.name, topic.words) for topic in topics])
        return state(editor)

    @router.post("/undo")
    def undo(editor: Tab) -> Answer:
        editor.undo()
        return state(editor)

    @router.post("/retrain")
    def retrain(editor: Tab) -> Answer:
        workspace.start_retraining()
        return state(editor)

    return router


def _state(editor: Editor) -> dict[str, Any]:
    """All that the page shows outside its lists of posts. It asks often, to follow other tabs."""
    workspace = editor.workspace
    with workspace.editing() as now:
        progress = {"retraining": workspace.is_retraining, "retraining_error": workspace.retraining_error}
        model_id = workspace.retraining_id
    review, timeline = now.review, now.timeline
    return progress | {
        "model_id": model_id,
        "last_change": review.last_change,
        "file": timeline
        and {
            "id": timeline.posts.id,
            "name": timeline.posts.name,
            "posts": len(timeline.posts),
            "labels": timeline.posts.file_labels.count(),
            "statuses": timeline.status_counts(),
        },
        "topics": [
            {"key": key, "name": name, "arabic": now.arabic_names.get(key), "words": review.keywords.get(key)}
            for key, name in now.names.items()
        ],
        "labels": len(review.labels),
        "labels_for_estimate": FEWEST_LABELS_FOR_AN_ESTIMATE,
        "not_learnt": review.lessons_since(now.trained.review),
        "quality": now.trained.quality,
        "promised_precision": now.trained.model.summary["promised_precision"],
        "can_undo": editor.tab in review.undoable,
        "database": workspace.database.path.name,
    }
