from typing import Annotated

from typer import Argument

from ghirbal.cli.options.common import Always, AsJson, ModelPath


def explain(
    text: Annotated[str, Argument(metavar="TEXT", help="The text, in quotes; - is standard input.")],
    model: ModelPath = None,
    always: Always = False,
    as_json: AsJson = False,
) -> None:
    """Show which words decided a text's topic."""
    from ghirbal.cli.explain import run

    run(text, model, always, as_json)
