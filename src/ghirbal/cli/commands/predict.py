from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Always, Files, ModelPath, TableOutput
from ghirbal.cli.options.reading import Reading


def predict(
    files: Files,
    *,
    model: ModelPath = None,
    output: TableOutput = None,
    always: Always = False,
    top: Annotated[
        int,
        Option("--top", metavar="N", min=1, help="Give the N likeliest topics, with their probabilities."),
    ] = 1,
    own_mix: Annotated[
        bool, Option("--own-mix", help="First estimate the file's mix of topics, and sort under that.")
    ] = False,
    reading: Reading,
) -> None:
    """Give each row a topic, a confidence and a certainty."""
    from ghirbal.cli.predict import run

    run(files, reading, model, output, always, top, own_mix)
