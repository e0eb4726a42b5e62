from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ghirbal.cli.options.common import Always, ModelPath
from ghirbal.cli.options.reading import Reading


def serve(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE...]", help="Posts to open at the start.")
    ] = None,
    *,
    model: ModelPath = None,
    always: Always = False,
    port: Annotated[
        int, Option("--port", metavar="N", min=0, max=65535, help="The port to listen on.")
    ] = 8000,
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="Any address but this machine's own needs --token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            "--token", metavar="SECRET", envvar="GHIRBAL_TOKEN", help="A secret that every client must give."
        ),
    ] = None,
    database: Annotated[
        Path | None, Option("--database", metavar="FILE", help="The SQLite file that keeps your corrections.")
    ] = None,
    reading: Reading,
) -> None:
    """Read and review posts by topic in a browser."""
    from ghirbal.web import server

    server.serve(
        files or [],
        reading.given(),
        model_path=model,
        always=always,
        host=host,
        port=port,
        token=token,
        database=database,
    )
