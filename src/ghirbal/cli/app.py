"""The `ghirbal` command."""

import atexit
import gc
import sys
from typing import Annotated

import typer
from typer import Option

from ghirbal.cli.commands.compare import compare
from ghirbal.cli.commands.discover import discover
from ghirbal.cli.commands.evaluate import evaluate
from ghirbal.cli.commands.explain import explain
from ghirbal.cli.commands.find import find
from ghirbal.cli.commands.predict import predict
from ghirbal.cli.commands.review import review
from ghirbal.cli.commands.serve import serve
from ghirbal.cli.commands.shares import shares
from ghirbal.cli.commands.stories import stories
from ghirbal.cli.commands.train import train
from ghirbal.cli.endings import run_to_end
from ghirbal.cli.options.groups import with_groups_spelt_out
from ghirbal.cli.options.repeating import RefusingRepeats

# Plain help: Rich's takes longer to import than the rest of --help takes to run.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)


@app.callback(invoke_without_command=True)
def ghirbal(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Tell what happened in short Arabic texts, and sort them into topics.

    Start with: ghirbal stories export.csv
    """
    if version:
        from importlib import metadata

        typer.echo(f"ghirbal {metadata.version('ghirbal')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
        raise typer.Exit

    from ghirbal.cli.terminal import show_messages

    show_messages()


# In the order of a user's work.
for command in (stories, discover, find, train, predict, shares, explain, review, serve, evaluate, compare):
    app.command(cls=RefusingRepeats)(with_groups_spelt_out(command))


def main(arguments: list[str] | None = None) -> None:
    """Run the command line and exit."""
    gc.set_threshold(100_000)  # Imports and JSON make many objects and few cycles.
    atexit.register(gc.freeze)  # Nor need Python search them all as it ends.
    sys.exit(run_to_end(lambda: app(arguments, prog_name="ghirbal", standalone_mode=False)))
