from typing import Annotated

from typer import Argument, Option

from ghirbal.cli.options.common import Files, TableOutput
from ghirbal.cli.options.reading import Reading

Query = Annotated[
    str, Argument(metavar="QUERY", help="A few words or a sentence, in quotes. With --examples, a file.")
]
Examples = Annotated[bool, Option("--examples", help="QUERY names a file of example posts.")]
ByWords = Annotated[bool, Option("--words", help="Go by the words and their forms alone, not by meaning.")]
Top = Annotated[
    int | None, Option("--top", metavar="N", help="Give the N nearest rows. Default: those that match.")
]


def find(
    query: Query,
    files: Files,
    *,
    output: TableOutput = None,
    top: Top = None,
    examples: Examples = False,
    words: ByWords = False,
    reading: Reading,
) -> None:
    """Keep only the rows on one subject, best first."""
    from ghirbal.cli.find import run

    run(query, examples, words, files, reading, top, output)
