"""Time the commands as whole processes: after an install, on a large file, and each beside Python."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any

import polars as pl
from shared_sets import read
from timing import GHIRBAL, QUERY, Bench, dated_posts, duration, heading, row, run_tables, times, unseen_texts

import ghirbal
from ghirbal.analysis.find.search import CorpusSearch

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
ROWS, SMALL, LARGE, SAMPLE = 2_000_000, 1_000, 180_000, 400
MOST_POSTS = 1_000_000

FASTTEXT_SCRIPT = """
import csv, itertools, sys
import fasttext

model = fasttext.load_model(sys.argv[1])
with open(sys.argv[2], newline="", encoding="utf-8") as source:
    with open(sys.argv[3], "w", newline="", encoding="utf-8") as target:
        reader, writer = csv.reader(source), csv.writer(target)
        header = next(reader)
        text = header.index("text")
        writer.writerow([*header, "predicted", "confidence"])
        while rows := list(itertools.islice(reader, 10_000)):
            labels, chances = model.predict([row[text].replace("\\n", " ") for row in rows])
            writer.writerows(
                [*row, label[0][9:], round(float(chance[0]), 6)]
                for row, label, chance in zip(rows, labels, chances)
            )
"""


def starting(bench: Bench) -> None:
    export = EXAMPLES / "export.csv"
    heading("On the examples", "First run", "Later", "Peak memory")
    for name, arguments in {
        "`stories --report`": ["stories", export, "--report", bench.folder / "briefing.html"],
        "`discover`": ["discover", export],
        "`find`": ["find", QUERY, export],
        "`train`": ["train", EXAMPLES / "labelled.csv", "-o", bench.folder / "example.ghirbal"],
        "`predict`": ["predict", export],
    }.items():
        with tempfile.TemporaryDirectory() as cache:
            first, later = (
                run([*GHIRBAL, *arguments], NUMBA_CACHE_DIR=cache) for run in (bench.run, bench.median_run)
            )
        row(name, duration(first.seconds), *later.cells)


def large_file(bench: Bench) -> None:
    texts, numbers = pl.Series(unseen_texts(bench.data)), pl.int_range(ROWS, eager=True)
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "posts.csv"), Path(scratch, "out.csv")
        table = pl.DataFrame({"id": numbers + 18 * 10**17, "text": texts.gather(numbers % len(texts))})
        predict = [*GHIRBAL, "predict", source, "--model", bench.model(), "-o", output]
        table.head(len(texts)).write_csv(source)
        bench.run(predict)  # First use compiles.

        table.write_csv(source)
        heading(f"CSV to CSV, {ROWS:,} rows", "Time", "Peak memory", "Times fastText")
        peer = bench.run([sys.executable, "-c", FASTTEXT_SCRIPT, bench.fasttext(), source, output])
        row("A Python script with fastText", *peer.cells, "")
        for name, cores in {"`ghirbal predict`": 2, "The same, one core": 1}.items():
            ours = bench.median_run(predict, cores)
            row(name, *ours.cells, times(peer.seconds / ours.seconds))


def jobs(bench: Bench) -> None:
    model, sample_file = ghirbal.load(path := bench.model()), bench.folder / "sample.csv"
    # The sample is of the smaller table's first posts, which the larger has too, labelled by the model.
    texts = dated_posts(bench.data, SAMPLE)["text"]
    pl.DataFrame({"text": texts, "label": model.predict(texts, always=True).labels}).drop_nulls().write_csv(
        sample_file
    )
    sample = read(sample_file)
    calls: dict[str, tuple[Callable[[Any, Any], Any], list[str | Path]]] = {
        "`predict`": (lambda texts, _: model.predict(texts).labels, ["predict", "-m", path]),
        "`stories`": (ghirbal.stories, ["stories"]),
        # `ghirbal.find` would reuse the work of the run before.
        "`find`": (lambda texts, _: CorpusSearch(ghirbal.Corpus(texts)).find(QUERY), ["find", QUERY]),
        "`discover`": (lambda texts, _: ghirbal.discover(texts), ["discover"]),
        "`shares --by week`": (
            lambda texts, dates: ghirbal.shares(texts, model, "week", dates),
            ["shares", "-m", path, "--by", "week"],
        ),
        "`shares --sample`": (
            lambda texts, _: ghirbal.shares(texts, sample=sample),
            ["shares", "--sample", sample_file],
        ),
    }
    small, large = (dated_posts(bench.data, size) for size in (SMALL, LARGE))
    heading("Job", f"{SMALL:,} posts, Python", "Command", f"{LARGE:,}, Python", "Command", "Its peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        small.write_csv(small_file := Path(scratch, "small.csv"))
        large.write_csv(large_file := Path(scratch, "large.csv"))
        for name, (call, arguments) in calls.items():
            command = [*GHIRBAL, *arguments, "-o", Path(scratch, "out" if "discover" in name else "out.csv")]
            on_small, on_large = (partial(call, table["text"], table["date"]) for table in (small, large))
            bench.run([*command, small_file])  # First use compiles.
            on_small()
            row(
                name,
                duration(bench.median_seconds(on_small)),
                duration(bench.run([*command, small_file]).seconds),
                duration(bench.seconds(on_large)),
                *bench.run([*command, large_file]).cells,
            )
    row("`find` again, on 100,000 posts", "", "", second_query(large["text"].head(100_000).to_list()), "", "")


def second_query(texts: list[str]) -> str:
    ghirbal.find(QUERY, texts)
    later = ("الهدنة في اليمن", "محمد بن نايف", "صحة مرض علاج", "أسعار النفط", "التطبيق لا يعمل")
    return duration(median(timeit(partial(ghirbal.find, query, texts), number=1) for query in later))


def many_stories(bench: Bench) -> None:
    """Each post is the first half of one text and the second half of another, so that few are copies."""
    words = pl.col("text").str.split(" ")
    middle = words.list.len() // 2
    halves = dated_posts(bench.data, LARGE).select(
        first=words.list.head(middle), second=words.list.slice(middle)
    )
    heading("`stories`, over a year", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (MOST_POSTS // 4, MOST_POSTS):
            first, second = (
                half.sample(count, with_replacement=True, seed=seed).list.join(" ")
                for seed, half in enumerate(halves)
            )
            spliced = dated_posts(bench.data, count).with_columns(text=first + " " + second)
            spliced.write_csv(source := Path(scratch, "posts.csv"))
            used = bench.run([*GHIRBAL, "stories", source, "-o", Path(scratch, "out.csv")])
            row(f"{count:,} posts", *used.cells)


if __name__ == "__main__":
    run_tables(__doc__, starting, large_file, jobs, many_stories)
