import csv
import datetime
import decimal
import errno
import io
import json
import tempfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ghirbal.atomic import atomic_write
from ghirbal.errors import LimitError, OutputError
from ghirbal.files import open_table, with_predictions, write_stream, write_table
from ghirbal.model.prediction import Prediction

SUFFIXES = [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"]
FORMULAS = ["=1+1", "+cmd", "-2+3", "@user مرحبا", " =1", "\t=1", "\r=1"]
HARMLESS = ["-5", "+1.5e3", "007", "1800000000000000001", "a=b", "http://example.com", "<r><t>x</t></r>"]
CELLS = pl.DataFrame({"text": FORMULAS + HARMLESS, "=name": "نص"})


@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".TSV", "\t")])
def test_a_delimited_file_opens_in_excel_with_no_formula(tmp_path, suffix, separator):
    write_table(CELLS, tmp_path / f"out{suffix}")
    content = (tmp_path / f"out{suffix}").read_bytes().decode()
    header, *rows = csv.reader(io.StringIO(content, newline=""), delimiter=separator)
    assert header == ["\ufefftext", "'=name"]
    assert [row[0] for row in rows] == ["'" + cell for cell in FORMULAS] + HARMLESS
    assert CELLS["text"][0] == "=1+1"


def test_a_pipe_gets_exact_rows_and_no_mark(capsysbinary):
    write_table([CELLS, CELLS], None)
    rows = csv.reader(io.StringIO(capsysbinary.readouterr().out.decode(), newline=""))
    assert list(map(tuple, rows)) == [("text", "=name"), *CELLS.rows() * 2]


def test_excel_is_right_to_left_and_exact(tmp_path):
    day = datetime.datetime(2026, 5, 1, 9, 30)
    write_table(CELLS.with_columns(id=1800000000000000001, likes=3, day=day), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert sheet.sheet_view.rightToLeft
    assert sheet.freeze_panes == "A2"
    assert [cell.value for cell in sheet[2]] == ["=1+1", "نص", "1800000000000000001", 3, day]
    assert {(cell.data_type, cell.hyperlink) for cell in [*sheet["A"], *sheet["B"]]} == {("s", None)}
    assert open_table(tmp_path / "out.xlsx").read()["text"].to_list() == FORMULAS + HARMLESS


@pytest.mark.parametrize(
    ("texts", "message"),
    [(pl.repeat("نص", 1_048_576, eager=True), "more rows than"), (["ن" * 32_768], "Row 1 of .* longer than")],
)
def test_more_than_excel_holds_is_an_error(tmp_path, texts, message):
    with pytest.raises(LimitError, match=message):
        write_table(pl.DataFrame({"text": texts}), tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_type_of_cell_can_be_written(tmp_path, suffix):
    moment = datetime.datetime(2026, 5, 1, 9, 30, tzinfo=datetime.UTC)
    values = [b"\xff", [1, 2], [b"\xff"], {"a": b"x"}, moment, moment.date(), moment.time(), moment - moment]
    values += [decimal.Decimal("1.10"), float("inf"), True, None]
    frame = pl.DataFrame({"text": ["نص", "نص"]} | {f"c{n}": [value, None] for n, value in enumerate(values)})
    write_table(frame, tmp_path / f"out{suffix}")
    back = open_table(tmp_path / f"out{suffix}").read()
    assert back.columns == frame.columns
    assert back.row(1) == frame.row(1)
    assert str(back["c8"][0]) == "1.10"


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failed_write_leaves_the_old_file(tmp_path, suffix, failure):
    def frames():
        yield CELLS
        raise failure

    target = tmp_path / f"out{suffix}"
    target.write_text("old")
    with pytest.raises(type(failure)):
        write_table(frames(), target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_raises_its_own_error(suffix):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space left"):
        write_stream([CELLS], Full(), suffix)


def test_an_unknown_extension(tmp_path):
    with pytest.raises(OutputError, match=r"End its name in \.csv"):
        write_table(CELLS, tmp_path / "out.xls")


@pytest.mark.parametrize("topics", [["أ", "ب"], [3, 7]])
def test_answers_replace_no_column(tmp_path, topics):
    prediction = Prediction(
        topics, np.int32([1, -1]), np.array([0.75, 0]), np.int8([1, 2]), np.zeros(2, bool)
    )
    frame = pl.DataFrame({"predicted": ["x", "y"], "input_predicted": [1, 2], "text": ["نص", None]})
    write_table(with_predictions(frame, prediction), tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    assert list(first) == [
        "input_predicted_2",
        "input_predicted",
        "text",
        "predicted",
        "confidence",
        "certainty",
    ]
    assert list(first.values()) == ["x", 1, "نص", topics[1], 0.75, "unsure"]
    assert list(second.values()) == ["y", 2, None, None, 0, "unknown"]


AWKWARD = st.sampled_from(
    [*"\"',;\t|\\\r\n =-@0نص😂\0\x1b\ufeff", "\r\n", '""', "_x000D_", "NULL", "<r>", "</r>"]
)
# Without the letters that start mojibake, which reading repairs.
SOUND = st.characters(codec="utf-8", exclude_characters=list(map(chr, range(0xC2, 0x100))))
CELL = st.none() | st.text(SOUND, max_size=8) | st.lists(AWKWARD, max_size=6).map("".join)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(rows=st.lists(st.tuples(CELL, CELL), max_size=5))
def test_any_table_survives_writing_and_reading(tmp_path, suffix, rows):
    rows = [(f"0{place}", *row) for place, row in enumerate([("نص", "x"), *rows])]
    frame = pl.DataFrame(rows, dict.fromkeys(["id", "text", "note"], pl.String), orient="row")
    write_table(frame, tmp_path / f"out{suffix}")
    back = open_table(tmp_path / f"out{suffix}").read()
    assert back.columns == frame.columns
    for written, read in zip(sum(rows, ()), sum(back.rows(), ()), strict=True):
        if suffix == ".xlsx":
            assert (read or "") == (written or "")
        else:
            assert read == written


def test_cells_guarded_from_spreadsheets_read_back_the_same(tmp_path):
    frame = pl.DataFrame({"text": [*FORMULAS, "'=1", "''@a", "'-5", "'a"], "=name": "+"})
    write_table(frame, tmp_path / "out.csv")
    assert open_table(tmp_path / "out.csv").read().equals(frame)


def test_a_killed_runs_draft_is_cleared_and_a_living_runs_is_not(tmp_path):
    (tmp_path / ".ghirbal-0123456789ab.part").write_text("half")
    with atomic_write(tmp_path / "slow.csv") as file:
        write_table(CELLS, tmp_path / "quick.csv")
        file.write(b"whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["quick.csv", "slow.csv"]


def test_a_workbook_bound_for_memory_stays_off_the_disk(monkeypatch):
    monkeypatch.setattr(tempfile, "mkstemp", None)
    write_stream([CELLS], file := io.BytesIO(), ".xlsx")
    assert open_table(io.BytesIO(file.getvalue())).read().equals(CELLS)
