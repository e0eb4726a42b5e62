"""Time the jobs on a whole file, small and large, from Python and as commands."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from timing import GHIRBAL, QUERY, Bench, dated_posts, duration, heading, row, run_tables

import ghirbal

SMALL, LARGE = 1_000, 1_000_000


def whole_jobs(bench: Bench) -> None:
    one, several = bench.model(), bench.model("emotions")
    models = {path: ghirbal.load(path) for path in (one, several)}
    jobs: dict[str, tuple[Callable[[Any], Any], list[str | Path]]] = {
        "`predict`": (lambda posts: models[one].predict(posts["text"]).labels, ["predict", "-m", one]),
        "`predict`, several topics a text": (
            lambda posts: models[several].predict(posts["text"]).labels,
            ["predict", "-m", several],
        ),
        "`find`": (lambda posts: ghirbal.find(QUERY, posts["text"]), ["find", QUERY]),
        "`discover`": (lambda posts: ghirbal.discover(posts["text"]), ["discover"]),
        "`shares`": (lambda posts: ghirbal.shares(posts["text"], models[one]), ["shares", "-m", one]),
        "`shares` by week": (
            lambda posts: ghirbal.shares(posts["text"], models[one], "week", posts["date"]),
            ["shares", "-m", one, "--by", "week"],
        ),
    }
    small, large = (dated_posts(bench.data, size) for size in (SMALL, LARGE))
    heading(
        "Job", f"{SMALL:,} posts, Python", "Command", f"{LARGE:,} posts, Python", "Command", "Its peak memory"
    )
    with tempfile.TemporaryDirectory() as scratch:
        small.write_csv(small_file := Path(scratch, "small.csv"))
        large.write_csv(large_file := Path(scratch, "large.csv"))
        for name, (call, arguments) in jobs.items():
            command = [*GHIRBAL, *arguments, "-o", Path(scratch, "out" if "discover" in name else "out.csv")]
            call(small)  # First use compiles.
            row(
                name,
                duration(bench.median_seconds(partial(call, small))),
                duration(bench.median_run([*command, small_file]).seconds),
                duration(bench.seconds(partial(call, large))),
                *bench.run([*command, large_file]).cells,
            )


if __name__ == "__main__":
    run_tables(__doc__, whole_jobs)
