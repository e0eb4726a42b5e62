"""The routes with which the page reads. They are not part of the public service."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, Query

from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.web.answers import Answer
from ghirbal.web.briefing import briefing
from ghirbal.web.file_labels import FileLabels
from ghirbal.web.history import history
from ghirbal.web.listing import PagedFilters, listing
from ghirbal.web.selection import Count, Filters, Selection
from ghirbal.web.state import Tab, page_state
from ghirbal.web.topic_words import keyword_rows, telling_words
from ghirbal.web.workspace import Workspace


def reading_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state(tab: Tab = "") -> Answer:
        return Answer(page_state(workspace, tab))

    @router.get("/posts")
    def posts(filters: Annotated[PagedFilters, Query()]) -> Answer:
        selection = Selection(workspace.current().require_timeline(), filters)
        return Answer(listing(selection, filters.offset, filters.limit))

    @router.get("/shares")
    def shares(filters: Annotated[Filters, Query()]) -> Answer:
        from ghirbal.web.shares import estimate_shares, share_panels

        now = workspace.current()
        if not (selection := Selection(now.require_timeline(), filters)).any_answer.any():
            return Answer(None)
        return Answer(share_panels(estimate_shares(workspace, now, selection), now))

    @router.get("/stories")
    def stories(limit: Count) -> Answer:
        return Answer(briefing(workspace.current().require_timeline(), limit))

    @router.get("/post")
    def post(row: Count, query: Annotated[str, Query(max_length=200)] = "") -> Answer:
        """One post with its reasons."""
        now = workspace.current()
        if row >= len((timeline := now.require_timeline()).posts):
            raise InputError(say("web.other_file"))
        described = timeline.describe(row, query)
        return Answer(described | {"why": asdict(now.model.explain(described["text"], workspace.always))})

    @router.get("/queue")
    def queue(tab: Tab = "", current: Count | None = None) -> Answer:
        return Answer(workspace.queues.next_posts(workspace.current(), tab, current))

    @router.post("/why")
    def why(text: Annotated[str, Body(embed=True)]) -> Answer:
        """As /explain, but with topics as keys."""
        return Answer(asdict(workspace.snapshot.model.explain(text, workspace.always)))

    @router.get("/topics")
    def topics() -> Answer:
        now = workspace.current()
        return Answer(
            {
                "telling_words": list(telling_words(now).items()),
                "counts": list(now.timeline.counts_by_key().items()) if now.timeline else [],
                "steps": history(now.review),
            }
        )

    @router.get("/keywords")
    def keywords() -> Answer:
        return Answer(keyword_rows(workspace.current()))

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
