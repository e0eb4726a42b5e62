"""`ghirbal shares`: stream a table through a model, and estimate each topic's share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from ghirbal.analysis.shares.counter import ShareCounter
from ghirbal.analysis.shares.labelled_sample import LabelledSample
from ghirbal.analysis.shares.pipeline import start_counting
from ghirbal.analysis.shares.result import Shares, check_margin
from ghirbal.analysis.shares.sample_forms import read_sample
from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_outputs
from ghirbal.cli.share_tables import show_changes, show_groups, show_jumps, show_overall
from ghirbal.cli.splitting import Breakdown, find_column, split_by
from ghirbal.cli.terminal import print_json, progress
from ghirbal.corpus.periods import ANY_PERIOD
from ghirbal.errors import InputError
from ghirbal.files import Note, Source, open_table, write_table
from ghirbal.files.writing import writer_for
from ghirbal.messages import say
from ghirbal.model.storage import load

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery

# That of an opinion poll.
USUAL_MARGIN = 3


class Question(NamedTuple):
    model: Path | None
    by: list[str]
    sample: str | None
    margin: float | None
    weight: str | None
    always: bool


class SharesOutputs(NamedTuple):
    as_json: bool
    table: Path | None
    report: Path | None
    language: str


def run(files: list[str], reading: Reading, question: Question, outputs: SharesOutputs) -> None:
    to_stdout = str(outputs.table) == "-"
    _check(files, question, outputs, to_stdout)
    model, options = None if question.model is None else load(question.model), reading.given()
    # With a sample, --label is about that.
    source = open_table(files, **(options | {"label": ""} if question.sample else options))
    split, weight = split_by(source, question.by), _weight_column(source, question.weight)
    sample = None if question.sample is None else _read_sample(question.sample, reading)
    if outputs.report and not question.by:
        split = trend_split(source)
    with progress("Learning from the sample" if sample else "Opening the model"):
        counter = start_counting(model, split.period, question.always, sample)
    result = count_shares(counter, source, source.batches(), split, weight)

    if outputs.table is not None:
        write_table(result.to_polars(whole=not question.by), None if to_stdout else outputs.table)
    if outputs.as_json:
        print_json(result.records(whole=not question.by))
    elif not to_stdout:
        show_overall(result)
        if question.by:
            show_split(result)
    say_notes(result)
    _advise(result, question)
    if outputs.table is not None and not to_stdout:
        terminal.say(say("shares.wrote_table", output=str(outputs.table)))
    if outputs.report is not None:
        write_report(result, outputs.report, source.name, outputs.language)


def trend_split(source: Source) -> Breakdown:
    """For a report that was given no `--by`: it shows the trend even if the table is of the whole file."""
    return Breakdown(ANY_PERIOD if source.date_column else None)


def count_shares(
    counter: ShareCounter,
    source: Source,
    frames: Iterable[pl.DataFrame],
    split: Breakdown,
    weight: str | None = None,
) -> Shares:
    """`frames` are the source's rows, and `counter` was made for the period of `split`."""
    columns = split.period and source.date_column, split.column, weight
    with progress(f"Reading {source.name}", "posts") as update:
        for frame in frames:
            dates, values, weights = (None if name is None else frame[name] for name in columns)
            counter.add(frame[source.text_column], dates, values, weights)
            update(counter.rows)
    if counter.rows == 0:
        raise InputError(say("shares.empty_file", file=source.name))
    with progress("Estimating shares"):
        return Shares(counter.finish())


def show_split(result: Shares) -> None:
    show_groups(result)
    show_changes(result)
    show_jumps(result)


def say_notes(result: Shares) -> None:
    for note in result.notes:
        if isinstance(note, Note):
            note.log()
        else:
            terminal.say(note, "yellow")


def write_report(
    result: Shares, path: Path, title: str, language: str, discovery: "Discovery | None" = None
) -> None:
    from ghirbal.report.trends import write_trends

    with progress("Writing the report"):
        write_trends(result, path, title, language, discovery)
    terminal.say(say("shares.wrote_report", output=str(path)))


def _check(files: list[str], question: Question, outputs: SharesOutputs, to_stdout: bool) -> None:
    if to_stdout and outputs.as_json:
        raise InputError(say("shares.one_output"))
    if question.sample == "-" and "-" in files:
        raise InputError(say("shares.one_input"))
    if question.margin is not None:
        check_margin(question.margin)
        if question.sample is None:
            raise InputError(say("shares.margin_needs_sample"))
    table = None if to_stdout else outputs.table
    check_outputs([table, outputs.report], files, question.model, question.sample)
    if table is not None:
        writer_for(table)  # Refuses an unknown format before any work.


def _weight_column(source: Source, name: str | None) -> str | None:
    column = None if name is None else find_column(source, name)
    if name is not None and column is None:
        found = {"file": source.name, "columns": list(source.columns)}
        raise InputError(say("shares.no_column", column=name, option="--weight", **found))
    return column


def _read_sample(path: str, reading: Reading) -> LabelledSample:
    options: dict[str, Any] = {"label": reading.label, "label_separator": reading.label_separator, "date": ""}
    try:
        return read_sample(open_table(path, reading.text, need_label=True, **options))
    except InputError:
        if reading.text is None or path == "-":
            raise
    # --text may name a column that only FILE has.
    return read_sample(open_table(path, need_label=True, **options))


def _advise(result: Shares, question: Question) -> None:
    if question.sample is None:
        if any(note.kind in ("no_labels", "overlap", "group_bias") for note in result.notes):
            terminal.say(say("shares.try_sample"), "dim")
        return
    margin = question.margin or USUAL_MARGIN
    for where in ("whole_file", "usual_group")[: 1 + bool(question.by)]:
        count = result.labels_needed(margin, by_group=where == "usual_group")
        kind = "margin_needs" if count else "margin_met"
        terminal.say(say(f"shares.{kind}", where=say(f"shares.{where}"), margin=margin, count=count))
