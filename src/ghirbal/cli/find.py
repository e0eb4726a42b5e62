"""`ghirbal find`: keep the rows of a table that are on one subject, or count them."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
from rich.console import Console

from ghirbal.analysis.find.found import Found
from ghirbal.analysis.find.query import read_query
from ghirbal.analysis.find.search import Search, check_top
from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_outputs
from ghirbal.cli.rereading import rereadable
from ghirbal.cli.splitting import Breakdown, split_by
from ghirbal.cli.table_output import table_output
from ghirbal.cli.terminal import bar, printable, progress, stderr, stdout, table
from ghirbal.corpus.periods import ANY_PERIOD
from ghirbal.errors import InputError
from ghirbal.files import Source, open_table, write_table
from ghirbal.files.table import BATCH_ROWS, free_name
from ghirbal.messages import say

if TYPE_CHECKING:
    from ghirbal.analysis.find.counts import MatchCounts

BEST_SHOWN, LAST_SHOWN, GROUPS_SHOWN, EXAMPLE_LENGTH = 10, 3, 60, 200


class FindRequest(NamedTuple):
    query: str
    examples: bool
    words: bool
    top: int | None
    by: list[str]


def run(
    request: FindRequest,
    files: list[str],
    reading: Reading,
    output: Path | None,
    report: Path | None,
    language: str,
) -> None:
    examples = request.query if request.examples else None
    output = table_output(output, files, examples)
    check_outputs([output, report], files, examples)
    check_top(request.top, counting=bool(request.by or report))
    query = read_query(request.query if examples is None else _read_examples(examples, files), request.words)
    source = open_table(files, **reading.given())
    # A report shows the trend though no table of it was asked for.
    split = split_by(source, request.by or [ANY_PERIOD] * bool(report and source.date_column))
    with (
        rereadable(source.batches(), source.name) as frames,
        progress(say("find.searching", file=source.name)),
    ):
        search = Search(frames, source.text_column, title_column=source.title_column)
        found = search.find(query, words=request.words, top=request.top)
        if any(split):
            found = replace(found, by_group=_count(found, frames(), source, split))

    _deliver(found, found.by_group if request.by else None, source.name, output)
    if report is not None:
        from ghirbal.report.matches import write_matches

        write_matches(found, report, f"{request.query} · {source.name}", language)
        terminal.say(say("shares.wrote_report", output=str(report)))


def _read_examples(path: str, files: list[str]) -> list[str]:
    if path == "-" and "-" in files:
        raise InputError(say("inputs.standard_input_twice"))
    source = open_table(path)
    return source.read()[source.text_column].to_list()


def _count(found: Found, frames: Iterable[pl.DataFrame], source: Source, split: Breakdown) -> "MatchCounts":
    from ghirbal.analysis.find.counts import GroupColumns, count_matches

    columns = split.period and source.date_column, split.column
    parts = (
        GroupColumns(len(frame), *(None if name is None else frame[name] for name in columns))
        for frame in frames
    )
    return count_matches(found.rows, parts, split.period)


def _deliver(found: Found, counts: "MatchCounts | None", name: str, output: Path | None) -> None:
    """The table is of the counts if there are any, and else of the rows."""
    only_summary = output is None and sys.stdout.isatty()
    if not only_summary:
        rows = counts.to_polars() if counts else _with_confidence(found, name)
        write_table(rows.iter_slices(BATCH_ROWS) if len(rows) else rows, output)
    if len(found) and (only_summary or (output is not None and sys.stderr.isatty())):
        _show(found, counts, stdout if only_summary else stderr)
    for note in [*found.notes, *(counts.grouping.notes if counts else [])]:
        terminal.say(note, "yellow")
    if output is not None:
        kind = "wrote_counts" if counts else "wrote_rows"
        terminal.say(say(f"find.{kind}", count=len(found), rows=found.searched, output=str(output)))
    elif only_summary and len(found):
        terminal.say(say("find.to_keep"), "dim")
    if found.by_meaning and not len(found):
        terminal.say(say("find.to_see_nearest"), "dim")


def _with_confidence(found: Found, name: str) -> pl.DataFrame:
    rows = found.table
    if "confidence" in rows.columns:
        kept = free_name("input_confidence", set(rows.columns))
        terminal.say(say("predict.moved_aside", file=name, old="confidence", new=kept), "dim")
        rows = rows.rename({"confidence": kept})
    return rows.with_columns(confidence=found.confidence)


def _show(found: Found, counts: "MatchCounts | None", console: Console) -> None:
    _show_rows(found, console)
    console.print(say("find.total", count=len(found), rows=found.searched, share=len(found) / found.searched))
    if found.words:
        console.print(printable(say("find.telling_words", words="، ".join(found.words))))
    if counts:
        _show_counts(counts, console)


def _show_rows(found: Found, console: Console) -> None:
    """The last rows tell whether the cut-off is where the user would put it."""
    shown = table("Row", "Confidence", text_columns=0)
    shown.add_column("Text", no_wrap=True, max_width=max(console.width - 26, 16))
    places = sorted({*range(len(found))[:BEST_SHOWN], *range(len(found))[-LAST_SHOWN:]})
    for before, place in zip([-1, *places], places, strict=False):
        if place > before + 1:
            shown.add_row("…", "", f"{place - before - 1:,} more", style="dim")
        text = (found.table[found.text_column][place] or "").strip()[:EXAMPLE_LENGTH]
        shown.add_row(f"{found.rows[place] + 1:,}", f"{found.confidence[place]:.2f}", printable(text))
    console.print(shown)


def _show_counts(counts: "MatchCounts", console: Console) -> None:
    groups, shares = counts.most_matched(GROUPS_SHOWN), counts.shares
    shown = table("Group", "Matches", "Posts", "Share", "")
    for group in groups:
        numbers = f"{counts.matches[group]:,}", f"{counts.posts[group]:,}", f"{shares[group]:.1%}"
        shown.add_row(printable(counts.label(group)), *numbers, bar(shares[group] / shares[groups].max()))
    console.print("", shown)
    if len(groups) < len(shares):
        console.print(say("find.part_shown", shown=len(groups), groups=len(shares)), style="dim")
