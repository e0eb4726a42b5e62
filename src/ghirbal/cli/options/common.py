"""Arguments and options that stand alone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def _apart_from_output(files: list[str]) -> list[str]:
    from ghirbal.cli.outputs import check_standard_output

    check_standard_output(files)
    return files


# Strings, since Path would read "./-" as standard input.
Files = Annotated[
    list[str],
    Argument(
        metavar="FILE...",
        callback=_apart_from_output,
        help="CSV, Excel, JSON, Parquet, exports, zips or folders, read as one table; - is standard input.",
    ),
]
ModelPath = Annotated[
    Path | None,
    Option("--model", "-m", metavar="MODEL", help="A trained model. Default: the built-in topics."),
]
TableOutput = Annotated[
    Path | None,
    Option("--output", "-o", metavar="OUT", help="A .csv, .tsv, .jsonl, .parquet or .xlsx file."),
]
Always = Annotated[
    bool, Option("--always", help='Every text has one of the topics, so never answer "no topic".')
]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]
Report = Annotated[
    Path | None, Option("--report", metavar="OUT.html", help="Also write a report, as one HTML file.")
]
StopWords = Annotated[
    Path | None, Option("--stop-words", metavar="FILE", help="More words to ignore, one a line.")
]
