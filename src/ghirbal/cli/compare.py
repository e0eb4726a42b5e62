"""`ghirbal compare`: every method ranked, the differences tested, then the two papers' tables."""

from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from ghirbal.cli.assessment import assess, check_outputs, on_terminal
from ghirbal.cli.inputs import Inputs
from ghirbal.cli.options.results import Results
from ghirbal.cli.terminal import heading, print_json, say, stdout
from ghirbal.evaluation.compare import compare
from ghirbal.evaluation.comparison import Comparison
from ghirbal.evaluation.scores import Difference
from ghirbal.files import write_table
from ghirbal.files.writing import writer_for


def run(inputs: Inputs, results: Results, answers: Path | None, options: dict[str, Any]) -> None:
    check_outputs(inputs, results)
    if answers:
        writer_for(answers)
        inputs.check_output(answers)

    def save_and_show(comparison: Comparison) -> None:
        if answers:
            write_table(pl.DataFrame(comparison.answers), answers)
        if results.as_json:
            print_json(comparison.records())
        else:
            _show(comparison, inputs.name)

    assess(inputs, results, partial(compare, **options), save_and_show)
    if answers:
        say(f"Wrote each row's answers to {answers}", "green")


def _show(comparison: Comparison, name: str) -> None:
    heading(name, comparison.headline)
    styles = {
        "methods": ["bold", *[""] * (len(comparison.results) - 1)],
        "differences": [_style(gap) for one in comparison.results for gap in one.differences],
    }
    for key, table in comparison.tables().items():
        if key != "folds":
            heading(table.title)
            stdout.print(on_terminal(table, styles.get(key)))
            stdout.print(table.note, style="dim")
    stdout.print(f"\n{comparison.provenance}. --json and --tables have each fold's settings.", style="dim")


def _style(difference: Difference) -> str:
    return "" if not difference.is_significant else "green" if difference.macro_f1 > 0 else "red"
