"""`ghirbal discover`: find a file's topics, show them, and save them as a model."""

from pathlib import Path
from typing import NamedTuple

from rich.padding import Padding
from rich.text import Text

from ghirbal.analysis.discover.discovered import NO_TOPIC_SHOWN
from ghirbal.analysis.discover.discovery import (
    Discovery,
    check_topic_count,
    discover_in,
    has_topic,
    topic_named,
)
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_outputs
from ghirbal.cli.rereading import Frames, rereadable
from ghirbal.cli.terminal import bar, print_json, printable, progress, quoted, say, stdout
from ghirbal.errors import InputError
from ghirbal.files import open_table
from ghirbal.model.model import Model
from ghirbal.model.storage import load

EXAMPLES_SHOWN, EXAMPLE_LENGTH = 2, 200


class Outputs(NamedTuple):
    model: Path | None
    as_json: bool
    report: Path | None
    language: str


def run(
    files: list[str],
    reading: Reading,
    wanted: int | None,
    inside: str | None,
    outer: Path | None,
    outputs: Outputs,
) -> None:
    check_topic_count(wanted)
    check_outputs([outputs.model, outputs.report], files, outer)
    if outer is not None and inside is None:
        raise InputError(
            "--model says where the topic of --inside is. Add --inside TOPIC, or use -o to save."
        )
    model = None if outer is None else load(outer)
    source = open_table(files, **reading.given())
    text, date = source.text_column, source.date_column if outputs.report else None
    columns = [text] if date is None else [text, date]

    with rereadable((frame.select(columns) for frame in source.batches()), source.name) as frames:
        with progress("Finding topics"):
            if inside is not None:
                frames = _rows_inside(frames, text, inside, model)
            discovery = discover_in(lambda: (frame[text] for frame in frames()), wanted)
        if outputs.model is not None:
            discovery.model.save(outputs.model)
        if outputs.as_json:
            print_json(discovery.to_dict())
        else:
            _show(discovery)
        for note in discovery.notes:
            say(note, "yellow")
        if outputs.report is not None:
            from ghirbal.cli.shares import write_discovery_report

            write_discovery_report(
                discovery, source.name, frames(), text, date, outputs.report, outputs.language
            )

    if outputs.model is not None:
        say(f"Saved {outputs.model}. Next: ghirbal shares FILE --model {quoted(outputs.model)}", "green")
    elif not outputs.as_json:
        say("To keep these topics, add -o topics.ghirbal. To look closer at one, add --inside NUMBER.", "dim")


def _rows_inside(frames: Frames, text: str, topic: str, model: Model | None) -> Frames:
    if model is None:
        whole = discover_in(lambda: (frame[text] for frame in frames()))
        model, name = whole.model, topic_named(topic, [one.name for one in whole.topics])
    else:
        name = topic_named(topic, model.topics)
    say(f"Looking inside {name}.", "dim")
    return lambda: (frame.filter(has_topic(model, frame[text], name)) for frame in frames())


def _show(discovery: Discovery) -> None:
    largest = max(discovery.topics[0].share, discovery.no_topic_share)

    def headline(number: object, share: float, posts: int, name: str, style: str) -> None:
        counts = f"{number:>3} {share:>6.1%} {posts:>{len(f'{discovery.posts:,}') + 1},} "
        stdout.print(
            Text.assemble(counts, bar(share / largest, 12, style), " ", (printable(name), f"bold {style}"))
        )

    for number, topic in enumerate(discovery.topics, 1):
        headline(number, topic.share, topic.posts, topic.name, "cyan")
        for line in filter(None, ["، ".join(topic.words), " ".join(topic.hashtags)]):
            stdout.print(Padding(printable(line), (0, 0, 0, 5), expand=False))
        for example in topic.examples[:EXAMPLES_SHOWN]:
            line = f"     › {printable(example.strip()[:EXAMPLE_LENGTH])}"
            stdout.print(line, style="dim", no_wrap=True, overflow="ellipsis")
        stdout.print()
    headline("", discovery.no_topic_share, discovery.no_topic_posts, NO_TOPIC_SHOWN, "white")
