"""`ghirbal find`: keep the rows of a table that are on one subject."""

import logging
import sys
from pathlib import Path

import polars as pl
from rich.console import Console

from ghirbal.analysis.find.found import Found
from ghirbal.analysis.find.query import read_query
from ghirbal.analysis.find.search import Search, check_top
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_output
from ghirbal.cli.rereading import rereadable
from ghirbal.cli.terminal import printable, progress, say, stderr, stdout, table
from ghirbal.errors import InputError
from ghirbal.files import open_table, write_table
from ghirbal.files.table import BATCH_ROWS, free_name
from ghirbal.files.writing import writer_for

BEST_SHOWN, LAST_SHOWN, EXAMPLE_LENGTH = 10, 3, 200


def run(
    query: str,
    examples: bool,
    words: bool,
    files: list[str],
    reading: Reading,
    top: int | None,
    output: Path | None,
) -> None:
    if output is not None and str(output) in ("-", "/dev/stdout"):
        output = None
    if output is not None:
        check_output(output, files, query if examples else None)
        writer_for(output)  # Refuses an unknown format before any work.
    asked = read_query(_read_examples(query, files) if examples else query, words)
    check_top(top)
    source = open_table(files, **reading.given())
    with rereadable(source.batches(), source.name) as frames, progress(f"Searching {source.name}"):
        found = Search(frames, source.text_column).find(asked, words=words, top=top)

    only_summary = output is None and sys.stdout.isatty()
    if not only_summary:
        rows = _with_confidence(found, source.name)
        write_table(rows.iter_slices(BATCH_ROWS) if len(rows) else rows, output)
    if len(found) and (only_summary or (output is not None and sys.stderr.isatty())):
        _show(found, stdout if only_summary else stderr)
    for note in found.notes:
        say(note, "yellow")
    if output is not None:
        say(f"Wrote {len(found):,} of {found.searched:,} rows to {output}.")
    elif only_summary and len(found):
        say("To keep them, add -o found.xlsx (or .csv, .tsv, .jsonl, .parquet).", "dim")
    if not len(found):
        say("To see the nearest rows anyway, add --top 10.", "dim")


def _read_examples(path: str, files: list[str]) -> list[str]:
    if path == "-" and "-" in files:
        raise InputError("Standard input can be read only once. Give one of the two files by name.")
    source = open_table(path)
    return source.read()[source.text_column].to_list()


def _with_confidence(found: Found, name: str) -> pl.DataFrame:
    rows = found.table
    if "confidence" in rows.columns:
        kept = free_name("input_confidence", set(rows.columns))
        logging.getLogger("ghirbal").info(
            f'{name} has its own column "confidence", which is kept as "{kept}".'
        )
        rows = rows.rename({"confidence": kept})
    return rows.with_columns(confidence=found.confidence)


def _show(found: Found, console: Console) -> None:
    """The last rows tell whether the cut-off is where the user would put it."""
    shown = table("Row", "Confidence", text_columns=0)
    shown.add_column("Text", no_wrap=True, max_width=max(console.width - 26, 16))
    places = sorted({*range(len(found))[:BEST_SHOWN], *range(len(found))[-LAST_SHOWN:]})
    for before, place in zip([-1, *places], places, strict=False):
        if place > before + 1:
            shown.add_row("…", "", f"{place - before - 1:,} more", style="dim")
        text = found.table[found.text_column][place].strip()[:EXAMPLE_LENGTH]
        shown.add_row(f"{found.rows[place] + 1:,}", f"{found.confidence[place]:.2f}", printable(text))
    console.print(shown)
    console.print(f"{len(found):,} of {found.searched:,} rows ({len(found) / found.searched:.1%}).")
    if found.words:
        console.print(f"Telling words: {printable('، '.join(found.words))}")
