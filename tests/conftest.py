import csv
from pathlib import Path

import pytest

import ghirbal

EXAMPLES = Path(__file__).parents[1] / "examples"


def read_example(name):
    with (EXAMPLES / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row.get("label") for row in rows]


@pytest.fixture(scope="session")
def labelled_posts():
    return read_example("labelled.csv")


@pytest.fixture(scope="session")
def keyword_rows():
    return read_example("keywords.csv")


@pytest.fixture(scope="session")
def unlabelled_posts():
    return read_example("tweets.csv")[0]


@pytest.fixture(scope="session")
def auto_model(labelled_posts):
    return ghirbal.train(*labelled_posts)
