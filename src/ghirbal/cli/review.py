"""`ghirbal review`: write a table's posts in the order in which to label them."""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from ghirbal.cli.options.reading import Reading
from ghirbal.cli.table_output import table_output
from ghirbal.cli.terminal import printable, progress, say, stdout, table
from ghirbal.files import open_table, with_predictions, write_table
from ghirbal.files.table import BATCH_ROWS, free_name
from ghirbal.model.storage import load
from ghirbal.review.order import review_order

ROWS_SHOWN, EXAMPLE_LENGTH = 10, 200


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
        say(f'Left out {sum(labelled):,} rows that have a label. To order them too, add --label "".', "dim")

    rows = frame[order.rows[:top]]
    rows = with_predictions(rows, model.predict(rows[source.text_column], always=always))
    rows = rows.with_columns(pl.Series(free_name("random", set(rows.columns)), order.random[:top]))
    if labels is None:
        rows = rows.with_columns(pl.lit(None, pl.String).alias(free_name("label", set(rows.columns))))
    if output is None and sys.stdout.isatty():
        _show(rows.head(ROWS_SHOWN), order.rows, source.text_column)
        say("To label them, add --top 200 -o to-label.xlsx (or .csv, .tsv, .jsonl, .parquet).", "dim")
        return
    write_table(rows.iter_slices(BATCH_ROWS) if len(rows) else rows, output)
    if output is not None:
        say(
            f"Wrote {len(rows):,} of {len(frame):,} rows to {output}, {order.random[:top].sum():,} at random."
        )


def _show(rows: pl.DataFrame, places: np.ndarray, text_column: str) -> None:
    shown = table("Row", "Answer", text_columns=2)
    shown.add_column("Text", no_wrap=True, max_width=max(stdout.width - 30, 16))
    for place, answer, text in zip(places, rows["predicted"].to_list(), rows[text_column], strict=False):
        topics = answer if isinstance(answer, list) else [] if answer is None else [answer]
        named = ", ".join(map(str, topics)) or "(no topic)"
        shown.add_row(f"{place + 1:,}", printable(named), printable(text[:EXAMPLE_LENGTH]))
    stdout.print(shown)
