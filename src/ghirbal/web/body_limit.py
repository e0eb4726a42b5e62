"""Refuse a request whose body is too large, at once if it states its size."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SECONDS_TO_FINISH_SENDING = 5


class BodyLimit:
    """Starlette's own limit does not say what the limit is, and hangs up before some clients can hear it."""

    def __init__(self, app: ASGIApp, limit: int, limits_by_path: Mapping[str, int]) -> None:
        self.app, self.limit, self.limits_by_path = app, limit, limits_by_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        limit = self.limits_by_path.get(scope["path"], self.limit)
        stated, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0
        is_cut_short = False

        async def receive_within_limit() -> Message:
            nonlocal received, is_cut_short
            message: Message = {"more_body": True}
            if stated <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            is_cut_short = message.get("more_body", False)
            raise HTTPException(413, f"The request is larger than the limit of {limit:,} bytes. Send less.")

        async def send_and_linger(message: Message) -> None:
            if is_cut_short and message["type"] == "http.response.body":
                await send({**message, "more_body": True})
                await _discard_the_rest(receive)
                message = {"type": "http.response.body"}
            await send(message)

        return await self.app(scope, receive_within_limit, send_and_linger)


async def _discard_the_rest(receive: Receive) -> None:
    """A client that reads only once it has sent everything would otherwise see a broken pipe."""
    with suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_TO_FINISH_SENDING):
            while (await receive()).get("more_body"):
                pass
