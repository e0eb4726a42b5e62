"""How a file is read."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from ghirbal.cli.options.groups import OptionGroup


@dataclass(frozen=True)
class Reading(OptionGroup):
    """The arguments of `open_table` and `read_labelled`."""

    text: Annotated[
        str | None,
        Option("--text", metavar="COLUMN", help="The column of texts. Found by itself if left out."),
    ] = None
    label: Annotated[
        str | None,
        Option(
            "--label",
            metavar="COLUMN",
            help="The column of labels, or 0/1 columns joined by commas. Found by itself if left out.",
        ),
    ] = None
    date: Annotated[
        str | None,
        Option("--date", metavar="COLUMN", help="The column of dates. Found by itself if left out."),
    ] = None
    source: Annotated[
        str | None,
        Option(
            "--source",
            metavar="COLUMN",
            help="The column of outlets or authors. Found by itself if left out.",
        ),
    ] = None
    title: Annotated[
        str | None,
        Option(
            "--title", metavar="COLUMN", help="The column of articles' titles. Found by itself if left out."
        ),
    ] = None
    sheet: Annotated[
        str | None,
        Option("--sheet", metavar="NAME", help="The sheet of a workbook, or the file in a zip or folder."),
    ] = None
    separator: Annotated[
        str | None,
        Option("--separator", metavar="MARK", help='What separates the cells: a character, "tab" or "none".'),
    ] = None
    no_header: Annotated[bool, Option("--no-header", help="The first row is data, not names.")] = False
    label_separator: Annotated[
        str | None,
        Option("--label-separator", metavar="MARK", help='What joins several labels in a cell, or "none".'),
    ] = None
    encoding: Annotated[
        str | None, Option("--encoding", metavar="NAME", help="The file's encoding, such as windows-1256.")
    ] = None
