"""Time the default method from Python, beside fastText and a character n-gram SVM, in one run."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from shared_sets import read
from timing import Bench, duration, heading, in_new_process, peak_memory, posts, rate, row, run_tables, times

import ghirbal

LISTS = {
    "25,000 posts": 25_000,
    "1,000 posts": 1_000,
    "Darija and French": ("sib200-ary/train.csv", "sib200-ary/test.csv", "sib200-fra/test.csv"),
    "Arabizi and French": ("narabizi/train.csv", "narabizi/test.csv"),
}
LATER_CALLS = 9


def answers(model: ghirbal.Model, texts: Any, threads: int | None = None) -> tuple:
    """What fastText gives too."""
    result = model.predict(texts, threads)
    return result.labels, result.confidence


def load_both(bench: Bench) -> tuple[ghirbal.Model, Any]:
    import fasttext

    return ghirbal.load(bench.model()), fasttext.load_model(str(bench.fasttext()))


def texts_of(bench: Bench, source: int | tuple[str, ...]) -> list[str]:
    if isinstance(source, int):
        return posts(bench.data, source)
    return [text.replace("\n", " ") for file in source for text in read(bench.data / file)[0]]


def calls(bench: Bench, source: int | tuple[str, ...]) -> list[float]:
    """Seconds for fastText; for this process's first list; and for it again, on two threads and on one."""
    (model, peer), texts = load_both(bench), texts_of(bench, source)
    answers(model, ["مرحبا"])
    works = [partial(peer.predict, texts), *(partial(answers, model, texts, threads) for threads in (2, 1))]
    first = bench.seconds(works[1])
    # Each one's calls are in a row, so that none starts from another's processor cache.
    theirs, *later = map(replace(bench, repeats=LATER_CALLS).median_seconds, works)
    return [theirs, first, *later]


def lists(bench: Bench) -> None:
    bench.fasttext()
    answers(ghirbal.load(bench.model()), texts_of(bench, LISTS["Arabizi and French"]))  # First use compiles.
    heading("Texts/s", "fastText", "First call", "Again", "Again, one thread")
    for name, source in LISTS.items():
        count = len(texts_of(bench, source))
        theirs, *ours = np.median([in_new_process(calls, bench, source) for _ in range(bench.repeats)], 0)
        row(name, rate(count, theirs), *(f"{rate(count, one)} ({times(theirs / one)})" for one in ours))


def single_texts(bench: Bench) -> None:
    (model, peer), texts = load_both(bench), posts(bench.data, 10_000)
    answers(model, texts[:1])
    ours, theirs = (
        bench.seconds(lambda predict=predict: list(map(predict, texts))) / len(texts)
        for predict in (lambda text: answers(model, [text]), peer.predict)
    )
    heading("Latency", "Ghirbal", "fastText")
    row("One text a call", duration(ours), duration(theirs))


def first_training(bench: Bench, file: str, unlabelled: int = 0) -> tuple[str, str]:
    labelled, pool = read(bench.data / file), posts(bench.data, unlabelled) if unlabelled else None
    return duration(bench.seconds(lambda: ghirbal.train(*labelled, unlabelled=pool))), peak_memory()


def first_peer_training(bench: Bench, file: str) -> tuple[str, str]:
    from peers import char_svm_pipeline

    labelled = read(bench.data / file)
    return duration(bench.seconds(lambda: char_svm_pipeline().fit(*labelled))), peak_memory()


def training(bench: Bench) -> None:
    small, large = "sanad/train-450.csv", "sanad/train.csv"
    ghirbal.train(*read(bench.data / small), unlabelled=posts(bench.data, 1000))  # First use compiles.
    heading("Training", "Time", "Peak memory")
    for name, (function, *arguments) in {
        "450 texts": (first_training, small),
        "450, and 100,000 unlabelled": (first_training, small, 100_000),
        "21,559 texts, 77 topics": (first_training, "arbanking77/train.csv"),
        "42,114 texts, 7 topics": (first_training, large),
        "The same by a char n-gram SVM, untuned": (first_peer_training, large),
    }.items():
        row(name, *in_new_process(function, bench, *arguments))


if __name__ == "__main__":
    run_tables(__doc__, lists, single_texts, training)
