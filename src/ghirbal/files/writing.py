"""Write a table."""

import os
import sys
from collections.abc import Iterable
from contextlib import nullcontext

import polars as pl

from ghirbal.atomic import atomic_write


def write_table(frames: Iterable[pl.DataFrame], path: str | os.PathLike[str] | None) -> None:
    with atomic_write(path) if path else nullcontext(sys.stdout.buffer) as file:
        for number, frame in enumerate(frames):
            frame.write_csv(file, include_header=number == 0)
