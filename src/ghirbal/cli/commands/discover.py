from pathlib import Path
from typing import Annotated

from typer import Option

from ghirbal.cli.commands.shares import By
from ghirbal.cli.options.common import AsJson, Files, Report, StopWords
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.report import Language

Output = Annotated[Path | None, Option("--output", "-o", metavar="MODEL", help="Save the topics as a model.")]
Topics = Annotated[
    int | None,
    Option("--topics", metavar="N", help="How many topics to find. Default: as the posts suggest."),
]
Inside = Annotated[
    str | None, Option("--inside", metavar="TOPIC", help="Find finer topics in one, by its name or number.")
]
KnownTopics = Annotated[
    str | None,
    Option(
        "--model", "-m", metavar="MODEL", help="Keep the topics of a model, or of built-in, and add new ones."
    ),
]


def discover(
    files: Files,
    *,
    output: Output = None,
    topics: Topics = None,
    inside: Inside = None,
    model: KnownTopics = None,
    stop_words: StopWords = None,
    by: By = None,
    as_json: AsJson = False,
    report: Report = None,
    language: Language = "en",
    reading: Reading,
) -> None:
    """Find the topics of a file that has no labels."""
    from ghirbal.cli.discover import DiscoverOutputs, DiscoverRequest, run

    run(
        files,
        reading,
        DiscoverRequest(topics, inside, model, stop_words, by or []),
        DiscoverOutputs(output, as_json, report, language),
    )
