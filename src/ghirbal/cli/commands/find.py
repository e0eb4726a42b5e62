from typing import Annotated

from typer import Argument, Option

from ghirbal.cli.options.common import Files, Report, TableOutput
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.report import By, Language

Query = Annotated[
    str,
    Argument(
        metavar="QUERY",
        help='Words, in quotes, with any of "a phrase", -word, OR and brackets. With --examples, a file.',
    ),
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
    words: ByWords = False,
    top: Top = None,
    examples: Examples = False,
    by: By = None,
    report: Report = None,
    language: Language = "en",
    reading: Reading,
) -> None:
    """Keep only the rows on one subject, best first, or count them."""
    from ghirbal.cli.find import FindRequest, run

    run(FindRequest(query, examples, words, top, by or []), files, reading, output, report, language)
