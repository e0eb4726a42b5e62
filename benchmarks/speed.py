"""Time the default method from Python, beside fastText and a character n-gram SVM, in one run.

    python benchmarks/speed.py DATA

DATA holds sanad/, arbanking77/, ant/ and unlabelled.txt.gz. Each figure marked "new process" is the
median of first calls, each in a process of its own.
"""

import argparse
import multiprocessing
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from shared_sets import read, read_unlabelled

import ghirbal

REPEATS = 5
LETTERS = list("ابتثجحخدذرزسشصضطظعغفقكلمنهوي")


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_new_process(function: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def answers(model: ghirbal.Model, texts: Any, threads: int | None = None) -> tuple:
    result = model.predict(texts, threads)
    return result.labels, result.confidence, result.certainty


def first_call(path: Path, data: Path, threads: int | None) -> float:
    """Texts a second. No number of threads means fastText."""
    texts = read_unlabelled(data)
    if threads is None:
        import fasttext

        peer = fasttext.load_model(str(path))
        return len(texts) / seconds(lambda: peer.predict(texts))
    model = ghirbal.load(path)
    return len(texts) / seconds(lambda: answers(model, texts, threads))


def first_training(path: Path, peer: bool) -> float:
    """Seconds for a process's first fit. Ghirbal's include loading its own code and lexicon."""
    texts, labels = read(path)
    if not peer:
        return seconds(lambda: ghirbal.train(texts, labels))
    from peers import char_svm_pipeline

    return seconds(lambda: char_svm_pipeline().fit(texts, labels))


def train_with_unlabelled(data: Path, rows: int) -> tuple[float, float]:
    """Seconds and peak MiB. Each text is the halves of two others, so that few are repeats."""
    halves = [(text[: len(text) // 2], text[len(text) // 2 :]) for text in read_unlabelled(data)]
    pairs = np.random.default_rng(0).integers(len(halves), size=(rows, 2))
    pool = [halves[first][0] + halves[second][1] for first, second in pairs]
    taken = seconds(lambda: ghirbal.train(*read(data / "sanad/train-450.csv"), unlabelled=pool))
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def against_peers(data: Path, folder: Path) -> None:
    runs = [(folder / "fasttext.bin", None), (folder / "model", 1), (folder / "model", 2)]
    rates = np.median(
        [[in_new_process(first_call, path, data, n) for path, n in runs] for _ in range(REPEATS)], 0
    )
    for name, rate in zip(("fastText", "Ghirbal, one thread", "Ghirbal, two threads"), rates, strict=True):
        print(f"| predict a list, new process | {name} | {rate:,.0f} texts/s | {rate / rates[0]:.1f}× |")
    train = data / "sanad/train.csv"
    peer, ours = np.median(
        [[in_new_process(first_training, train, p) for p in (True, False)] for _ in range(3)], 0
    )
    print(f"| train, new process | char SVM {peer:.2f} s | Ghirbal {ours:.2f} s | {peer / ours:.1f}× |")
    for rows in (100_000, 1_000_000):
        taken, peak = in_new_process(train_with_unlabelled, data, rows)
        print(f"| train on 450 with {rows:,} unlabelled | {taken:.1f} s | {peak:,.0f} MiB |", flush=True)


def across_inputs(data: Path, model: ghirbal.Model, peer: Any) -> None:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    from ghirbal.estimators import GhirbalClassifier

    def row(
        name: str, count: int, work: Callable[[], Any], peer_work: Callable[[], Any] | None = None
    ) -> None:
        taken = statistics.median(seconds(work) for _ in range(3))
        versus = f"{seconds(peer_work) / taken:.1f}× fastText" if peer_work else ""
        print(
            f"| {name} | {count / taken:,.0f} texts/s | {taken / count * 1e6:.1f} µs | {versus} |", flush=True
        )

    texts, random = read_unlabelled(data), np.random.default_rng(0)
    few = texts[:10_000]
    row(
        "one text a call",
        len(few),
        lambda: [answers(model, [text]) for text in few],
        lambda: [peer.predict([text]) for text in few],
    )
    columns = {
        "NumPy": lambda t: np.array(t, object),
        "pandas": pd.Series,
        "Polars": pl.Series,
        "Arrow": pa.array,
    }
    for name, column in columns.items():
        row(name, len(texts), lambda given=column(read_unlabelled(data)): answers(model, given))  # noqa: B008
    estimator = GhirbalClassifier().fit(*read(data / "sanad/train.csv"))
    row("GhirbalClassifier", len(texts), lambda: estimator.predict(texts))

    made_up = ["".join(word) for word in random.choice(LETTERS, (800_000, 6))]
    for name, given in {
        "100 texts": texts[:100],
        "ten times the texts": texts * 10,
        "texts of 1,600 words": [" ".join(texts[at : at + 100]) for at in range(0, len(texts), 100)],
        "every word made up": [" ".join(made_up[at : at + 16]) for at in range(0, len(made_up), 16)],
        "texts outside the lexicon's corpus": read(data / "arbanking77/train.csv")[0],
    }.items():
        row(name, len(given), lambda t=given: answers(model, t), lambda t=given: peer.predict(t))

    from peers import train_fasttext

    questions, intents = read(data / "arbanking77/train.csv")
    print(f"| train 77 classes | {seconds(lambda: ghirbal.train(questions, intents)):.1f} s |")
    wide, wide_peer = (
        ghirbal.train(questions, intents),
        train_fasttext(questions, np.unique(intents, return_inverse=True)[1]),
    )
    row("77 classes", len(texts), lambda: answers(wide, texts), lambda: wide_peer.predict(texts))
    small = read(data / "ant/train-450.csv")
    print(f"| train on 450 texts | {seconds(lambda: ghirbal.train(*small)):.2f} s |")
    headlines = [column[:1200] for column in read(data / "ant/train.csv")]
    print(f"| compare, 10 folds, 1,200 texts | {seconds(lambda: ghirbal.compare(*headlines)):.1f} s |")


def main() -> None:
    from peers import train_fasttext

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    labelled = read(data / "sanad/train.csv")
    model, peer = ghirbal.train(*labelled), train_fasttext(*labelled)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder) / "model")
        peer.save_model(str(Path(folder) / "fasttext.bin"))
        against_peers(data, Path(folder))
    across_inputs(data, model, peer)


if __name__ == "__main__":
    main()
