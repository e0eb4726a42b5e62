from pathlib import Path
from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Always, Files
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.results import Results
from ghirbal.cli.options.training import ExtraFiles, Method, PaperSettings, Splitting


def evaluate(
    files: Files,
    *,
    model: Annotated[
        Path | None,
        Option("--model", "-m", metavar="MODEL", help="The model to score. Default: cross-validate."),
    ] = None,
    always: Always = False,
    results: Results,
    splitting: Splitting,
    method: Method,
    extras: ExtraFiles,
    reading: Reading,
    settings: PaperSettings,
) -> None:
    """Score a model or a method against labelled texts."""
    from ghirbal.cli.evaluate import run
    from ghirbal.cli.inputs import Inputs

    options = splitting.given() | method.given() | settings.given() | {"always": always}
    run(Inputs(files, reading, extras), model, results, options)
