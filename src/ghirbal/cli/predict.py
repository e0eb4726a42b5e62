"""`ghirbal predict`: stream a table through a model."""

import gc
import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import polars as pl
from rich.console import Console

from ghirbal.cli.options.reading import Reading
from ghirbal.cli.outputs import check_output
from ghirbal.cli.terminal import bar, printable, progress, say, stderr, stdout, table
from ghirbal.errors import InputError
from ghirbal.files import Source, open_table, with_predictions, write_table
from ghirbal.files.predictions import moved_aside
from ghirbal.files.writing import writer_for
from ghirbal.model.model import Model
from ghirbal.model.prediction import SURE, Prediction
from ghirbal.model.storage import load

_BATCHES_AHEAD = 2
_EXAMPLE_LENGTH = 60


def run(file: str, reading: Reading, model_path: Path | None, output: Path | None) -> None:
    if output is not None and str(output) in ("-", "/dev/stdout"):
        output = None
    if output is not None:
        check_output(output, file, model_path)
        writer_for(output)  # Refuses an unknown format before any work.
    elif not sys.stdout.isatty():
        _refuse_appending_to(file)
    model = _load_for_good(model_path)
    source = open_table(file, **reading.given())
    log = logging.getLogger("ghirbal")
    for note in model.summary.get("notes") or []:
        log.warning(note)
    for old, new in moved_aside(source.columns).items():
        log.info(f'{source.name} has its own column "{old}", which is kept as "{new}".')

    tally = _Tally(model)
    only_summary = output is None and sys.stdout.isatty()
    with progress(f"Sorting {source.name}", "rows") as update, closing(_scored(source, model)) as scored:
        frames = tally.watch(scored, source.text_column, update)
        if only_summary:
            deque(frames, maxlen=0)
        else:
            write_table(frames, output)
    if only_summary:
        tally.show(stdout)
        say("To keep every row's topic, add -o sorted.xlsx (or .csv, .tsv, .jsonl, .parquet).", "dim")
    elif output is not None:
        if sys.stderr.isatty():
            tally.show(stderr)
        say(f"Wrote {tally.rows:,} {'row' if tally.rows == 1 else 'rows'} to {output}.")


def _load_for_good(path: Path | None) -> Model:
    """Numba starts up here and makes many objects that last, so spare them the search for garbage."""
    gc.disable()
    try:
        return load(path)
    finally:
        gc.freeze()
        gc.enable()


def _refuse_appending_to(file: str) -> None:
    """With `>>` onto its own input, the command would read its own rows without end."""
    with suppress(OSError):
        if file != "-" and os.path.samestat(os.fstat(sys.stdout.fileno()), Path(file).stat()):
            raise InputError(f"Standard output is the input, {file}. Send it to another file.")


def _scored(source: Source, model: Model) -> Generator[tuple[pl.DataFrame, Prediction]]:
    """Score in the background while this thread reads the next batch and writes the last."""
    waiting: deque[tuple[pl.DataFrame, Future[Prediction]]] = deque()
    scorer = ThreadPoolExecutor(1)
    try:
        for frame in source.batches():
            waiting.append((frame, scorer.submit(model.predict, frame[source.text_column])))
            if len(waiting) > _BATCHES_AHEAD:
                frame, answers = waiting.popleft()
                yield frame, answers.result()
        for frame, answers in waiting:
            yield frame, answers.result()
    finally:
        scorer.shutdown(cancel_futures=True)


class _Tally:
    """Each topic's rows, sure rows and clearest example. The last place is for unknown texts."""

    def __init__(self, model: Model) -> None:
        self.rows = 0
        self._model = model
        self._counts = np.zeros((2, len(model.topics) + 1), np.int64)
        self._best = np.zeros(len(model.topics) + 1)
        self._examples = [""] * len(self._best)

    def watch(
        self,
        scored: Iterator[tuple[pl.DataFrame, Prediction]],
        text_column: str,
        update: Callable[[int], None],
    ) -> Iterator[pl.DataFrame]:
        for frame, prediction in scored:
            places = prediction.topic_ids % len(self._best)
            self._counts[0] += np.bincount(places, minlength=len(self._best))
            self._counts[1] += np.bincount(
                places[prediction.certainty_ids == SURE], minlength=len(self._best)
            )
            clearer = np.flatnonzero(prediction.confidence > self._best[places])
            clearer = clearer[np.argsort(-prediction.confidence[clearer], kind="stable")]
            for row in clearer[np.unique(places[clearer], return_index=True)[1]].tolist():
                self._best[places[row]] = prediction.confidence[row]
                self._examples[places[row]] = frame[text_column][row]
            self.rows += len(frame)
            update(self.rows)
            yield with_predictions(frame, prediction)

    def show(self, console: Console) -> None:
        summary = table("Topic", "Rows", "Share", "", "Sure")
        summary.add_column("Clearest example", no_wrap=True, max_width=max(console.width - 62, 16))
        names = [*map(printable, self._model.topics), "(unknown)"]
        counts, sure = self._counts
        for place in [*np.argsort(-counts[:-1], kind="stable").tolist(), -1]:
            if count := counts[place]:
                summary.add_row(
                    names[place],
                    f"{count:,}",
                    f"{count / self.rows:.0%}",
                    bar(count / counts.max(), width=12),
                    f"{sure[place] / count:.0%}" if place >= 0 else "",
                    printable(self._examples[place][:_EXAMPLE_LENGTH]),
                )
        console.print(summary)
        console.print(f"{self.rows:,} rows, {sure.sum():,} of them sure.")
