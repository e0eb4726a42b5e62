"""`ghirbal shares`: stream a table through a model, and estimate each topic's share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.groups import ANY_PERIOD, PERIODS, Groups, Periods
from ghirbal.analysis.shares.result import Shares
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_output
from ghirbal.cli.share_tables import show_changes, show_groups, show_overall
from ghirbal.cli.terminal import print_json, progress, say
from ghirbal.errors import InputError
from ghirbal.files import Source, open_table, write_table
from ghirbal.files.writing import writer_for
from ghirbal.model.storage import load

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery


class Outputs(NamedTuple):
    as_json: bool
    table: Path | None
    report: Path | None
    language: str


def run(
    files: list[str],
    reading: Reading,
    model_path: Path | None,
    by: str | None,
    always: bool,
    outputs: Outputs,
) -> None:
    to_stdout = str(outputs.table) == "-"
    _check(outputs, to_stdout, files, model_path)
    model, source = load(model_path), open_table(files, **reading.given())
    # A report shows the trend even if the table is of the whole file.
    grouping = _grouping(source, by or (ANY_PERIOD if outputs.report and source.date_column else None))
    counter = ShareCounter(model, grouping[0], always)
    result = _count(counter, source.name, source.batches(), source.text_column, grouping[1])

    if outputs.table is not None:
        write_table(result.to_polars(whole=by is None), None if to_stdout else outputs.table)
    if outputs.as_json:
        print_json(result.records(whole=by is None))
    elif not to_stdout:
        show_overall(result)
        if by is not None:
            show_groups(result)
            show_changes(result)
    for note in result.date_notes:
        note.log()
    for sentence in result.notes[len(result.date_notes) :]:
        say(sentence, "yellow")
    if outputs.table is not None and not to_stdout:
        say(f"Wrote the shares to {outputs.table}.")
    if outputs.report is not None:
        _write_report(result, outputs.report, source.name, outputs.language)


def write_discovery_report(
    discovery: "Discovery",
    name: str,
    frames: Iterable[pl.DataFrame],
    text_column: str,
    date_column: str | None,
    path: Path,
    language: str,
) -> None:
    counter = ShareCounter(discovery.model, Periods(ANY_PERIOD) if date_column else None)
    _write_report(_count(counter, name, frames, text_column, date_column), path, name, language, discovery)


def _check(outputs: Outputs, to_stdout: bool, *inputs: list[str] | Path | None) -> None:
    if str(outputs.report) == "-" or (to_stdout and outputs.as_json):
        raise InputError("Only one table can go to standard output, and no report. Give a file name.")
    if outputs.table is not None and outputs.report is not None and outputs.table == outputs.report:
        raise InputError(f"The table and the report would both be {outputs.table}. Give each its own name.")
    if outputs.table is not None and not to_stdout:
        check_output(outputs.table, *inputs)
        writer_for(outputs.table)  # Refuses an unknown format before any work.
    if outputs.report is not None:
        check_output(outputs.report, *inputs)


def _grouping(source: Source, by: str | None) -> tuple[Groups, str | None]:
    """How to group, and the column to do it by."""
    if by is None:
        return Groups(), None
    period = by.lower() if by.lower() in (*PERIODS, ANY_PERIOD) else None
    named = [column for column in source.columns if column.casefold() == by.casefold()]
    column = by if by in named else named[0] if named else None
    if column is None and by.isdecimal() and 1 <= int(by) <= len(source.columns):
        column = source.columns[int(by) - 1]
    if source.date_column is not None and (period or column == source.date_column):
        if column not in (None, source.date_column):
            say(f'Grouping by the dates in "{source.date_column}". For the column "{column}", add --date "".')
        return Periods(period or ANY_PERIOD), source.date_column
    if column is not None:
        return Groups(), column
    found = ", ".join(source.columns)
    if period:
        raise InputError(
            f"{source.name} has no column of dates, so it cannot be split by {period}. Found: {found}. "
            "Name the dates with --date, or give a column to --by."
        )
    raise InputError(
        f'{source.name} has no column "{by}". Found: {found}. Give --by one of them, or {", ".join(PERIODS)}.'
    )


def _count(
    counter: ShareCounter, name: str, frames: Iterable[pl.DataFrame], text_column: str, by: str | None
) -> Shares:
    with progress(f"Reading {name}", "posts") as update:
        for frame in frames:
            counter.add(frame[text_column], None if by is None else frame[by])
            update(counter.rows)
    if counter.rows == 0:
        raise InputError(f"{name} has no posts, so there are no shares to estimate.")
    with progress("Estimating shares", "groups") as update:
        return Shares(counter, update)


def _write_report(
    result: Shares, path: Path, title: str, language: str, discovery: "Discovery | None" = None
) -> None:
    from ghirbal.report.trends import write_trends

    with progress("Writing the report"):
        write_trends(result, path, title, language, discovery)
    say(f"Wrote the report to {path}.")
