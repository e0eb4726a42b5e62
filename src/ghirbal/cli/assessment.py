"""What `evaluate` and `compare` share: read the files, score, save, and say what was found."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from rich.table import Table

from ghirbal.cli.inputs import Inputs, given
from ghirbal.cli.options.results import Results
from ghirbal.cli.terminal import printable, progress, say, table
from ghirbal.evaluation.comparison import Comparison
from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.tables import ResultTable
from ghirbal.report.exports import SUFFIXES, TABLE_NAMES, make_folder, write_tables
from ghirbal.report.pages import write_report

Result = TypeVar("Result", Evaluation, Comparison)


def check_outputs(inputs: Inputs, results: Results, *other_inputs: Path | None) -> None:
    inputs.check_output(results.report, *other_inputs)
    if results.tables:
        folder = make_folder(results.tables)
        for name in TABLE_NAMES:
            for suffix in SUFFIXES:
                inputs.check_output(folder / f"{name}{suffix}", *other_inputs)


def assess(
    inputs: Inputs, results: Results, score: Callable[..., Result], show: Callable[[Result], None]
) -> None:
    labelled = inputs.read_labelled()
    extras = given(stop_words=inputs.read_stop_words(), unlabelled=inputs.read_unlabelled())
    with progress("Scoring", "folds") as update:
        result = score(
            labelled.texts,
            labelled.labels,
            rows=labelled.rows,
            detailed=bool(results.report),
            progress=update,
            **extras,
        )
    saved = []
    if results.report:
        write_report(result, results.report, inputs.name)
        saved.append(f"Wrote the report {results.report}")
    if results.tables:
        names = write_tables(result, results.tables)
        saved.append(f"Wrote CSV and LaTeX to {results.tables}: {', '.join(names)}")
    show(result)
    for sentence in result.advice:
        say(sentence, "yellow")
    for sentence in saved:
        say(sentence, "green")


def on_terminal(source: ResultTable, styles: list[str] | None = None) -> Table:
    """`styles` has one for each row."""
    shown = table(*source.headings, text_columns=source.text_columns)
    for cells, style in zip(source.rows, styles or [""] * len(source.rows), strict=True):
        shown.add_row(*map(printable, cells), style=style)
    return shown
