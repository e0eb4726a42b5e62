"""`ghirbal predict`: stream a table through a model."""

import gc
import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import polars as pl

from ghirbal.cli.options.reading import Reading
from ghirbal.cli.table_output import table_output
from ghirbal.cli.tally import Tally
from ghirbal.cli.terminal import progress, quoted, say, stderr, stdout
from ghirbal.errors import InputError
from ghirbal.files import Source, open_table, with_predictions, write_table
from ghirbal.files.predictions import moved_aside
from ghirbal.model.drift import is_far_from_training
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.model.storage import load

_BATCHES_AHEAD = 2


def run(
    file: str,
    reading: Reading,
    model_path: Path | None,
    output: Path | None,
    always: bool,
    top: int,
    own_mix: bool,
) -> None:
    output = table_output(output, file, model_path)
    if output is None and not sys.stdout.isatty():
        _refuse_appending_to(file)
    model = _load_for_good(model_path)
    model_is_backed = model.has_held_out_labels
    if own_mix:
        model = _under_own_mix(model, file, reading, always)
    source, predict = open_table(file, **reading.given()), partial(model.predict, always=always, top=top)
    log = logging.getLogger("ghirbal")
    for note in model.summary.get("notes") or []:
        log.warning(note)
    if own_mix and not model_is_backed:
        log.warning("Under --own-mix no row is sure, as no held-out labels back this model.")
    for old, new in moved_aside(source.columns).items():
        log.info(f'{source.name} has its own column "{old}", which is kept as "{new}".')

    tally = Tally(model)
    only_summary = output is None and sys.stdout.isatty()
    with progress(f"Sorting {source.name}", "rows") as update, closing(_scored(source, predict)) as scored:

        def frames() -> Iterator[pl.DataFrame]:
            for frame, prediction in scored:
                tally.add(frame[source.text_column], prediction)
                update(tally.rows)
                yield with_predictions(frame, prediction)

        if only_summary:
            deque(frames(), maxlen=0)
        else:
            write_table(frames(), output)
    if only_summary:
        tally.show(stdout)
        say("To keep every row's topic, add -o sorted.xlsx (or .csv, .tsv, .jsonl, .parquet).", "dim")
    elif output is not None:
        if sys.stderr.isatty():
            tally.show(stderr)
        say(f"Wrote {tally.rows:,} {'row' if tally.rows == 1 else 'rows'} to {output}{_unknowns(tally)}.")
    if is_far_from_training(model, tally.rows - tally.unreadable, tally.no_topic, tally.sure):
        advice = "To check it, label some of its rows and run evaluate with this --model."
        if model.method == "auto" and model.priors[-1] > 0:
            advice = f"To make it hold, train with --unlabelled {quoted(file)}"
        far = (
            f"{source.name} is far from the training texts, so the promise about sure rows does not cover it."
        )
        say(f"{far} {advice}", "yellow")


def _unknowns(tally: Tally) -> str:
    counts = {"of no topic": tally.no_topic, "with no known word": tally.unreadable}
    told = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    return f" ({told})" if told else ""


def _under_own_mix(model: Model, file: str, reading: Reading, always: bool) -> Model:
    from ghirbal.analysis.shares import under_own_mix

    if file == "-" or Path(file).is_fifo():
        raise InputError(
            "--own-mix reads the file twice, and a pipe can be read only once. Give a file by name."
        )
    # What is said about the file is said once, when it is sorted.
    logging.disable(logging.WARNING)
    try:
        source = open_table(file, **reading.given())
        with progress(f"Estimating the mix of {source.name}"):
            return under_own_mix(model, (frame[source.text_column] for frame in source.batches()), always)
    finally:
        logging.disable(logging.NOTSET)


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


def _scored(
    source: Source, predict: Callable[[pl.Series], Prediction]
) -> Generator[tuple[pl.DataFrame, Prediction]]:
    """Score in the background while this thread reads the next batch and writes the last."""
    waiting: deque[tuple[pl.DataFrame, Future[Prediction]]] = deque()
    scorer = ThreadPoolExecutor(1)
    try:
        for frame in source.batches():
            waiting.append((frame, scorer.submit(predict, frame[source.text_column])))
            if len(waiting) > _BATCHES_AHEAD:
                frame, answers = waiting.popleft()
                yield frame, answers.result()
        for frame, answers in waiting:
            yield frame, answers.result()
    finally:
        scorer.shutdown(cancel_futures=True)
