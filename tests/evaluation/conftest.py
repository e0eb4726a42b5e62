from pathlib import Path

import pytest

from ghirbal.files import read_labelled


@pytest.fixture(scope="session")
def labelled():
    return read_labelled(Path(__file__).parents[2] / "examples" / "labelled.csv")
