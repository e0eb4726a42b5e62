"""The page and the service as one ASGI application."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from ghirbal.limits import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES
from ghirbal.messages import templates
from ghirbal.web.answers import Answer, explain_errors
from ghirbal.web.body_limit import BodyLimit
from ghirbal.web.editing_routes import editing_routes
from ghirbal.web.file_routes import file_routes
from ghirbal.web.guard import PAGE_FILES, Guard
from ghirbal.web.reading_routes import reading_routes
from ghirbal.web.service import add_service
from ghirbal.web.workspace import Workspace

PAGE = Path(__file__).with_name("page")


def create_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="Ghirbal",
        summary="Sorts short Arabic texts into topics.",
        version=version("ghirbal"),
        # FastAPI's viewers for /openapi.json load their scripts from the network.
        docs_url=None,
        redoc_url=None,
    )
    add_service(app, workspace.start, workspace.always)
    for routes in (reading_routes(workspace), editing_routes(workspace), file_routes(workspace)):
        app.include_router(routes, prefix="/api", include_in_schema=False)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    @app.get(f"{PAGE_FILES}/words.json", include_in_schema=False)
    async def words() -> Answer:
        return Answer(templates("page"))

    # Windows' registry can call scripts plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    app.mount(PAGE_FILES, StaticFiles(directory=PAGE))
    explain_errors(app)
    app.add_middleware(BodyLimit, limit=MAX_REQUEST_BYTES, limits_by_path={"/api/file": MAX_UPLOAD_BYTES})
    app.add_middleware(Guard, token=token)
    return app
