from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Always, AsJson, Files, ModelPath, Report, TableOutput
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.report import Language

By = Annotated[
    str | None,
    Option(
        "--by",
        metavar="PERIOD|COLUMN",
        help="hour, day, week, month, year, time (to have one chosen) or a column. Default: the whole file.",
    ),
]


def shares(
    files: Files,
    *,
    model: ModelPath = None,
    by: By = None,
    always: Always = False,
    as_json: AsJson = False,
    output: TableOutput = None,
    report: Report = None,
    language: Language = "en",
    reading: Reading,
) -> None:
    """Estimate each topic's share, and what rose or fell."""
    from ghirbal.cli.shares import Outputs, run

    run(files, reading, model, by, always, Outputs(as_json, output, report, language))
