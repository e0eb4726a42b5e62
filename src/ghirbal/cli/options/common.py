"""Arguments and options that stand alone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

# A str, since Path would read "./-" as standard input.
File = Annotated[
    str, Argument(metavar="FILE", help="CSV, Excel, JSON, Parquet, an export and more; - is standard input.")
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
