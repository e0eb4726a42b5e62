"""Where the results of `evaluate` and `compare` go."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import AsJson, Report
from ghirbal.cli.options.groups import OptionGroup


@dataclass(frozen=True)
class Results(OptionGroup):
    as_json: AsJson = False
    report: Report = None
    tables: Annotated[
        Path | None, Option("--tables", metavar="FOLDER", help="Also save each table as CSV and LaTeX.")
    ] = None
