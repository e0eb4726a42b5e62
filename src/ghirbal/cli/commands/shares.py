from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Always, AsJson, Files, ModelPath, Report, TableOutput
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.report import By, Language

Sample = Annotated[
    str | None,
    Option(
        "--sample", metavar="LABELLED", help="Labelled posts, drawn at random from FILE. Needs no --model."
    ),
]
Margin = Annotated[
    float | None,
    Option(
        "--margin", metavar="POINTS", help="With --sample: say how many labels this margin takes. Default: 3."
    ),
]
Weight = Annotated[
    str | None, Option("--weight", metavar="COLUMN", help="Count each post by its likes or reach.")
]


def shares(
    files: Files,
    *,
    model: ModelPath = None,
    by: By = None,
    sample: Sample = None,
    margin: Margin = None,
    weight: Weight = None,
    always: Always = False,
    as_json: AsJson = False,
    output: TableOutput = None,
    report: Report = None,
    language: Language = "en",
    reading: Reading,
) -> None:
    """Estimate each topic's share, and what rose or fell."""
    from ghirbal.cli.shares import Question, SharesOutputs, run

    question = Question(model, by or [], sample, margin, weight, always)
    run(files, reading, question, SharesOutputs(as_json, output, report, language))
