"""The commands and their options. Each imports its work when it runs, so that --help is instant."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ghirbal.cli import parameters as shared
from ghirbal.cli.endings import run_to_end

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
    """Sort short Arabic texts into topics.

    Start with: ghirbal predict tweets.csv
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


@app.command()
def train(
    file: shared.File,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="Where to save the model.")],
    method: shared.Method = None,
    classifier: shared.Classifier = None,
    unlabelled: shared.Unlabelled = None,
    precision: shared.Precision = None,
    text: shared.TextColumn = None,
    label: shared.LabelColumn = None,
    encoding: shared.Encoding = None,
    stemmer: shared.Stemmer = None,
    stop_words: shared.StopWords = None,
    theta: shared.Theta = None,
    rank: shared.Rank = None,
    smoothing: shared.Smoothing = None,
    cost: shared.Cost = None,
) -> None:
    """Learn topics from labelled texts, or from keywords."""
    from ghirbal.cli.inputs import Inputs, given
    from ghirbal.cli.train import run

    options = given(method=method, classifier=classifier, precision=precision, stemmer=stemmer)
    options |= given(theta=theta, rank=rank, smoothing=smoothing, C=cost)
    run(Inputs(file, text, label, encoding, unlabelled, stop_words), output, options)


@app.command()
def predict(
    file: shared.File,
    model: shared.ModelPath = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="A .csv, .tsv, .jsonl, .parquet or .xlsx file."),
    ] = None,
    text: shared.TextColumn = None,
    label: shared.LabelColumn = None,
    encoding: shared.Encoding = None,
) -> None:
    """Give each row a topic, a confidence and a certainty."""
    from ghirbal.cli.predict import run

    run(file, model, output, text, label, encoding)


@app.command()
def evaluate(
    file: shared.File,
    model: Annotated[
        Path | None,
        Option("--model", "-m", metavar="MODEL", help="The model to score. Default: cross-validate."),
    ] = None,
    as_json: shared.AsJson = False,
    report: shared.Report = None,
    folds: shared.Folds = None,
    test_size: shared.TestSize = None,
    seed: shared.Seed = None,
    method: shared.Method = None,
    classifier: shared.Classifier = None,
    unlabelled: shared.Unlabelled = None,
    precision: shared.Precision = None,
    text: shared.TextColumn = None,
    label: shared.LabelColumn = None,
    encoding: shared.Encoding = None,
    stemmer: shared.Stemmer = None,
    stop_words: shared.StopWords = None,
    theta: shared.Theta = None,
    rank: shared.Rank = None,
    smoothing: shared.Smoothing = None,
    cost: shared.Cost = None,
) -> None:
    """Score a model or a method against labelled texts."""
    from ghirbal.cli.evaluate import run
    from ghirbal.cli.inputs import Inputs, given, given_split

    options = given_split(folds, test_size, seed)
    options |= given(method=method, classifier=classifier, precision=precision, stemmer=stemmer)
    options |= given(theta=theta, rank=rank, smoothing=smoothing, C=cost)
    run(Inputs(file, text, label, encoding, unlabelled, stop_words), model, as_json, report, options)


@app.command()
def compare(
    file: shared.File,
    folds: shared.Folds = None,
    test_size: shared.TestSize = None,
    seed: shared.Seed = None,
    as_json: shared.AsJson = False,
    report: shared.Report = None,
    methods: Annotated[
        list[str] | None,
        Option("--method", metavar="NAME", help="Only this method; repeat for more. Default: all."),
    ] = None,
    classifier: shared.Classifier = None,
    unlabelled: shared.Unlabelled = None,
    text: shared.TextColumn = None,
    label: shared.LabelColumn = None,
    encoding: shared.Encoding = None,
    stemmer: shared.Stemmer = None,
    stop_words: shared.StopWords = None,
    theta: shared.Theta = None,
    rank: shared.Rank = None,
    smoothing: shared.Smoothing = None,
    cost: shared.Cost = None,
) -> None:
    """Score every method on the same folds of your file."""
    from ghirbal.cli.compare import run
    from ghirbal.cli.inputs import Inputs, given, given_split

    options = given_split(folds, test_size, seed)
    options |= given(methods=methods or None, classifiers=classifier and [classifier], stemmer=stemmer)
    options |= given(theta=theta, rank=rank, smoothing=smoothing, C=cost)
    run(Inputs(file, text, label, encoding, unlabelled, stop_words), as_json, report, options)


@app.command()
def explain(
    text: Annotated[str, Argument(metavar="TEXT", help="The text, in quotes; - is standard input.")],
    model: shared.ModelPath = None,
    as_json: shared.AsJson = False,
) -> None:
    """Show which words decided a text's topic."""
    from ghirbal.cli.explain import run

    run(text, model, as_json)


@app.command()
def serve(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Posts to open at the start.")] = None,
    model: shared.ModelPath = None,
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
    text: shared.TextColumn = None,
    label: shared.LabelColumn = None,
    encoding: shared.Encoding = None,
) -> None:
    """Read and review posts by topic in a browser."""
    from ghirbal.web import server

    server.serve(file, model, text, label, encoding, host, port, token, database)


def main(arguments: list[str] | None = None) -> None:
    """Run the command line and exit."""
    sys.exit(run_to_end(lambda: app(arguments, prog_name="ghirbal", standalone_mode=False)))
