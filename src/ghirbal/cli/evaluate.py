"""`ghirbal evaluate`: one model's or method's scores, as tables or JSON."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text

from ghirbal.cli.assessment import assess, check_outputs
from ghirbal.cli.inputs import Inputs, warn_if_auto_ignores
from ghirbal.cli.options.results import Results
from ghirbal.cli.terminal import bar, facts, heading, print_json, printable, stdout, table
from ghirbal.evaluation.evaluate import evaluate
from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.wording import label_text, likelihood, percent
from ghirbal.model.storage import load

MOST_TOPICS_IN_MATRIX = 14
MOST_LISTED = 8
LONGEST_EXCERPT = 130


def run(inputs: Inputs, model_path: Path | None, results: Results, options: dict[str, Any]) -> None:
    check_outputs(inputs, results, model_path)
    model = None if model_path is None else load(model_path)
    if model is None:
        warn_if_auto_ignores(options)
    show = _print_json if results.as_json else partial(_show, name=inputs.name)
    assess(inputs, results, partial(evaluate, model=model, **options), show)


def _print_json(result: Evaluation) -> None:
    print_json(asdict(result))


def _show(result: Evaluation, name: str) -> None:
    heading(name, result.headline)
    stdout.print(facts(result.facts))
    heading("By topic")
    stdout.print(_by_topic(result))
    if len(result.topics) <= MOST_TOPICS_IN_MATRIX and not result.several:
        heading("Confusion", "labels down, answers across, ? for unknown")
        stdout.print(_matrix(result))
    elif (confusions := _confusions(result)).row_count:
        heading("Commonest confusions", "all are in --json")
        stdout.print(confusions)
    if result.mislabelled:
        heading("Most likely mislabelled", "rows count from 1, without the header")
        stdout.print(_suspects(result))
    stdout.print()


def _by_topic(result: Evaluation) -> Table:
    shown = table("Topic", "Rows", "Precision", "Recall", "F1", "")
    for topic, scores in result.per_class.items():
        figures = map(percent, (scores.precision, scores.recall, scores.f1))
        shown.add_row(printable(topic), f"{scores.support:,}", *figures, bar(scores.f1, 15))
    averages = map(percent, (result.precision, result.recall, result.macro_f1))
    shown.add_row("Average", f"{result.tested:,}", *averages, style="bold")
    return shown


def _matrix(result: Evaluation) -> Table:
    numbers = [*map(str, range(1, len(result.topics) + 1)), "?"]
    shown = table("", *numbers)
    shown.padding = (0, 0, 0, 1)
    for row, (topic, counts) in enumerate(zip(result.confusion_labels, result.confusion, strict=True)):
        cells = (
            Text(str(count), "bold green" if column == row else "") if count else Text("·", "dim")
            for column, count in enumerate(counts)
        )
        shown.add_row(f"{numbers[row]:>2} {printable(topic)}", *cells)
    return shown


def _confusions(result: Evaluation) -> Table:
    shown = table(*result.confusion_headings, "Rows", text_columns=2)
    for label, answer, count in result.commonest_confusions(MOST_LISTED):
        shown.add_row(printable(label), printable(answer), f"{count:,}")
    return shown


def _suspects(result: Evaluation) -> Table:
    # Each text has lines of its own, so that a terminal which reorders Arabic leaves the rest in place.
    shown = Table.grid(padding=(0, 2))
    shown.add_column(justify="right", style="bold", no_wrap=True)
    shown.add_column(overflow="fold")
    for suspect in result.mislabelled[:MOST_LISTED]:
        verdict = Text.assemble(
            ("labelled ", "dim"),
            (printable(label_text(suspect.label)), "yellow"),
            (f", but {likelihood(suspect.confidence)} likely ", "dim"),
            (printable(label_text(suspect.predicted)), "cyan"),
        )
        shown.add_row(f"row {suspect.row}", verdict)
        shown.add_row(
            "", printable(suspect.text[:LONGEST_EXCERPT]) + "…" * (len(suspect.text) > LONGEST_EXCERPT)
        )
    return shown
