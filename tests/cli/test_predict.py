import csv
import gzip
import io
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

from ghirbal.files import open_table
from ghirbal.files.containers import streams

ANSWERS = ["predicted", "confidence", "certainty"]
COMMAND = [sys.executable, "-c", "from ghirbal.cli.app import main; main()", "predict", "--model", "model"]


@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.jsonl", "out.parquet", "out.xlsx"])
def test_each_row_gets_the_models_answer_in_order(command, trained, monkeypatch, output):
    posts = open_table("tweets.csv").read()
    expected = trained.predict(posts["text"])
    monkeypatch.setattr(streams, "BATCH_BYTES", 1001)
    ended = command(f"predict tweets.csv --model model -o {output}")
    assert (ended.code, ended.out) == (0, "")
    assert f"Wrote {len(posts)} rows to {output}" in ended.err
    written = open_table(output).read()
    assert written.columns == posts.columns + ANSWERS
    assert written["id"].equals(posts["id"])
    assert written["predicted"].to_list() == expected.labels
    assert written["certainty"].to_list() == expected.certainty
    assert list(map(float, written["confidence"])) == pytest.approx(expected.confidence, abs=1e-6)


def test_a_pipe_gets_exact_rows(command):
    Path("odd.csv").write_text(
        "predicted,text\n007,=1+1 مباراة\nx,\ny,https://example.com\n", encoding="utf-8"
    )
    ended = command("predict odd.csv --model model")
    header, first, *unknown = csv.reader(io.StringIO(ended.out))
    assert header == ["input_predicted", "text", *ANSWERS]
    assert first[:2] == ["007", "=1+1 مباراة"]
    assert [row[2:] for row in unknown] == [["", "0.0", "unknown"]] * 2
    assert 'kept as "input_predicted"' in ended.err


def test_a_header_alone_gets_a_header(command):
    Path("none.csv").write_text("id,text\n")
    assert command("predict none.csv --model model").out == "id,text,predicted,confidence,certainty\n"


def test_a_terminal_gets_a_summary_with_no_control_characters(command, trained, monkeypatch):
    Path("odd.txt").write_text("\x1b]0;title\x07 مباراة الدوري\n" * 3 + "...\n", encoding="utf-8")
    monkeypatch.setattr(
        "ghirbal.cli.predict.sys", SimpleNamespace(stdout=SimpleNamespace(isatty=lambda: True))
    )
    shown = command("predict odd.txt --model model").out
    topic = trained.predict(["title 0 مباراة الدوري"]).labels[0]
    assert [line.split()[:3] for line in shown.splitlines()[2:4]] == [
        [topic, "3", "75%"],
        ["(no", "known", "word)"],
    ]
    assert "\\x1b" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_the_models_notes_are_shown(command, trained):
    replace(trained, summary=trained.summary | {"notes": ["Few rows."]}).save("noted")
    assert "Few rows." in command("predict tweets.csv --model noted").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tweets.csv -o ./tweets.csv", "overwrite the input"),
        ("tweets.csv -o out.doc", "End its name in"),
        ("tweets.csv -o out.csv --text body", 'no column "body"'),
        ("broken.csv.gz -o out.csv", "line 902: the row has 3 cells"),
    ],
)
def test_a_refusal_changes_no_file(command, folder, monkeypatch, arguments, message):
    monkeypatch.setattr(streams, "BATCH_BYTES", 1001)
    Path("broken.csv.gz").write_bytes(gzip.compress(("id,text\n" + "1,نص\n" * 900 + "2,a,b\n").encode()))
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    ended = command(f"predict --model model {arguments}")
    assert ended.code == 1
    assert message in ended.err
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs a device that is always full.")
def test_a_full_disk(command):
    ended = command("predict tweets.csv --model model -o /dev/full")
    assert ended.code == 1
    assert "No space left" in ended.err


@pytest.mark.skipif(os.name != "posix", reason="Sends a signal.")
def test_ctrl_c_leaves_no_file(folder):
    before = set(folder.iterdir())
    with subprocess.Popen(
        [*COMMAND, "-", "-o", "out.csv"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdin.write("مباراة الدوري اليوم\n".encode() * 150_000)
        process.stdin.flush()
        while set(folder.iterdir()) == before and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert set(folder.iterdir()) == before


def test_a_closed_pipe_ends_quietly(folder):
    Path("many.txt").write_text("مباراة الدوري اليوم\n" * 20_000, encoding="utf-8")
    with subprocess.Popen([*COMMAND, "many.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"text,predicted,confidence,certainty\n"
        process.stdout.close()
        said = process.stderr.read()
    assert b"Traceback" not in said
    assert b"Error" not in said


def test_a_raw_stream_is_told_apart_and_always_and_top_change_the_answers(command, auto_model):
    auto_model.save("news")
    talk = [f"ههههه صباح الورد يا {name}" for name in ("غالي", "حبيبي", "قلبي")] * 12
    Path("raw.txt").write_text("\n".join(["فاز المنتخب بالكأس", "...", *talk]), encoding="utf-8")
    said = command("predict raw.txt --model news -o sorted.csv").err
    assert "(36 of no topic, 1 with no known word)" in said
    assert "train with --unlabelled raw.txt" in said
    always = pl.read_csv(command("predict raw.txt --model news --always --top 2").out.encode())
    assert always["predicted"].null_count() == 1
    assert always.columns[-2:] == ["predicted_2", "confidence_2"]
    assert "no topic fits" in command("explain هههههه --model news").out


def test_several_topics_are_joined_in_a_cell(command, labelled_posts):
    texts, labels = labelled_posts
    rows = {"text": texts, "label": [f"{label},news" if label != "culture" else label for label in labels]}
    pl.DataFrame(rows).vstack(
        pl.DataFrame({"text": ["خبر عاجل", "هدف"], "label": ["news", "sports"]})
    ).write_csv("several.csv")
    command("train several.csv -o several")
    assert (
        pl.read_csv(command("predict several.csv --model several").out.encode())["predicted"][
            labels.index("sports")
        ]
        == "news|sports"
    )


def test_an_earlier_runs_runners_up_are_moved_aside(command):
    command("predict export.csv --model model --top 3 -o first.csv")
    header = command("predict first.csv --model model --top 2").out.splitlines()[0].split(",")
    assert {"input_predicted_3", "input_confidence_3", "predicted_2"} <= set(header)
    assert not {"predicted_3", "confidence_3"} & set(header)
