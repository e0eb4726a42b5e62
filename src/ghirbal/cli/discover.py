"""`ghirbal discover`: find a file's topics, show them, and save them as a model."""

from pathlib import Path
from typing import Any, NamedTuple

from rich.padding import Padding
from rich.text import Text

from ghirbal.analysis.discover.discovered import NO_TOPIC_SHOWN
from ghirbal.analysis.discover.discovery import (
    Discovery,
    check_topic_count,
    discover_in,
    place_of,
    topic_places,
)
from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_outputs
from ghirbal.cli.rereading import Frames, rereadable
from ghirbal.cli.splitting import Breakdown, split_by
from ghirbal.cli.terminal import bar, print_json, printable, progress, quoted, stdout
from ghirbal.files import Source, open_table, read_text
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.storage import load

EXAMPLES_SHOWN, EXAMPLE_LENGTH = 2, 200
BUILT_IN = "built-in"


class DiscoverRequest(NamedTuple):
    topics: int | None
    inside: str | None
    model: str | None
    stop_words: Path | None
    by: list[str]


class DiscoverOutputs(NamedTuple):
    model: Path | None
    as_json: bool
    report: Path | None
    language: str


def run(files: list[str], reading: Reading, request: DiscoverRequest, outputs: DiscoverOutputs) -> None:
    check_topic_count(request.topics)
    model_path = None if request.model in (None, BUILT_IN) else Path(str(request.model))
    check_outputs([outputs.model, outputs.report], files, model_path, request.stop_words)
    old = None if request.model is None else load(model_path)
    stop_words = read_text(request.stop_words).split() if request.stop_words else []
    source = open_table(files, **reading.given())
    split, text = split_by(source, request.by), source.text_column
    dates = source.date_column if split.period or outputs.report else None
    columns = [name for name in source.columns if name in (text, dates, split.column)]

    with rereadable((frame.select(columns) for frame in source.batches()), source.name) as frames:
        with progress("Finding topics"):
            if request.inside is not None:
                frames, old = _rows_inside(frames, text, request.inside, old, stop_words), None
            found = discover_in(lambda: (frame[text] for frame in frames()), request.topics, old, stop_words)
        if outputs.model is not None:
            found.model.save(outputs.model)
        if not outputs.as_json:
            _show(found, marks_new=old is not None)
        for note in found.notes:
            terminal.say(note, "yellow")
        groups = _tell_shares(found, source, frames, split, outputs) if request.by or outputs.report else {}

    if outputs.as_json:
        print_json(found.to_dict() | groups)
    if outputs.model is not None:
        terminal.say(say("discover.saved", path=outputs.model, quoted=quoted(outputs.model)), "green")
    elif not outputs.as_json:
        terminal.say(say("discover.not_saved"), "dim")


def _rows_inside(frames: Frames, text: str, topic: str, model: Model | None, stop_words: list[str]) -> Frames:
    """The rows of a topic as `discover` shows it without --inside and --topics."""
    if model is None or topic not in topic_places(model):
        model = discover_in(lambda: (frame[text] for frame in frames()), None, model, stop_words).model
    place = place_of(topic, model)
    terminal.say(say("discover.inside", topic=str(model.topics[place])), "dim")
    return lambda: (frame.filter(model.predict(frame[text]).chosen[:, place]) for frame in frames())


def _tell_shares(
    found: Discovery, source: Source, frames: Frames, split: Breakdown, outputs: DiscoverOutputs
) -> dict[str, Any]:
    """Show what --by and --report ask for, and give what JSON has of it."""
    from ghirbal.analysis.shares.counter import ShareCounter
    from ghirbal.cli import shares

    counted_by = split if any(split) else shares.trend_split(source)
    result = shares.count_shares(ShareCounter(found.model, counted_by.period), source, frames(), counted_by)
    if any(split):
        if not outputs.as_json:
            shares.show_split(result)
        shares.say_notes(result)
    if outputs.report is not None:
        shares.write_report(result, outputs.report, source.name, outputs.language, found)
    return {"shares": result.records()} if any(split) else {}


def _show(discovery: Discovery, marks_new: bool) -> None:
    largest = max(discovery.no_topic_share, *(topic.share for topic in discovery.topics))

    def headline(number: object, share: float, posts: int, name: str, style: str) -> None:
        counts = f"{number:>3} {share:>6.1%} {posts:>{len(f'{discovery.posts:,}') + 1},} "
        stdout.print(
            Text.assemble(counts, bar(share / largest, 12, style), " ", (printable(name), f"bold {style}"))
        )

    for number, topic in enumerate(discovery.topics, 1):
        name, style = (f"{topic.name} (new)", "green") if marks_new and topic.is_new else (topic.name, "cyan")
        headline(number, topic.share, topic.posts, str(name), style)
        for line in filter(None, ["، ".join(topic.words), " ".join(topic.hashtags)]):
            stdout.print(Padding(printable(line), (0, 0, 0, 5), expand=False))
        for example in topic.examples[:EXAMPLES_SHOWN]:
            line = f"     › {printable(example.strip()[:EXAMPLE_LENGTH])}"
            stdout.print(line, style="dim", no_wrap=True, overflow="ellipsis")
        stdout.print()
    headline("", discovery.no_topic_share, discovery.no_topic_posts, NO_TOPIC_SHOWN, "white")
