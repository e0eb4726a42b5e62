import csv
from functools import cache
from pathlib import Path

import pytest

import ghirbal


@pytest.fixture(scope="session")
def labelled():
    with (Path(__file__).parents[2] / "examples" / "labelled.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def trained(labelled):
    @cache
    def model(method, classifier="svm", **options):
        return ghirbal.train(*labelled, method=method, classifier=classifier, **options)

    return model
