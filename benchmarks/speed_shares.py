"""The time and peak memory of `ghirbal shares --by day`, as the stream grows.

    python benchmarks/speed_shares.py DATA [MILLIONS ...]

The corpus is piped in again and again, with a year of dates and a number that makes each post distinct.
"""

import os
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import polars as pl
from shared_sets import read_unlabelled


def measure(corpus: pl.Series, rows: int) -> None:
    command = [sys.executable, "-m", "ghirbal", "shares", "-", "--by", "day"]
    started = time.perf_counter()
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    for first in range(0, rows, len(corpus)):
        texts = corpus[: rows - first]
        number = pl.int_range(first, first + len(texts))
        day = pl.lit(date(2025, 1, 1)) + pl.duration(days=number * 365 // rows)
        frame = pl.select(date=day, text=pl.lit(texts) + " " + number.cast(pl.String))
        process.stdin.write(frame.write_csv(include_header=first == 0).encode())
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    print(
        f"{rows:>12,} rows  {time.perf_counter() - started:6.1f} s  "
        f"{usage.ru_utime + usage.ru_stime:6.1f} CPU s  {usage.ru_maxrss / 1024:5.0f} MiB"
    )


if __name__ == "__main__":
    corpus = pl.Series(read_unlabelled(Path(sys.argv[1])))
    for millions in sys.argv[2:] or (2, 20):
        measure(corpus, int(float(millions) * 1e6))
