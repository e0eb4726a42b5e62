"""The routes with which the page makes changes. Each answers with the new state."""

from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Body, Depends
from pydantic import BaseModel, Field, StringConstraints

from ghirbal.limits import MAX_TEXT_BYTES, MAX_TOPIC_NAME_LENGTH, MAX_TOPICS
from ghirbal.review.changes import LoggedChange
from ghirbal.web.answers import Answer
from ghirbal.web.history import describe_step
from ghirbal.web.selection import Count, Filters
from ghirbal.web.state import Tab, page_state
from ghirbal.web.topic_editing import TopicEditor
from ghirbal.web.wording import worded
from ghirbal.web.workspace import Workspace

# A length makes Pydantic check that a string is whole Unicode, which SQLite and Polars need.
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_BYTES)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TOPIC_NAME_LENGTH)
]
T = TypeVar("T")
Given = Annotated[T, Body(embed=True)]


class TopicKeywords(BaseModel):
    name: Name
    words: Annotated[str, StringConstraints(max_length=10_000)]


def editing_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    async def editor_of(tab: Tab = "") -> TopicEditor:
        return TopicEditor(workspace, tab)

    Editor = Annotated[TopicEditor, Depends(editor_of)]

    def state(editor: TopicEditor, outcome: Any = None) -> Answer:
        return Answer(page_state(workspace, editor.tab) | {"outcome": outcome})

    def with_its_row(step: LoggedChange) -> dict[str, Any]:
        now = workspace.snapshot
        described = describe_step(now.review, step)
        row = now.timeline.posts.row_of(described["text"]) if now.timeline and described["text"] else None
        return described | {"row": row}

    @router.post("/label")
    def label(editor: Editor, text: Given[Text], topics: Given[list[Text] | None] = None) -> Answer:
        editor.label(text, topics)
        return state(editor)

    @router.post("/confirm")
    def confirm(editor: Editor, text: Given[Text], topics: Given[list[Text]]) -> Answer:
        return state(editor, editor.confirm(text, topics))

    @router.post("/skip")
    def skip(editor: Editor, text: Given[Text | None] = None) -> Answer:
        editor.skip(text)
        return state(editor)

    @router.post("/retrain")
    def retrain(editor: Editor) -> Answer:
        editor.retrain()
        return state(editor)

    @router.post("/undo")
    def undo(editor: Editor, step: Given[Count | None] = None) -> Answer:
        return state(editor, with_its_row(editor.undo(step)))

    @router.post("/redo")
    def redo(editor: Editor, step: Given[Count | None] = None) -> Answer:
        return state(editor, with_its_row(editor.redo(step)))

    @router.post("/add")
    def add(editor: Editor, name: Given[Name]) -> Answer:
        editor.add(name)
        return state(editor)

    @router.post("/rename")
    def rename(editor: Editor, key: Given[Text], name: Given[Name]) -> Answer:
        editor.rename(key, name)
        return state(editor)

    @router.post("/merge")
    def merge(editor: Editor, key: Given[Text], into: Given[Text]) -> Answer:
        editor.merge(key, into)
        return state(editor)

    @router.post("/remove")
    def remove(editor: Editor, key: Given[Text]) -> Answer:
        editor.remove(key)
        return state(editor)

    @router.post("/split")
    def split(editor: Editor, key: Given[Text], count: Given[Count | None] = None) -> Answer:
        return state(editor, [worded(note) for note in editor.split(key, count)])

    @router.post("/discover")
    def discover(editor: Editor, count: Given[Count | None] = None, keep: Given[bool] = False) -> Answer:
        notes = editor.discover_more(count) if keep else editor.discover(count)
        return state(editor, [worded(note) for note in notes])

    @router.post("/add-from-selection")
    def add_from_selection(
        editor: Editor, name: Given[Name], filters: Given[Filters], file: Given[str | None] = None
    ) -> Answer:
        return state(editor, editor.add_from_selection(name, filters, file))

    @router.post("/keywords")
    def keywords(
        editor: Editor,
        topics: Given[Annotated[list[TopicKeywords], Field(min_length=1, max_length=MAX_TOPICS)]],
    ) -> Answer:
        editor.start_from_keywords([(topic.name, topic.words) for topic in topics])
        return state(editor)

    @router.post("/starting-model")
    def starting_model(editor: Editor) -> Answer:
        editor.return_to_start()
        return state(editor)

    @router.post("/file-labels")
    def file_labels(
        editor: Editor,
        afresh: Given[bool] = False,
        overrule: Given[bool] = False,
        task: Given[Literal["open", "closed", "opinions"] | None] = None,
    ) -> Answer:
        editor.take_file_labels(afresh, overrule, task)
        return state(editor)

    @router.post("/restore")
    def restore(editor: Editor) -> Answer:
        editor.restore()
        return state(editor)

    return router
