"""Outputs that must be refused, and commands that are cut short."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

GHIRBAL = [sys.executable, "-m", "ghirbal"]


@pytest.fixture
def heeding_ctrl_c():
    """A shell starts background jobs with Ctrl-C ignored, and the command respects that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr("ghirbal.cli.inputs.read_labelled", lambda *_, **__: pytest.fail("The work began."))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train labelled.csv -o ./labelled.csv", "overwrite the input"),
        ("train labelled.csv -o link", "overwrite the input"),
        ("train labelled.csv -o tweets.csv --unlabelled tweets.csv", "overwrite the input"),
        ("train labelled.csv -o tweets.csv --stop-words tweets.csv", "overwrite the input"),
        ("train classes -o classes/sports/1.txt", "inside the input"),
        ("train - -o labelled.csv", "standard input"),
        ("evaluate labelled.csv --model model --report model", "overwrite the input"),
        ("compare labelled.csv --report labelled.csv", "overwrite the input"),
        ("train labelled.csv -o absent/model", "no folder"),
        ("compare labelled.csv --report classes", "is a folder"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(command, folder, no_work, monkeypatch, line, message):
    (folder / "link").symlink_to("labelled.csv")
    (folder / "classes" / "sports").mkdir(parents=True)
    (folder / "classes" / "sports" / "1.txt").write_text("goal")
    with (folder / "labelled.csv").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        result = command(line)
    assert result.code == 1
    assert message in result.err


def test_a_read_only_folder_is_refused_before_any_work(command, no_work, monkeypatch):
    # Permission bits would not stop a test run by root.
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "read-only" in command("train labelled.csv -o new").err


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
@pytest.mark.usefixtures("heeding_ctrl_c")
def test_a_signal_while_saving_leaves_the_old_model_and_nothing_else(
    command, folder, monkeypatch, number, code
):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))
    assert command("train keywords.csv -o model").code == code
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.usefixtures("heeding_ctrl_c")
def test_ctrl_c_inside_compiled_code_is_no_error(command, monkeypatch):
    def interrupted_kernel(*_):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt as interruption:
            raise SystemError("returned a result with an exception set") from interruption

    monkeypatch.setattr("ghirbal.cli.train.fit_model", interrupted_kernel)
    assert command("train keywords.csv -o new").code == 130


def test_a_closed_pipe_ends_quietly(folder):
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run(
        [*GHIRBAL, "explain", "هدف", "--model", "model"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_ends_with_one_line(folder):
    with Path("/dev/full").open("wb") as full:
        line = ["explain", "هدف", "--model", "model", "--json"]
        # An output encoding with no Arabic must not get in first with an error of its own.
        western = os.environ | {"PYTHONIOENCODING": "cp1252"}
        ended = subprocess.run([*GHIRBAL, *line], stdout=full, stderr=subprocess.PIPE, env=western)
    assert (ended.returncode, ended.stderr) == (1, b"Error: No space left on device.\n")


def test_messages_keep_their_arabic_under_a_western_code_page(folder):
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ended = subprocess.run([*GHIRBAL, "predict", "غائب.csv"], capture_output=True, env=western)
    assert "غائب.csv" in ended.stderr.decode()


def test_help_imports_no_heavy_library():
    ended = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ghirbal", "--help"], capture_output=True
    )
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.decode().splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "polars", "pyarrow", "rich.console", "sklearn", "fastapi"}
