"""`ghirbal review`: write a table's posts in the order in which to label them."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from ghirbal.analysis.shares.drawing import draw_at_random
from ghirbal.analysis.shares.sample_forms import RANDOM_COLUMN
from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.table_output import table_output
from ghirbal.cli.terminal import printable, progress, quoted, stdout, table
from ghirbal.files import open_table, with_predictions, write_table
from ghirbal.files.table import BATCH_ROWS, free_name
from ghirbal.messages import say
from ghirbal.model.storage import load
from ghirbal.review.order import review_order

ROWS_SHOWN, EXAMPLE_LENGTH = 10, 200
# Counted with no model, so many labels give a 95% margin of 5 points.
SAMPLE_SIZE = 400


def run(
    files: list[str],
    reading: Reading,
    model_path: Path | None,
    output: Path | None,
    top: int | None,
    always: bool,
) -> None:
    output = table_output(output, files, model_path)
    model, source = load(model_path), open_table(files, **reading.given())
    with progress(f"Ordering {source.name}"):
        frame = source.read()
        labels = source.labels(frame)
        labelled = None if labels is None else [row is not None for row in labels.rows]
        order = review_order(frame[source.text_column], model, always, labelled)
    if labelled and any(labelled):
        terminal.say(say("shares.left_out_labelled", count=sum(labelled)), "dim")

    rows = frame[order.rows[:top]]
    rows = with_predictions(rows, model.predict(rows[source.text_column], always=always))
    rows = rows.with_columns(pl.Series(free_name(RANDOM_COLUMN, set(rows.columns)), order.random[:top]))
    if labels is None:
        rows = rows.with_columns(pl.lit(None, pl.String).alias(free_name("label", set(rows.columns))))
    if output is None and sys.stdout.isatty():
        _show(rows.head(ROWS_SHOWN), order.rows, source.text_column)
        terminal.say(say("shares.to_label"), "dim")
        return
    write_table(rows.iter_slices(BATCH_ROWS) if len(rows) else rows, output)
    if output is not None:
        counts = {"count": len(rows), "rows": len(frame), "random": int(order.random[:top].sum())}
        terminal.say(say("shares.wrote_order", output=str(output), **counts))


def draw(files: list[str], reading: Reading, output: Path | None, size: int | None) -> None:
    """A sample for `shares`. It has no model's answers, which would sway whoever labels it."""
    output, source = table_output(output, files), open_table(files, **reading.given())
    with progress(f"Reading {source.name}"):
        rows = draw_at_random(source.batches(), source.text_column, size or SAMPLE_SIZE)
    write_table(rows if "label" in rows else rows.with_columns(label=pl.lit(None, pl.String)), output)
    if output is not None:
        terminal.say(say("shares.wrote_sample", count=len(rows), output=str(output), argument=quoted(output)))


def _show(rows: pl.DataFrame, places: np.ndarray, text_column: str) -> None:
    shown = table("Row", "Answer", text_columns=2)
    shown.add_column("Text", no_wrap=True, max_width=max(stdout.width - 30, 16))
    for place, answer, text in zip(places, rows["predicted"].to_list(), rows[text_column], strict=False):
        topics = answer if isinstance(answer, list) else [] if answer is None else [answer]
        named = ", ".join(map(str, topics)) or say("shares.no_topic")
        shown.add_row(f"{place + 1:,}", printable(named), printable(text[:EXAMPLE_LENGTH]))
    stdout.print(shown)
