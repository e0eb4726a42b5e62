"""What `evaluate` and `compare` share: read the files, score, write the report, and say what was found."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ghirbal.cli.inputs import Inputs, given
from ghirbal.cli.terminal import progress, say
from ghirbal.evaluation.audit import findings
from ghirbal.evaluation.results import Comparison, Evaluation
from ghirbal.report.pages import write_report

Result = TypeVar("Result", Evaluation, Comparison)


def assess(
    inputs: Inputs, score: Callable[..., Result], show: Callable[[Result], None], report: Path | None
) -> None:
    labelled = inputs.read_labelled()
    extras = given(stop_words=inputs.read_stop_words(), unlabelled=inputs.read_unlabelled())
    with progress("Scoring", "folds") as update:
        result = score(
            labelled.texts,
            labelled.labels,
            rows=labelled.rows,
            detailed=bool(report),
            progress=update,
            **extras,
        )
    if report:
        write_report(result, report, inputs.name)
    show(result)
    for sentence in findings(result.audit):
        say(sentence, "yellow")
    if report:
        say(f"Wrote the report {report}", "green")
