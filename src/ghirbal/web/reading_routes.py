"""The routes with which the page reads. They are not part of the public service."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, Query

from ghirbal.arabic.stemming import light_stem
from ghirbal.web.answers import Answer
from ghirbal.web.browsing import Count, Filters, Selection
from ghirbal.web.editing import Editor
from ghirbal.web.file_labels import FileLabels
from ghirbal.web.queueing import Queues
from ghirbal.web.refusals import RefusalError
from ghirbal.web.state import Tab, describe_step, page_state
from ghirbal.web.workspace import Workspace

TELLING_WORDS = 8
STEPS_SHOWN = 12


def reading_routes(workspace: Workspace) -> APIRouter:
    router, queues = APIRouter(), Queues()

    @router.get("/state")
    def state(tab: Tab = "") -> Answer:
        return Answer(page_state(Editor(workspace, tab)))

    @router.get("/posts")
    def posts(filters: Annotated[Filters, Query()]) -> Answer:
        return Answer(Selection(workspace.current().require_timeline(), filters).page())

    @router.get("/shares")
    def shares(filters: Annotated[Filters, Query()]) -> Answer:
        return Answer(Selection(workspace.current().require_timeline(), filters).shares())

    @router.get("/post")
    def post(row: Count, query: Annotated[str, Query(max_length=200)] = "") -> Answer:
        """One post with its reasons."""
        now = workspace.current()
        if row >= len((timeline := now.require_timeline()).posts):
            raise RefusalError("other_file")
        described = timeline.describe(row, query)
        return Answer(described | {"why": asdict(now.model.explain(described["text"], workspace.always))})

    @router.get("/queue")
    def queue(tab: Tab = "", current: Count | None = None) -> Answer:
        return Answer(queues.next_posts(workspace.current(), tab, current))

    @router.post("/why")
    def why(text: Annotated[str, Body(embed=True)]) -> Answer:
        """As /explain, but with topics as keys."""
        return Answer(asdict(workspace.snapshot.model.explain(text, workspace.always)))

    @router.get("/topics")
    def topics(tab: Tab = "") -> Answer:
        now = workspace.current()
        steps = [step for step in now.review.steps if step.kind != "skip"][: -STEPS_SHOWN - 1 : -1]
        return Answer(
            {
                "telling_words": [
                    (key, _one_form_each(words)[:TELLING_WORDS])
                    for key, words in now.model.telling_words(3 * TELLING_WORDS).items()
                ],
                "counts": list(now.timeline.counts_by_key().items()) if now.timeline else [],
                "steps": [describe_step(now, step, tab) for step in steps],
            }
        )

    @router.get("/file-labels")
    def file_labels() -> Answer:
        """What taking them would do."""
        found = FileLabels(workspace.current())
        return Answer(
            {
                "topics": list(found.names.values()),
                "new_topics": found.new_topics,
                "disputed": len(found.disputed),
                "must_start_afresh": found.must_start_afresh,
            }
        )

    return router


def _one_form_each(words: list[str]) -> list[str]:
    """
    >>> _one_form_each(["لقاح", "اللقاحات", "جرعة"])
    ['لقاح', 'جرعة']
    """
    firsts: dict[str, str] = {}
    for word in words:
        firsts.setdefault(light_stem(word), word)
    return list(firsts.values())
