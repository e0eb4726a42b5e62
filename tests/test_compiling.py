"""The cache of compiled kernels. A fresh import of a small package stands for a new process."""

import errno
import gc
import importlib
import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from ghirbal.compiling import cache, until_compiling
from ghirbal.compiling.fingerprint import fingerprint

STEPS = """
from typing import NamedTuple
import numpy as np
from numba.extending import overload
from ghirbal.compiling import inlined, kernel, subroutine

CONSTANT, ATTRIBUTE, TABLE, UNUSED = 11, 22, np.array([33]), 44

class Pair(NamedTuple):
    first: int
    second: int

@inlined
def step(x): return x + CONSTANT

@subroutine
def routine(x, by=55): return x + by + TABLE[0]

@kernel
def other(x): return x + 66

def stub(x): ...

@overload(stub)
def _stub(x): return lambda x: x + 77
"""
LOOPS = """
from ghirbal.compiling import kernel
from sample import steps
from sample.steps import other, routine, step, stub

@kernel
def total(x): return stub(other(routine(step(x)))) + steps.ATTRIBUTE

@kernel
def small(x): return step(x)

@kernel
def first(pair): return pair.first
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    (folder := tmp_path / "sample").mkdir()
    (folder / "steps.py").write_text(STEPS)
    (folder / "loops.py").write_text(LOOPS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    yield folder
    cache._say_once.cache_clear()


def imported():
    for name in ("sample", "sample.steps", "sample.loops"):
        sys.modules.pop(name, None)
    cache._say_once.cache_clear()
    return importlib.import_module("sample.loops")


def edit(package, old, new):
    (package / "steps.py").write_text(STEPS.replace(old, new))


def run_small():
    """The answer, and whether it was compiled."""
    small = imported().small
    return small(0), bool(small.stats.cache_misses)


@pytest.mark.parametrize(
    ("old", "new"),
    [*((str(number), "0") for number in (11, 22, 33, 55, 66, 77)), ("x + CONSTANT", "x - CONSTANT")],
)
def test_all_that_a_kernel_uses_is_in_its_fingerprint(package, old, new):
    before = fingerprint(imported().total)
    edit(package, old, new)
    assert fingerprint(imported().total) != before


@pytest.mark.parametrize(("old", "new"), [("44", "0"), ("@inlined", "# A comment.\n@inlined")])
def test_nothing_else_is(package, old, new):
    before = fingerprint(imported().total)
    edit(package, old, new)
    assert fingerprint(imported().total) == before


def test_an_edit_in_another_file_gives_the_new_answer(package):
    assert [run_small(), run_small()] == [(11, True), (11, False)]
    edit(package, "11", "12")
    assert [run_small(), run_small()] == [(12, True), (12, False)]
    assert len(list(package.rglob("*.nbc"))) == 1
    assert gc.isenabled()


def test_a_process_that_outlives_an_edit_leaves_no_old_answer(package):
    running = imported()
    edit(package, "11", "12")
    assert running.small(0) == 11
    assert run_small() == (12, True)


def test_reordered_fields_of_an_argument_are_compiled_anew(package):
    for fields in ("first: int\n    second: int", "second: int\n    first: int"):
        edit(package, "first: int\n    second: int", fields)
        loops = imported()
        assert loops.first(loops.steps.Pair(first=1, second=2)) == 1


def test_a_new_process_reuses_the_cache_and_says_nothing(package, caplog):
    assert imported().total(0) == 11 + 22 + 33 + 55 + 66 + 77
    assert caplog.messages == ["Compiling the inner loops that this job needs. Later runs reuse them."]
    command = [sys.executable, "-c", "from sample.loops import total; print(total(0))"]
    environment = os.environ | {"NUMBA_CACHE_DIR": ""}
    ended = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("264\n", "")


def test_loading_ahead_stops_before_the_first_kernel_that_would_compile(package, caplog):
    run_small()
    caplog.clear()
    loops, answers = imported(), []
    with until_compiling():
        answers.append(loops.small(0))
        answers.append(loops.total(0))
    assert (answers, loops.total.signatures, caplog.messages) == ([11], [], [])
    assert loops.total(0) == 264


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[::-1]])
def test_a_damaged_file_is_replaced(package, damage):
    run_small()
    (path,) = package.rglob("*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert [run_small(), run_small()] == [(11, True), (11, False)]


def test_a_full_disk_only_costs_compiling(package, monkeypatch, caplog):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert run_small() == (11, True)
    assert "No space left on device. The next run will compile them again" in caplog.text


def test_with_no_writable_folder_nothing_is_promised(package, monkeypatch, caplog):
    def fail(*_, **__):
        raise PermissionError

    # Permission bits would not stop a test run by root.
    monkeypatch.setattr(os, "makedirs", fail)
    assert run_small() == (11, True)
    (message,) = caplog.messages
    assert "cannot be kept" in message
