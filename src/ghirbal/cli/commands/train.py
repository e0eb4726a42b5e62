from pathlib import Path
from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Files
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.training import ExtraFiles, Method, PaperSettings


def train(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="Where to save the model.")],
    method: Method,
    extras: ExtraFiles,
    reading: Reading,
    settings: PaperSettings,
) -> None:
    """Learn topics from labelled texts, or from keywords."""
    from ghirbal.cli.inputs import Inputs
    from ghirbal.cli.train import run

    run(Inputs(files, reading, extras), output, method.given() | settings.given())
