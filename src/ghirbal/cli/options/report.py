"""Options of the report on topics and their trend."""

from typing import Annotated, Literal

from typer import Option

Language = Annotated[Literal["ar", "en"], Option("--language", help="The report's language.")]
