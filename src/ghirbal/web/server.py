"""Start the page and the service."""

import gc
import logging
import os
import re
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import uvicorn

from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.model.storage import load
from ghirbal.review.database import ReviewDatabase
from ghirbal.web.app import create_app
from ghirbal.web.guard import is_loopback
from ghirbal.web.posts import Posts
from ghirbal.web.workspace import Workspace

logger = logging.getLogger("ghirbal")


def serve(
    files: list[str],
    reading: Mapping[str, Any],
    *,
    model_path: Path | None,
    always: bool,
    host: str,
    port: int,
    token: str | None,
    database: Path | None,
) -> None:
    """Answer until interrupted."""
    token = token or None
    check_access(host, token)
    path = (database or default_database(next(iter(files), None), model_path)).expanduser().absolute()
    with _bind(host, port) as listener:
        workspace = Workspace(load(model_path), ReviewDatabase(path), always)
        if files:
            # Standard input is kept, so that the page can read it again with other columns.
            given = {"standard input": sys.stdin.buffer.read()} if files == ["-"] else files
            workspace.open(Posts(given, reading))
        config = uvicorn.Config(
            create_app(workspace, token),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        listener.listen(config.backlog)
        _say_where_the_review_is(workspace)
        address = f"[{host}]" if ":" in host else host
        logger.info(say("web.listening", url=f"http://{address}:{listener.getsockname()[1]}/"))
        # Walking all that the libraries loaded would stall a request at each full collection.
        gc.freeze()
        uvicorn.Server(config).run([listener])


def check_access(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise InputError(say("web.needs_token", host=host))
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise InputError(say("web.bad_token"))


def default_database(file: str | os.PathLike[str] | None, model_path: Path | None) -> Path:
    """Beside the posts, and named for the model: corrections only make sense among its topics.

    >>> default_database(None, Path("models/news.ghirbal")).as_posix()
    'news.review.db'
    """
    posts = Path(file or "-").expanduser()
    folder = posts.parent if posts.exists() and os.access(posts.parent, os.W_OK) else Path()
    return folder / f"{Path(model_path).stem if model_path else 'ghirbal'}.review.db"


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        # On Windows this option would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(say("web.cannot_listen", host=host, port=str(port), cause=error.strerror)) from error
    return listener


def _say_where_the_review_is(workspace: Workspace) -> None:
    path, now = workspace.database.path, workspace.snapshot
    logger.info(say("web.kept_in", path=str(path), count=len(now.review.labels)))
    if now.trained.quality is not None:
        logger.info(say("web.uses_retrained"))
    if not os.access(path.parent, os.W_OK):
        logger.warning(say("web.unwritable_folder", folder=str(path.parent)))
