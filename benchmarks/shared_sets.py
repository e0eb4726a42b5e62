"""The labelled sets that the benchmarks use: folders that each hold training files and a test.csv."""

import csv
import gzip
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


def read_unlabelled(data: Path) -> list[str]:
    with gzip.open(data / "unlabelled.txt.gz", "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in file]


def macro_f1(labels: list[str], answers: list[str | None], topics: list | None = None) -> float:
    """Out of 100, over `topics` or the labels' classes. Any other answer, or none, is a miss."""
    from sklearn.metrics import f1_score

    return 100 * f1_score(
        labels, list(map(str, answers)), labels=topics or sorted(set(labels)), average="macro"
    )
