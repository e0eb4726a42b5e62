"""`ghirbal stories`: read every post, and print the briefing."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from rich.padding import Padding
from rich.text import Text

from ghirbal.analysis.stories.briefing import check_size, stories
from ghirbal.analysis.stories.sections import details, sections
from ghirbal.analysis.stories.since import read_since
from ghirbal.analysis.stories.story import Stories
from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_outputs
from ghirbal.cli.table_output import table_output
from ghirbal.errors import InputError
from ghirbal.files import Source, open_table, read_text, write_table
from ghirbal.files.spool import Spool
from ghirbal.files.table import free_name
from ghirbal.messages import say
from ghirbal.model.storage import load

STORIES_SHOWN, HEADLINE_LENGTH, WORDS_SHOWN = 15, 200, 6


class StoriesOutputs(NamedTuple):
    table: Path | None
    as_json: bool
    report: Path | None
    language: str


def run(
    files: list[str],
    reading: Reading,
    since: str | None,
    model_path: Path | None,
    stop_words: Path | None,
    outputs: StoriesOutputs,
) -> None:
    table = table_output(outputs.table, files, model_path, stop_words)
    check_outputs([table, outputs.report], files, model_path, stop_words)
    rows_are_printed = outputs.table is not None and table is None
    if rows_are_printed and outputs.as_json:
        raise InputError(say("stories.both_printed"))
    if since is not None:
        read_since(since)
    model, ignored = load(model_path), read_text(stop_words).split() if stop_words else []

    source = open_table(files, **reading.given())
    rows = None if outputs.table is None else Spool()
    posts = _read(source, rows)
    with terminal.progress(f"Finding the stories of {source.name}"):
        found = stories(**posts, model=model, since=since, stop_words=ignored)
    if rows is not None:
        write_table(_with_stories(rows, found.column(), source), table)
    if outputs.report is not None:
        from ghirbal.analysis.shares import shares
        from ghirbal.report.briefing import write_briefing

        write_briefing(found, shares(posts["texts"], model), outputs.report, source.name, outputs.language)

    if outputs.as_json:
        terminal.print_json(found.records())
    elif not rows_are_printed:
        _show(found)
    for line in (found.summary, *found.notes):
        terminal.say(line, "dim")
    for path in filter(None, (table, outputs.report)):
        terminal.say(say("stories.wrote", output=str(path)))
    if found and not (outputs.table or outputs.as_json or outputs.report):
        terminal.say(say("stories.how_to_keep"), "dim")


def _read(source: Source, rows: Spool | None) -> dict[str, pl.Series]:
    """The arguments of `stories` that the table has columns for. Whole rows go to `rows`."""
    roles = {
        "texts": source.text_column,
        "dates": source.date_column,
        "sources": source.source_column,
        "titles": source.title_column,
    }
    parts: dict[str, list[pl.Series]] = {role: [] for role, column in roles.items() if column}
    count = 0
    with terminal.progress(f"Reading {source.name}", "rows") as update:
        for frame in source.batches():
            check_size(count := count + len(frame))
            update(count)
            for role, columns in parts.items():
                columns.append(frame[str(roles[role])])
            if rows is not None:
                rows.add(frame)
    return {role: pl.concat(columns, rechunk=True) for role, columns in parts.items()}


def _with_stories(rows: Spool, ids: pl.Series, source: Source) -> Iterator[pl.DataFrame]:
    moved = (
        {ids.name: free_name(f"input_{ids.name}", set(source.columns))} if ids.name in source.columns else {}
    )
    for old, new in moved.items():
        terminal.say(say("predict.moved_aside", file=source.name, old=old, new=new), "dim")
    done = 0
    for frame in rows:
        yield frame.rename(moved).with_columns(ids.slice(done, len(frame)))
        done += len(frame)


def _show(found: Stories) -> None:
    for section in sections(found):
        terminal.heading(section.heading, section.about)
        for story in section.stories[:STORIES_SHOWN]:
            headline = Text(terminal.printable(story.headline), "bold")
            headline.truncate(HEADLINE_LENGTH, overflow="ellipsis")
            told = [story.id, *details(story, found), *([] if story.topic is None else [str(story.topic)])]
            words = "، ".join([*story.hashtags, *story.words][:WORDS_SHOWN])
            lines = Text("\n".join(map(terminal.printable, (" · ".join(told), words))), "dim")
            terminal.stdout.print(Text("\n") + headline, Padding(lines, (0, 0, 0, 2), expand=False))
        if (hidden := len(section.stories) - STORIES_SHOWN) > 0:
            terminal.stdout.print("\n" + say("stories.more", count=hidden), style="dim")
