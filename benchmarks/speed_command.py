"""Time `ghirbal predict` as a whole process, beside a Python script that does the same with fastText."""

import gzip
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from timing import GHIRBAL, Bench, duration, heading, posts, row, run_tables, times

from ghirbal.files import write_table

ROWS, LARGE_ROWS, FORMAT_ROWS, FOLDER_FILES = 2_000_000, 10_000_000, 200_000, 10_000
WRITTEN = {"CSV": "csv", "TSV": "tsv", "JSON Lines": "jsonl", "Parquet": "parquet", "Excel": "xlsx"}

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


def frames(texts: pl.Series, rows: int) -> Iterator[pl.DataFrame]:
    for done in range(0, rows, len(texts)):
        frame = texts.head(rows - done).to_frame("text")
        yield frame.select(
            id=(pl.int_range(pl.len()) + 1_800_000_000_000_000_000 + done).cast(str), text="text"
        )


def write_csv(texts: pl.Series, rows: int, path: Path) -> Path:
    with path.open("wb") as file:
        for number, frame in enumerate(frames(texts, rows)):
            frame.write_csv(file, include_header=number == 0)
    return path


def write_inputs(frame: pl.DataFrame, folder: Path) -> dict[str, Path]:
    """The same posts in each input format."""
    paths = {}
    for name, suffix in WRITTEN.items():
        paths[name] = folder / f"posts.{suffix}"
        write_table(frame, paths[name])
    as_csv = frame.write_csv()
    quoted = "'" + frame["text"].str.replace_all(r"['\\]", r"\$0") + "'"
    tweets = frame.select(id_str="id", full_text="text", user=pl.struct(screen_name=pl.lit("reader")))
    for name, suffix, content in [
        ("Gzipped CSV", "csv.gz", gzip.compress(as_csv.encode(), 1)),
        ("CSV in UTF-16", "utf16.csv", as_csv.encode("utf-16")),
        ("Plain lines", "txt", "\n".join(frame["text"]).encode()),
        ("ARFF", "arff", "\n".join(["@relation a", "@attribute text string", "@data", *quoted]).encode()),
        ("JSON", "json", frame.write_json().encode()),
        ("X API tweets", "x-api.jsonl", tweets.write_ndjson().encode()),
    ]:
        paths[name] = folder / f"posts.{suffix}"
        paths[name].write_bytes(content)
    return paths


def write_folder(frame: pl.DataFrame, folder: Path) -> Path:
    (folder / "topic").mkdir(parents=True)
    for key, text in frame.rows():
        (folder / "topic" / f"{key}.txt").write_text(text, encoding="utf-8")
    return folder


def starting(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ten = write_csv(pl.Series(posts(bench.data, 10)), 10, folder / "ten.csv")
        predict = [*GHIRBAL, "predict", ten, "-o", folder / "out.csv"]
        heading("Starting up", "Time", "Peak memory")
        firsts = [
            bench.run(predict, NUMBA_CACHE_DIR=str(folder / f"cache-{number}"))
            for number in range(bench.repeats)
        ]
        row("`ghirbal predict` on ten rows, first after an install", *sorted(firsts)[len(firsts) // 2].cells)
        row("The same, later", *bench.median_run(predict, NUMBA_CACHE_DIR=str(folder / "cache-0")).cells)
        row("`ghirbal --help`", *bench.median_run([*GHIRBAL, "--help"]).cells)


def large_files(bench: Bench) -> None:
    texts = pl.Series(posts(bench.data, FORMAT_ROWS))
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "posts.csv"), Path(scratch, "out.csv")
        predict = [*GHIRBAL, "predict", source, "--model", bench.model(), "-o", output]
        write_csv(texts, 10, source)
        bench.run(predict)  # First use compiles.

        heading("CSV to CSV", "Time", "Peak memory", "Times fastText")
        write_csv(texts, ROWS, source)
        peer = bench.run([sys.executable, "-c", FASTTEXT_SCRIPT, bench.fasttext(), source, output])
        row(f"A Python script with fastText, {ROWS:,} rows", *peer.cells, "")
        for name, cores in {"`ghirbal predict`, the same, two cores": 2, "The same, one core": 1}.items():
            ours = bench.median_run(predict, cores)
            row(name, *ours.cells, times(peer.seconds / ours.seconds))
        write_csv(texts, LARGE_ROWS, source)
        row(f"{LARGE_ROWS:,} rows, two cores", *bench.run(predict).cells, "")


def formats(bench: Bench) -> None:
    (frame,) = frames(pl.Series(posts(bench.data, FORMAT_ROWS)), FORMAT_ROWS)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def convert(source: Path, suffix: str = "csv") -> str:
            command = [*GHIRBAL, "predict", source, "--model", bench.model(), "-o", folder / f"out.{suffix}"]
            return duration(bench.run(command).seconds)

        inputs = write_inputs(frame, folder)
        convert(inputs["CSV"])  # First use compiles.
        heading(f"Formats, {FORMAT_ROWS:,} rows", "To CSV", "From CSV")
        for name, path in inputs.items():
            row(name, convert(path), convert(inputs["CSV"], WRITTEN[name]) if name in WRITTEN else "")
        files = write_folder(frame.head(FOLDER_FILES), folder / "files")
        row(f"A folder of {FOLDER_FILES:,} files", convert(files), "")


if __name__ == "__main__":
    run_tables(__doc__, starting, large_files, formats)
