"""Time `ghirbal predict` as a whole process, beside a Python script that does the same with fastText.

    python benchmarks/speed_command.py DATA [--rows 2000000] [--large] [--format-rows 200000]

DATA holds sanad/train.csv and unlabelled.txt.gz. The rows cycle through those texts. Linux only.
"""

import argparse
import gzip
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from peers import train_fasttext
from shared_sets import read, read_unlabelled

from ghirbal.files import write_table

GHIRBAL = str(Path(sys.executable).with_name("ghirbal"))
LARGE_ROWS = 20_000_000
FOLDER_FILES = 10_000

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

# A child's peak memory starts from its parent's, so a small process starts and measures each command.
STOPWATCH = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
started = time.perf_counter()
subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def measure(name: str, command: list[str | Path], rows: int = 0, cores: int = 2, repeats: int = 1) -> float:
    """Print a command's median wall time, CPU time and peak memory, and give the first."""
    runs = []
    for _ in range(repeats):
        ended = subprocess.run([sys.executable, "-c", STOPWATCH, str(cores), *command], capture_output=True)
        if ended.returncode:
            sys.exit(ended.stderr.decode())
        runs.append(map(float, ended.stdout.split()))
    wall, cpu, memory = map(statistics.median, zip(*runs, strict=True))
    rate = f"{rows / wall:,.0f}" if rows else ""
    print(f"| {name} | {cores} | {wall:.2f} | {cpu:.2f} | {memory:.0f} | {rate} |", flush=True)
    return wall


def heading(title: str) -> None:
    print(f"\n| {title} | Cores | Wall s | CPU s | Peak MiB | Rows/s |\n|---|--:|--:|--:|--:|--:|")


def posts(texts: pl.Series, rows: int) -> Iterator[pl.DataFrame]:
    for done in range(0, rows, len(texts)):
        frame = texts.head(rows - done).to_frame("text")
        yield frame.select(
            id=(pl.int_range(pl.len()) + 1_800_000_000_000_000_000 + done).cast(str), text="text"
        )


def write_csv(texts: pl.Series, rows: int, path: Path) -> Path:
    with path.open("wb") as file:
        for number, frame in enumerate(posts(texts, rows)):
            frame.write_csv(file, include_header=number == 0)
    return path


def write_inputs(frame: pl.DataFrame, folder: Path) -> dict[str, Path]:
    """The same posts in each input format."""
    paths = {suffix: folder / f"posts.{suffix}" for suffix in ["csv", "tsv", "jsonl", "parquet", "xlsx"]}
    for path in paths.values():
        write_table(frame, path)
    rows = frame.rows()
    as_csv = frame.write_csv()
    escaped = frame["text"].str.replace_all(r"['\\]", r"\$0")
    tweets = frame.select(id_str="id", full_text="text", user=pl.struct(screen_name=pl.lit("reader")))
    contents = {
        "csv.gz": gzip.compress(as_csv.encode(), 1),
        "utf16.csv": as_csv.encode("utf-16"),
        "unquoted.tsv": "".join(f"{key}\t{text.expandtabs(1)}\n" for key, text in rows).encode(),
        "txt": "".join(f"{text}\n" for _, text in rows).encode(),
        "fasttext.txt": "".join(f"__label__a {text}\n" for _, text in rows).encode(),
        "arff": (
            "@relation a\n@attribute text string\n@data\n" + "".join(f"'{t}'\n" for t in escaped)
        ).encode(),
        "json": frame.write_json().encode(),
        "x-api.jsonl": tweets.write_ndjson().encode(),
    }
    for suffix, content in contents.items():
        paths[suffix] = folder / f"posts.{suffix}"
        paths[suffix].write_bytes(content)
    return paths


def write_folder(frame: pl.DataFrame, folder: Path) -> Path:
    (folder / "topic").mkdir(parents=True)
    for key, text in frame.rows():
        (folder / "topic" / f"{key}.txt").write_text(text, encoding="utf-8")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--large", action="store_true", help=f"also {LARGE_ROWS:,} rows; needs 9 GB of disk")
    parser.add_argument("--format-rows", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    rows, repeats = options.rows, options.repeats
    texts = pl.Series(read_unlabelled(options.data))

    with tempfile.TemporaryDirectory() as scratch:
        folder, labelled = Path(scratch), options.data / "sanad/train.csv"
        model, output = folder / "model", folder / "out.csv"
        subprocess.run([GHIRBAL, "train", labelled, "-o", model], check=True, capture_output=True)
        train_fasttext(*read(labelled)).save_model(str(folder / "fasttext.bin"))
        fasttext = [sys.executable, "-c", FASTTEXT_SCRIPT, folder / "fasttext.bin"]
        predict = [GHIRBAL, "predict", "--model", model, "-o"]
        ten = write_csv(texts, 10, folder / "ten.csv")
        subprocess.run([*predict, output, ten], check=True, capture_output=True)  # First use compiles.

        heading("Starting up")
        measure("ghirbal --help", [GHIRBAL, "--help"], repeats=2 * repeats + 1)
        measure("ghirbal predict, ten rows", [*predict, output, ten], repeats=2 * repeats + 1)

        heading(f"CSV to CSV, {rows:,} rows")
        source = write_csv(texts, rows, folder / "many.csv")
        peer = measure("fastText script", [*fasttext, source, output], rows, 2, repeats)
        walls = [measure("ghirbal predict", [*predict, output, source], rows, n, repeats) for n in (1, 2)]
        if options.large:
            write_csv(texts, LARGE_ROWS, source)
            measure(f"ghirbal predict, {LARGE_ROWS:,} rows", [*predict, output, source], LARGE_ROWS)
        print(f"\nGhirbal is {peer / walls[0]:.1f}× as fast on one core and {peer / walls[1]:.1f}× on two.")

        frame = pl.concat(posts(texts, options.format_rows))
        inputs = write_inputs(frame, folder)
        heading(f"Formats, {len(frame):,} rows")
        for suffix, path in inputs.items():
            measure(f"{suffix} to csv", [*predict, output, path], len(frame))
        few = frame.head(FOLDER_FILES)
        measure(
            f"{len(few):,} files to csv", [*predict, output, write_folder(few, folder / "class")], len(few)
        )
        for suffix in ["tsv", "jsonl", "parquet", "xlsx"]:
            measure(f"csv to {suffix}", [*predict, folder / f"out.{suffix}", inputs["csv"]], len(frame))


if __name__ == "__main__":
    main()
