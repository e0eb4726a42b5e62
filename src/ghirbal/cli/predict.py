"""`ghirbal predict`: stream a table through a model."""

import gc
import logging
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import polars as pl

from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.rereading import rereadable
from ghirbal.cli.table_output import table_output
from ghirbal.cli.tally import PredictionSummary
from ghirbal.cli.terminal import progress, quoted, stderr, stdout
from ghirbal.files import Source, open_table, with_predictions, write_table
from ghirbal.files.predictions import moved_aside
from ghirbal.messages import say
from ghirbal.model.drift import is_far_from_training
from ghirbal.model.model import Model
from ghirbal.model.prediction import Prediction
from ghirbal.model.storage import load

_BATCHES_AHEAD = 2


def run(
    files: list[str],
    reading: Reading,
    model_path: Path | None,
    output: Path | None,
    always: bool,
    top: int,
    own_mix: bool,
) -> None:
    output = table_output(output, files, model_path)
    # Once glibc has freed a block this large it reuses smaller ones, and does not map each batch's afresh.
    bytes(30 * 2**20)
    model = _load_for_good(model_path)
    source = open_table(files, **reading.given())
    log = logging.getLogger("ghirbal")
    for note in model.summary.get("notes") or []:
        log.warning(note)
    if own_mix and not model.has_held_out_labels:
        log.warning(say("predict.own_mix_unbacked"))
    for old, new in moved_aside(source.columns).items():
        log.info(say("predict.moved_aside", file=source.name, old=old, new=new))
    batches = source.batches()
    if own_mix:
        model, batches = _under_own_mix(model, source, always)
    scoring = _scored(batches, source.text_column, partial(model.predict, always=always, top=top))

    tally = PredictionSummary(model)
    only_summary = output is None and sys.stdout.isatty()
    with progress(say("predict.sorting", file=source.name), "rows") as update, closing(scoring) as scored:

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
        terminal.say(say("predict.how_to_keep"), "dim")
    elif output is not None:
        if sys.stderr.isatty():
            tally.show(stderr)
        terminal.say(_written(tally, output))
    if is_far_from_training(model, tally.rows - tally.unreadable, tally.no_topic, tally.sure):
        advice = say("predict.evaluate_it")
        if model.method == "auto" and model.priors[-1] > 0:
            advice = say("predict.train_with_it", file=quoted(files[0]))
        terminal.say(say("predict.far_from_training", file=source.name, advice=advice), "yellow")


def _written(tally: PredictionSummary, output: Path) -> str:
    rows = say("predict.one_row" if tally.rows == 1 else "predict.rows", count=tally.rows)
    counts = {"no_topic": tally.no_topic, "unreadable": tally.unreadable}
    unknowns = [say(f"predict.{kind}", count=count) for kind, count in counts.items() if count]
    kind = "wrote_with_unknowns" if unknowns else "wrote"
    return say(f"predict.{kind}", rows=rows, output=str(output), unknowns=unknowns)


def _under_own_mix(model: Model, source: Source, always: bool) -> tuple[Model, Iterator[pl.DataFrame]]:
    """The adjusted model, and the rows again."""
    from ghirbal.analysis.shares import under_own_mix

    with (
        rereadable(source.batches(), source.name) as frames,
        progress(say("predict.estimating", file=source.name)),
    ):
        return under_own_mix(model, (frame[source.text_column] for frame in frames()), always), frames()


def _load_for_good(path: Path | None) -> Model:
    """Numba starts up here and makes many objects that last, so spare them the search for garbage."""
    gc.disable()
    try:
        return load(path)
    finally:
        gc.freeze()
        gc.enable()


def _scored(
    frames: Iterator[pl.DataFrame], text_column: str, predict: Callable[[pl.Series], Prediction]
) -> Generator[tuple[pl.DataFrame, Prediction]]:
    """Score in the background while this thread reads the next batch and writes the last."""
    waiting: deque[tuple[pl.DataFrame, Future[Prediction]]] = deque()
    scorer = ThreadPoolExecutor(1)
    try:
        for frame in frames:
            waiting.append((frame, scorer.submit(predict, frame[text_column])))
            if len(waiting) > _BATCHES_AHEAD:
                frame, answers = waiting.popleft()
                yield frame, answers.result()
        for frame, answers in waiting:
            yield frame, answers.result()
    finally:
        scorer.shutdown(cancel_futures=True)
