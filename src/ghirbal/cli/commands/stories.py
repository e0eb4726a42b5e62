from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import AsJson, Files, ModelPath, Report, StopWords, TableOutput
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.report import Language

Since = Annotated[
    str | None,
    Option("--since", metavar="DATE", help="Tell what is new since then, and what grew or faded."),
]


def stories(
    files: Files,
    *,
    output: TableOutput = None,
    as_json: AsJson = False,
    report: Report = None,
    language: Language = "en",
    since: Since = None,
    model: ModelPath = None,
    stop_words: StopWords = None,
    reading: Reading,
) -> None:
    """Tell what happened, when, how big, and who carried it."""
    from ghirbal.cli.stories import StoriesOutputs, run

    run(files, reading, since, model, stop_words, StoriesOutputs(output, as_json, report, language))
