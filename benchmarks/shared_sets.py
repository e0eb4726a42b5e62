"""The labelled sets that the benchmarks use: folders that each hold training files and a test.csv."""

import csv
from pathlib import Path

SMALL = [
    ("sib200-arb", "train.csv"),
    ("sib200-ary", "train.csv"),
    ("asnd", "train-450.csv"),
    ("ant", "train-450.csv"),
    ("sanad", "train-450.csv"),
]
FULL = [
    ("asnd", "train.csv"),
    ("ant", "train.csv"),
    ("sanad", "train.csv"),
    ("arbanking77", "train.csv"),
    ("arsarcasm", "train.csv"),
]


def read(path: str | Path) -> tuple[list[str], list[str]]:
    """The texts and labels of a CSV file with the columns `text` and `label`."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]
