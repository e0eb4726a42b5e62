"""The routes with which the page opens a file and downloads its results."""

import io
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, StringConstraints
from starlette.concurrency import run_in_threadpool

from ghirbal.files import write_stream
from ghirbal.web.briefing import retold
from ghirbal.web.downloads import labels_table, sorted_table
from ghirbal.web.posts import Posts
from ghirbal.web.selection import Filters, Selection
from ghirbal.web.uploads import Uploads, unpacked
from ghirbal.web.workspace import Workspace

Choice = Annotated[str, StringConstraints(max_length=5_000)] | None
Format = Literal["csv", "xlsx", "parquet"]
Language = Literal["ar", "en"]


class Choices(BaseModel):
    """Options of `open_table`. An empty name for a column means that there is none."""

    text: Choice = None
    label: Choice = None
    date: Choice = None
    source: Choice = None
    title: Choice = None
    sheet: Choice = None
    encoding: Choice = None
    separator: Choice = None
    label_separator: Choice = None
    no_header: bool | None = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class ReportFilters(Filters):
    language: Language = "en"


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    def open_posts(files: Uploads | list[str], choices: Choices) -> None:
        workspace.open(Posts(files, choices.given()))

    @router.post("/file", status_code=204)
    async def upload(request: Request, choices: Annotated[Choices, Query()]) -> None:
        await run_in_threadpool(open_posts, unpacked(await request.body()), choices)

    @router.post("/reopen", status_code=204)
    def reopen(choices: Choices) -> None:
        open_posts(workspace.snapshot.require_timeline().posts.files, choices)

    @router.get("/download/sorted.{extension}")
    def sorted_posts(extension: Format) -> Response:
        return _table(sorted_table(workspace.settled()), extension)

    @router.get("/download/filtered.{extension}")
    def filtered_posts(extension: Format, filters: Annotated[Filters, Query()]) -> Response:
        now = workspace.settled()
        selection = Selection(now.require_timeline(), filters)
        selection.require_posts(len(selection.rows))
        return _table(sorted_table(now, selection.rows), extension)

    @router.get("/download/labels.{extension}")
    def labels(extension: Format) -> Response:
        now = workspace.current()
        return _table(labels_table(now, now.review.labels), extension)

    @router.get("/download/aside.{extension}")
    def labels_set_aside(extension: Format) -> Response:
        now = workspace.current()
        return _table(labels_table(now, now.review.set_aside), extension)

    @router.get("/download/model.ghirbal")
    def model() -> Response:
        now = workspace.settled()
        return _attachment(now.named(now.model).to_bytes())

    @router.get("/download/report.html")
    def report(filters: Annotated[ReportFilters, Query()]) -> Response:
        from ghirbal.report.trends import render_trends
        from ghirbal.web.shares import estimate_shares

        now = workspace.settled()
        selection = Selection(now.require_timeline(), filters)
        shares = estimate_shares(workspace, now, selection)
        return _attachment(render_trends(shares, selection.in_words(), filters.language).encode())

    @router.get("/download/stories.html")
    def briefing(language: Language = "en") -> Response:
        from ghirbal.report.briefing import render_briefing
        from ghirbal.web.shares import estimate_shares

        now = workspace.settled()
        posts = (timeline := now.require_timeline()).posts
        shares = estimate_shares(workspace, now, Selection(timeline, Filters()))
        return _attachment(render_briefing(retold(now), shares, posts.name, language).encode())

    return router


def _table(table: pl.DataFrame, extension: str) -> Response:
    write_stream([table], file := io.BytesIO(), f".{extension}")
    return _attachment(file.getvalue())


def _attachment(data: bytes) -> Response:
    return Response(
        data, media_type="application/octet-stream", headers={"content-disposition": "attachment"}
    )
