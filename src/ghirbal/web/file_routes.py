"""The routes with which the page opens a file and downloads its results."""

import io
import re
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import polars as pl
from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from ghirbal.errors import GhirbalError, InputError
from ghirbal.files import open_table, with_predictions, write_stream
from ghirbal.files.table import free_name
from ghirbal.model.model import Model
from ghirbal.model.prediction import SURE, Prediction
from ghirbal.web.posts import Posts
from ghirbal.web.workspace import Snapshot, Workspace

Option = Annotated[str | None, Query(max_length=500)]
Format = Literal["csv", "xlsx", "parquet"]


def file_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    @router.post("/file", status_code=204)
    async def upload(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=500)],
        text: Option = None,
        label: Option = None,
        encoding: Option = None,
    ) -> None:
        def open_posts(path: Path) -> None:
            workspace.open(Posts(open_table(path, text or None, label or None, encoding or None), name))

        with tempfile.TemporaryDirectory(prefix="ghirbal-") as folder:
            # Only the extensions of the client's name reach the disk. They tell the format.
            extensions = re.search(r"(\.[A-Za-z0-9]{1,10}){0,2}\Z", name)
            path = Path(folder, f"uploaded-file{extensions[0] if extensions else ''}")
            try:
                with path.open("wb") as file:
                    async for chunk in request.stream():
                        file.write(chunk)
                await run_in_threadpool(open_posts, path)
            except GhirbalError as error:
                error.args = (str(error).replace(str(path), name).replace(path.name, name),)
                raise
            except OSError as error:
                raise InputError(f"Cannot open {name}: {error.strerror or error}.") from error

    @router.get("/download/sorted.{extension}")
    def sorted_posts(extension: Format) -> Response:
        return _attachment(_table_bytes(_sorted_table(workspace.current()), extension))

    @router.get("/download/labels.{extension}")
    def labels(extension: Format) -> Response:
        now = workspace.current()
        columns = {
            "text": list(now.review.labels),
            "label": [now.names[k] for k in now.review.labels.values()],
        }
        return _attachment(_table_bytes(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), extension))

    @router.get("/download/model.ghirbal")
    def model() -> Response:
        return _attachment(_named_model(workspace.current(), workspace.start).to_bytes())

    return router


def _named_model(now: Snapshot, start: Model) -> Model:
    """Topics that were numbers stay numbers, unless that would mix them with names."""
    originals = {str(topic): topic for topic in start.topics}
    names = {key: now.names[str(key)] for key in now.trained.model.topics}
    if all(key == name and key in originals for key, name in names.items()):
        return now.trained.model.renamed({key: originals[name] for key, name in names.items()})
    return now.trained.model.renamed(names)


def _sorted_table(now: Snapshot) -> pl.DataFrame:
    """As `predict` writes it, with the reviewer's topics in place of the model's."""
    timeline = now.require_timeline()
    reviewed, answers = timeline.reviewed, timeline.sorting.prediction
    corrected = Prediction(
        list(now.names.values()),
        timeline.topic_ids,
        np.where(reviewed, 1.0, answers.confidence),
        np.where(reviewed, np.int8(SURE), answers.certainty_ids),
    )
    table = with_predictions(timeline.posts.frame, corrected)
    return table.with_columns(pl.Series(free_name("reviewed", set(table.columns)), reviewed))


def _table_bytes(table: pl.DataFrame, extension: str) -> bytes:
    write_stream([table], file := io.BytesIO(), f".{extension}")
    return file.getvalue()


def _attachment(data: bytes) -> Response:
    return Response(
        data, media_type="application/octet-stream", headers={"content-disposition": "attachment"}
    )
