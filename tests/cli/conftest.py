import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import ghirbal
from ghirbal.cli.app import main
from ghirbal.files import read_labelled

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def trained():
    labelled = read_labelled(EXAMPLES / "labelled.csv")
    return ghirbal.train(labelled.texts[::2], labelled.labels[::2])


@pytest.fixture
def folder(trained, tmp_path, monkeypatch):
    """The working folder, holding the example files and a model named `model`."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    trained.save(tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder, capsys):
    """Run the command in this process."""

    def run(line, *more):
        with pytest.raises(SystemExit) as ended:
            main([*line.split(), *more])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ended.value.code, out=out, err=err)

    return run
