from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Always, Files, ModelPath, TableOutput
from ghirbal.cli.options.reading import Reading


def review(
    files: Files,
    *,
    model: ModelPath = None,
    output: TableOutput = None,
    top: Annotated[int | None, Option("--top", metavar="N", min=1, help="Only the first N posts.")] = None,
    random: Annotated[
        bool, Option("--random", help="Draw them all at random, for shares --sample: 400, unless --top says.")
    ] = False,
    always: Always = False,
    reading: Reading,
) -> None:
    """Order posts by how much labelling them would teach the model."""
    from ghirbal.cli.review import draw, run

    if random:
        draw(files, reading, output, top)
    else:
        run(files, reading, model, output, top, always)
