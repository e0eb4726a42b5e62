"""Refuse a request whose body is too large, before reading it if it states its size."""

from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class BodyLimit:
    """Starlette's own limit does not say what the limit is, and a client needs to know."""

    def __init__(self, app: ASGIApp, limit: int, limits_by_path: Mapping[str, int]) -> None:
        self.app, self.limit, self.limits_by_path = app, limit, limits_by_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        limit = self.limits_by_path.get(scope["path"], self.limit)
        stated, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if stated <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"The request is larger than the limit of {limit:,} bytes. Send less.")

        return await self.app(scope, receive_within_limit, send)
