"""Keep other sites and other machines out."""

import hmac
import ipaddress
import re
from collections.abc import Mapping

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PAGE_FILES = "/page"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[^:]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "::1", "127.0.0.1", "127.0.0.1.example", "")]
    [True, True, True, False, False]
    """
    if host.lower() in ("localhost", "127.0.0.1"):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Checks each request's Host, Origin and token, and tells the browser to trust nothing else."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        answer = self._refusal(scope, headers) or self.app
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Mapping[str, str]) -> JSONResponse | None:
        host = headers.get("host", "").lower()
        # Another site can point its own name at this machine. With a token, that gains it nothing.
        if self.token is None and not _names_this_machine(host):
            return _refuse(
                403, "This server answers only to localhost. Start it with --token for other names."
            )
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return _refuse(403, "Requests from other sites are refused.")
        # The page's own files hold no data, and it must load before it can ask for the token.
        if scope["method"] == "GET" and (scope["path"] == "/" or scope["path"].startswith(f"{PAGE_FILES}/")):
            return None
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return _refuse(403, "Requests from other sites are refused.")
        if self.token is not None:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), self.token.encode()):
                message = 'Send the token in the header "Authorization: Bearer TOKEN".'
                return _refuse(401, message, {"www-authenticate": "Bearer"})
        return None


def _names_this_machine(host_header: str) -> bool:
    match = _HOST.fullmatch(host_header)
    return match is not None and is_loopback(match["v6"] or match["name"])


def _refuse(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": message}, status, headers)
