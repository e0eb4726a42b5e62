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
        Option("--label", metavar="COLUMN", help="The column of labels. Found by itself if left out."),
    ] = None
    encoding: Annotated[
        str | None, Option("--encoding", metavar="NAME", help="The file's encoding, such as windows-1256.")
    ] = None
