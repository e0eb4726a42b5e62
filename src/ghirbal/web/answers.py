"""Answers in JSON, refusals included."""

import json
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from ghirbal.errors import GhirbalError, LimitError, OutputError
from ghirbal.files.notes import FileError
from ghirbal.web.wording import worded


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Half an emoji, which cut-off tweets often hold, has no UTF-8. It goes out as JSON's own escape.
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(
            errors="backslashreplace"
        )


def explain_errors(app: FastAPI) -> None:
    """Make each refusal `{"detail": "one clear message"}`."""

    @app.exception_handler(GhirbalError)
    async def ours(request: Request, error: GhirbalError) -> Answer:
        status = 413 if isinstance(error, LimitError) else 409 if isinstance(error, OutputError) else 400
        refusal: dict[str, Any] = {"detail": str(error)}
        if request.url.path.startswith("/api/"):
            refusal |= worded(error)
        if isinstance(error, FileError):
            refusal |= {"sheets": error.sheets, "columns": error.values.get("columns")}
        return Answer(refusal, status)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Answer:
        # FastAPI's own answer repeats the input, which may be huge or impossible to encode.
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            message = f"The body is not valid JSON: {first['ctx']['error']} at character {first['loc'][-1]}."
        elif isinstance(error.body, bytes):
            message = 'Send the body as JSON, with the header "Content-Type: application/json".'
        else:
            message = f"{'.'.join(map(str, first['loc'][1:] or first['loc']))}: {first['msg']}."
        return Answer({"detail": message}, 413 if first["type"] == "too_long" else 422)

    @app.exception_handler(400)
    async def unreadable(request: Request, error: Exception) -> Answer:
        causes = {RecursionError: "it is nested too deeply", UnicodeDecodeError: "it is not UTF-8"}
        cause = causes.get(type(error.__cause__), error.__cause__)
        return Answer({"detail": f"The body cannot be read as JSON: {cause}."}, 400)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, error: ClientDisconnect) -> Answer:
        return Answer({"detail": "The request ended before its body did."}, 400)
