"""Time the default method from Python, beside fastText and a character n-gram SVM, in one run."""

from pathlib import Path
from typing import Any

import numpy as np
from shared_sets import read
from timing import (
    ARABIZI,
    Bench,
    duration,
    heading,
    in_new_process,
    peak_memory,
    posts,
    rate,
    row,
    run_tables,
    times,
)

import ghirbal

TEXTS = 200_000
SINGLE_TEXTS = 10_000
LETTERS = list("ابتثجحخدذرزسشصضطظعغفقكلمنهوي")


def answers(model: ghirbal.Model, texts: Any, threads: int | None = None) -> tuple:
    """What fastText gives too."""
    result = model.predict(texts, threads)
    return result.labels, result.confidence


def load_fasttext(path: Path) -> Any:
    import fasttext

    return fasttext.load_model(str(path))


def first_call(bench: Bench, path: Path, threads: int | None) -> float:
    """Seconds for a process's first list. No number of threads means fastText."""
    texts = posts(bench.data, TEXTS)
    if threads is None:
        peer = load_fasttext(path)
        return bench.seconds(lambda: peer.predict(texts))
    model = ghirbal.load(path)
    return bench.seconds(lambda: answers(model, texts, threads))


def predicting(bench: Bench) -> None:
    model, peer = ghirbal.load(bench.model()), load_fasttext(bench.fasttext())
    texts = posts(bench.data, SINGLE_TEXTS)
    answers(model, texts)  # First use compiles.

    heading("Predicting", "Ghirbal", "fastText", "Times fastText")
    runs = [(bench.fasttext(), None), (bench.model(), 2), (bench.model(), 1)]
    theirs, *ours = np.median(
        [[in_new_process(first_call, bench, *run) for run in runs] for _ in range(bench.repeats)], axis=0
    )
    for threads, taken in zip(("two threads", "one thread"), ours, strict=True):
        rates = (f"{rate(TEXTS, seconds)} texts/s" for seconds in (taken, theirs))
        row(f"A list, {threads}", *rates, times(theirs / taken))

    def one_by_one() -> None:
        for text in texts:
            answers(model, [text])

    def peer_one_by_one() -> None:
        for text in texts:
            peer.predict(text)

    taken, theirs = (bench.median_seconds(work) / len(texts) for work in (one_by_one, peer_one_by_one))
    row("One text a call", duration(taken), duration(theirs), times(theirs / taken))


def inputs(bench: Bench) -> None:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    def compare(name: str, given: Any, as_list: list[str], trained_on: str = "sanad") -> None:
        model, peer = ghirbal.load(bench.model(trained_on)), load_fasttext(bench.fasttext(trained_on))
        answers(model, given[:100])
        taken = bench.median_seconds(lambda: answers(model, given))
        # fastText's rate does not change with the number of texts.
        sample = as_list[: max(100, len(as_list) // 5)]
        theirs = bench.median_seconds(lambda: peer.predict(sample)) * len(as_list) / len(sample)
        row(name, rate(len(as_list), taken), times(theirs / taken))

    heading("Other inputs, two threads", "Texts/s", "Times fastText")
    texts = posts(bench.data, TEXTS)
    compare("A list, after the first call", texts, texts)
    compare("A NumPy column", np.array(texts, object), texts)
    for name, column in {"A pandas": pd.Series, "A Polars": pl.Series, "An Arrow": pa.array}.items():
        compare(f"{name} column", column(texts), texts)
    made_up = np.random.default_rng(0).choice(LETTERS, (800_000, 6)).view("U6").ravel().tolist()
    for name, given in {
        "100 texts": texts[:100],
        "Texts of 1,500 words": [" ".join(texts[at : at + 100]) for at in range(0, len(texts), 100)],
        "Arabizi and French": read(bench.data / "narabizi/train.csv")[0] + read(bench.data / ARABIZI)[0],
        "Every word made up": [" ".join(made_up[at : at + 16]) for at in range(0, len(made_up), 16)],
    }.items():
        compare(name, given, given)
    compare("77 topics", texts[:50_000], texts[:50_000], "arbanking77")


def first_training(bench: Bench, file: str, unlabelled: int = 0) -> tuple[str, str]:
    labelled, pool = read(bench.data / file), posts(bench.data, unlabelled) if unlabelled else None
    return duration(bench.seconds(lambda: ghirbal.train(*labelled, unlabelled=pool))), peak_memory()


def first_peer_training(bench: Bench, file: str) -> tuple[str, str]:
    from peers import char_svm_pipeline

    labelled = read(bench.data / file)
    return duration(bench.seconds(lambda: char_svm_pipeline().fit(*labelled))), peak_memory()


def first_comparison(bench: Bench) -> tuple[str, str]:
    headlines = [column[:1200] for column in read(bench.data / "ant/train.csv")]
    return duration(bench.seconds(lambda: ghirbal.compare(*headlines))), peak_memory()


def training(bench: Bench) -> None:
    small, large = "sanad/train-450.csv", "sanad/train.csv"
    ghirbal.train(*read(bench.data / small), unlabelled=posts(bench.data, 1000))  # First use compiles.
    heading("Training", "Time", "Peak memory")
    for name, call in {
        "450 texts": (first_training, small),
        "450 texts and 100,000 unlabelled": (first_training, small, 100_000),
        "450 texts and 1,000,000 unlabelled": (first_training, small, 1_000_000),
        "21,559 texts, 77 topics": (first_training, "arbanking77/train.csv"),
        "42,114 texts, 7 topics": (first_training, large),
        "The same by a char n-gram SVM, one fit with no tuning": (first_peer_training, large),
        "`compare`: every method, 10 folds, 1,200 texts": (first_comparison,),
    }.items():
        row(name, *in_new_process(call[0], bench, *call[1:]))


def train_many_topics(bench: Bench, path: Path) -> tuple[str, str]:
    """Each topic is 20 texts of one section that are neighbours in alphabetical order."""
    texts, sections = (column[:20_000] for column in read(bench.data / "sanad/train.csv"))
    texts = [text for _, text in sorted(zip(sections, texts, strict=True))]
    labels = [f"topic {place // 20}" for place in range(len(texts))]
    return duration(bench.seconds(lambda: ghirbal.train(texts, labels).save(path))), peak_memory()


def predict_many_topics(bench: Bench, path: Path) -> tuple[str, str]:
    texts = posts(bench.data, 100_000)
    return duration(bench.seconds(lambda: answers(ghirbal.load(path), texts))), peak_memory()


def many_topics(bench: Bench) -> None:
    path = bench.folder / "many-topics.ghirbal"
    heading("1,000 topics", "Time", "Peak memory", "Model file")
    figures = in_new_process(train_many_topics, bench, path)
    row("Train on 20,000 texts", *figures, f"{path.stat().st_size / 1e6:.0f} MB")
    row("Load, and predict 100,000 texts", *in_new_process(predict_many_topics, bench, path), "")


if __name__ == "__main__":
    run_tables(__doc__, predicting, inputs, training, many_topics)
