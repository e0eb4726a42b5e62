"""The routes with which the page opens a file and downloads its results."""

import io
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, StringConstraints
from starlette.concurrency import run_in_threadpool

from ghirbal.files import write_stream
from ghirbal.web.browsing import Filters, Selection
from ghirbal.web.downloads import corrections_table, named_model, sorted_table
from ghirbal.web.posts import Posts, Upload
from ghirbal.web.workspace import Workspace

Choice = Annotated[str, StringConstraints(max_length=5_000)] | None
Format = Literal["csv", "xlsx", "parquet"]


class Choices(BaseModel):
    """Options of `open_table`. An empty `label` or `date` means that there is none."""

    text: Choice = None
    label: Choice = None
    date: Choice = None
    sheet: Choice = None
    encoding: Choice = None
    separator: Choice = None
    label_separator: Choice = None
    no_header: bool | None = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, include=set(Choices.model_fields))


class NamedChoices(Choices):
    name: Annotated[str, StringConstraints(min_length=1, max_length=500)]


class ReportFilters(Filters):
    language: Literal["ar", "en"] = "en"


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    def open_posts(file: Any, choices: Choices) -> None:
        workspace.open(Posts(file, choices.given()))

    @router.post("/file", status_code=204)
    async def upload(request: Request, choices: Annotated[NamedChoices, Query()]) -> None:
        await run_in_threadpool(open_posts, Upload(choices.name, await request.body()), choices)

    @router.post("/reopen", status_code=204)
    def reopen(choices: Choices) -> None:
        open_posts(workspace.snapshot.require_timeline().posts.file, choices)

    @router.get("/download/sorted.{extension}")
    def sorted_posts(extension: Format) -> Response:
        return _table(sorted_table(workspace.current()), extension)

    @router.get("/download/filtered.{extension}")
    def filtered_posts(extension: Format, filters: Annotated[Filters, Query()]) -> Response:
        now = workspace.current()
        return _table(sorted_table(now, Selection(now.require_timeline(), filters).rows()), extension)

    @router.get("/download/labels.{extension}")
    def labels(extension: Format) -> Response:
        return _table(corrections_table(workspace.current()), extension)

    @router.get("/download/model.ghirbal")
    def model() -> Response:
        return _attachment(named_model(workspace.current(), workspace.start.topics).to_bytes())

    @router.get("/download/report.html")
    def report(filters: Annotated[ReportFilters, Query()]) -> Response:
        from ghirbal.report.trends import render_trends

        now = workspace.current()
        timeline = now.require_timeline()
        found = Selection(timeline, filters).trends(named_model(now, workspace.start.topics))
        return _attachment(
            render_trends(found, title=timeline.posts.name, language=filters.language).encode()
        )

    return router


def _table(table: pl.DataFrame, extension: str) -> Response:
    write_stream([table], file := io.BytesIO(), f".{extension}")
    return _attachment(file.getvalue())


def _attachment(data: bytes) -> Response:
    return Response(
        data, media_type="application/octet-stream", headers={"content-disposition": "attachment"}
    )
