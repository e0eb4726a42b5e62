"""Results' tables as CSV and LaTeX files."""

import os
import re
from pathlib import Path

from ghirbal.atomic import atomic_write
from ghirbal.errors import OutputError
from ghirbal.evaluation.comparison import Comparison
from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.tables import ResultTable
from ghirbal.files import write_table
from ghirbal.messages import say

TABLE_NAMES = ("methods", "differences", "enrichment", "selection", "topics", "folds")
SUFFIXES = (".csv", ".tex")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    # After a line break, a bracket or a star would be read as its argument.
    | {"<": "$<$", ">": "$>$", "±": r"$\pm$", "[": "{[}", "*": "{*}"}
)


def write_tables(result: Evaluation | Comparison, folder: str | os.PathLike[str]) -> list[str]:
    """Save each of `result.tables()` as NAME.csv and NAME.tex, and give the names."""
    target, tables = make_folder(folder), result.tables()
    for name, table in tables.items():
        write_table(table.to_polars(), target / f"{name}.csv")
        with atomic_write(target / f"{name}.tex") as file:
            file.write(f"% {result.provenance}\n{as_latex(table, result.protocol)}".encode(errors="replace"))
    return list(tables)


def make_folder(folder: str | os.PathLike[str]) -> Path:
    target = Path(folder).expanduser()
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(
            say("writing.cannot_make_folder", folder=str(folder), reason=error.strerror)
        ) from error
    return target


def as_latex(table: ResultTable, protocol: str) -> str:
    """A `table` environment, for the booktabs package."""
    columns = "l" * table.text_columns + "r" * (len(table.headings) - table.text_columns)
    heading, *rows = (" & ".join(map(_escaped, cells)) + r" \\" for cells in (table.headings, *table.rows))
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_escaped(f'{table.title}, from {protocol}. {table.note}')}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    r"""
    >>> print(_escaped("R&D_1: -2.5 ± 1%"))
    R\&D\_1: $-$2.5 $\pm$ 1\%
    """
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", " ".join(text.split()).translate(_LATEX))
