"""What the speed benchmarks share: their texts, their clocks, and tables in the form of docs/speed.md.

They measure memory and choose cores as only Linux can.
"""

import argparse
import csv
import multiprocessing
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from shared_sets import read, read_unlabelled

IN_LATIN_LETTERS = ("narabizi", "sib200-eng", "sib200-fra")
QUERY = "صحة مرض علاج"
GHIRBAL = [sys.executable, "-m", "ghirbal"]

# A child's peak memory starts from its parent's, so a small process starts and measures each command.
STOPWATCH = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
started = time.perf_counter()
subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


@cache
def unseen_texts(data: Path) -> list[str]:
    """Whole, distinct texts in Arabic letters that the lexicon's corpus does not hold, shuffled."""
    paths = [path for path in data.glob("*/test.csv") if path.parent.name not in IN_LATIN_LETTERS]
    paths += [data / "events/headlines.csv", data / "events/tweets.csv"]
    texts = set()
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            texts.update(row["text"].replace("\n", " ") for row in csv.DictReader(file))
    random.Random(0).shuffle(shuffled := sorted(texts))
    # Made anew, so that they lie in memory in their order, as those read from a file do.
    return "\n".join(shuffled).split("\n")


def posts(data: Path, count: int) -> list[str]:
    """The unseen texts; past those, the corpus's; and past those, all of them again."""
    texts = unseen_texts(data)
    return list(islice(cycle(texts + read_unlabelled(data) if count > len(texts) else texts), count))


def dated_posts(data: Path, count: int) -> Any:
    """A Polars table of posts, spread evenly over a year."""
    import polars as pl

    dates = np.datetime64("2025-01-01", "ms") + np.arange(count) * (365 * 86_400 // count * 1000)
    return pl.DataFrame({"date": dates, "text": posts(data, count)})


class Usage(NamedTuple):
    seconds: float
    kibibytes: float

    @property
    def cells(self) -> tuple[str, str]:
        return duration(self.seconds), memory(self.kibibytes)


@dataclass(frozen=True)
class Bench:
    """One run's settings, and its models, each trained when it is first asked for."""

    data: Path
    folder: Path
    cpu: bool
    repeats: int

    def seconds(self, work: Callable[[], Any]) -> float:
        clock = time.process_time if self.cpu else time.perf_counter
        started = clock()
        work()
        return clock() - started

    def median_seconds(self, work: Callable[[], Any]) -> float:
        return statistics.median(self.seconds(work) for _ in range(self.repeats))

    def run(self, command: list[str | Path], cores: int = 2, **environment: str) -> Usage:
        stopwatch = [sys.executable, "-c", STOPWATCH, str(cores)]
        ended = subprocess.run([*stopwatch, *command], capture_output=True, env=os.environ | environment)
        if ended.returncode:
            sys.exit(ended.stderr.decode())
        wall, cpu, peak = map(float, ended.stdout.split())
        return Usage(cpu if self.cpu else wall, peak)

    def median_run(self, command: list[str | Path], cores: int = 2, **environment: str) -> Usage:
        return statistics.median_low(self.run(command, cores, **environment) for _ in range(self.repeats))

    def model(self, name: str = "sanad") -> Path:
        if not (path := self.folder / f"{name}.ghirbal").exists():
            self.run([*GHIRBAL, "train", self.data / name / "train.csv", "-o", path])
        return path

    def fasttext(self, name: str = "sanad") -> Path:
        from peers import train_fasttext

        if not (path := self.folder / f"{name}.fasttext").exists():
            texts, labels = read(self.data / name / "train.csv")
            train_fasttext(texts, np.unique(labels, return_inverse=True)[1]).save_model(str(path))
        return path


def run_tables(description: str | None, *tables: Callable[[Bench], None]) -> None:
    """The command line of a benchmark: print all of its tables, or the chosen ones."""
    names = [table.__name__ for table in tables]
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder of sets, each with train.csv and test.csv")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--repeats", type=int, default=3, help="the runs of which a figure is the median")
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the trained models between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for table in tables:
            if table.__name__ in options.only:
                table(Bench(options.data.resolve(), folder.resolve(), options.cpu, options.repeats))


def in_new_process(function: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_memory() -> str:
    """This process's own, whatever its parent's was."""
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))
    return memory(int(kibibytes))


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def rate(count: int, seconds: float) -> str:
    """A count a second, to three figures."""
    return f"{float(f'{count / seconds:.3g}'):,.0f}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    value = seconds * scale
    return f"{value:.{2 if value < 1 else 1 if value < 100 else 0}f} {unit}"


def memory(kibibytes: float) -> str:
    return f"{kibibytes / 1024:,.0f} MiB"


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1}f}×"
