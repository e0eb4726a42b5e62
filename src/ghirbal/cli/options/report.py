"""Options of the report on topics and their trend."""

from typing import Annotated, Literal

from typer import Option

Language = Annotated[Literal["ar", "en"], Option("--language", help="The report's language.")]
By = Annotated[
    list[str] | None,
    Option(
        "--by",
        metavar="PERIOD|COLUMN",
        help="hour, day, week, month, year, time (to have one chosen) or a column. Give it twice for both.",
    ),
]
