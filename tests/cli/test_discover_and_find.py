import io
import json
import sys

import polars as pl
import pytest

from ghirbal.cli import rereading

SPORT = "رياضة مباراة دوري"


def test_predict_with_the_saved_model_gives_the_counts_that_discover_showed(command):
    found = json.loads(command("discover export.csv -o topics --json").out)
    predicted = pl.read_csv(io.StringIO(command("predict export.csv --model topics").out))["predicted"]
    counts = {topic["name"]: topic["posts"] for topic in found["topics"]} | {None: found["no_topic"]["posts"]}
    assert dict(predicted.value_counts().rows()) == counts


def test_discover_shows_topics_and_looks_inside_one(command):
    whole = json.loads(command("discover labelled.csv --topics 2 -o two --json").out)["topics"][0]
    finer = json.loads(command("discover labelled.csv --json --model two --inside", whole["name"]).out)
    assert finer["posts"] == whole["posts"]
    shown = command("discover export.csv --inside 1")
    assert "Looking inside" in shown.err
    assert "(no topic)" in shown.out


def test_by_splits_the_topics_shares(command):
    found = json.loads(command("discover export.csv --by city --json").out)
    assert {row["topic"] for row in found["shares"]} == {None, *(topic["name"] for topic in found["topics"])}
    assert {row["group"] for row in found["shares"]} == set(pl.read_csv("export.csv")["city"])
    assert "By month" in command("discover export.csv --by month").out


def test_a_topic_s_number_is_the_one_that_was_shown(command):
    shown = json.loads(command("discover export.csv -o topics --json").out)["topics"]
    for number, topic in enumerate(shown[:3], 1):
        finer = command(f"discover export.csv --inside {number} --model topics --json")
        assert json.loads(finer.out)["posts"] == topic["posts"]


def test_discover_adds_to_the_built_in_topics_and_takes_stop_words(command, folder):
    (folder / "words.txt").write_text("مباراة\nالدوري", "utf-8")
    found = json.loads(command("discover labelled.csv --model built-in --stop-words words.txt --json").out)
    sports = next(topic for topic in found["topics"] if topic["name"] == "sports")
    assert not sports["is_new"]
    assert sports["words"]
    assert not {"مباراة", "المباراة", "الدوري", "دوري"} & set(sports["words"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("discover export.csv -o export.csv", "overwrite the input"),
        ("discover export.csv -o -", "standard output"),
        ("discover export.csv -o same --report same", "its own name"),
        ("discover export.csv --model model --inside cooking", 'no topic "cooking"'),
        ("discover export.csv --topics 0", "2 to 200"),
        ("discover keywords.csv", "it takes 20"),
        ("find رياضة export.csv -o export.csv", "overwrite the input"),
        ("find tweets.csv export.csv --examples -o tweets.csv", "overwrite the input"),
        ("find رياضة export.csv -o found.doc", "format"),
        ("find في export.csv", "no word to look for"),
    ],
)
def test_refusals(command, line, cause):
    ended = command(line)
    assert ended.code
    assert cause in " ".join(ended.err.split())


def test_find_writes_the_input_s_columns_and_confidence(command):
    rows = pl.read_csv("labelled.csv").with_columns(confidence=pl.lit("own"))
    rows.write_csv("own.csv")
    ended = command("find", SPORT, "own.csv", "-o", "found.parquet")
    found = pl.read_parquet("found.parquet")
    assert found.columns == ["text", "label", "input_confidence", "confidence"]
    assert found["confidence"].is_sorted(descending=True)
    assert (found["label"] == "sports").mean() > 0.85
    assert f"Wrote {len(found)} of 150 rows" in ended.err


def test_an_absent_subject_gives_a_header_and_a_message(command):
    ended = command("find زغبرتوش labelled.csv")
    assert (ended.code or 0, ended.out) == (0, "text,label,confidence\n")
    assert "seems absent" in ended.err


def test_find_takes_a_file_of_examples(command):
    pl.read_csv("labelled.csv").filter(label="health").head(4).write_csv("some.csv")
    found = pl.read_csv(io.StringIO(command("find some.csv labelled.csv --examples --top 10").out))
    assert found["label"].to_list() == ["health"] * 10


def test_a_terminal_gets_a_summary(command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = command("find", SPORT, "labelled.csv").out
    assert "of 150 rows" in shown
    assert "Telling words" in shown


def test_rows_that_do_not_fit_in_memory_come_back_whole(monkeypatch):
    monkeypatch.setattr(rereading, "BYTES_IN_MEMORY", 500)
    frame = pl.DataFrame({"id": range(100), "text": [f"نص طويل رقم {number}" for number in range(100)]})
    with rereading.rereadable(frame.iter_slices(7), "posts") as frames:
        assert pl.concat(frames()).equals(frame)
        assert pl.concat(frames()).equals(frame)


@pytest.mark.parametrize("file", ["export.csv", "labelled.csv"])
def test_the_report_names_the_topics_with_or_without_dates(command, folder, file):
    topics = json.loads(command(f"discover {file} --json --report out.html").out)["topics"]
    page = (folder / "out.html").read_text("utf-8")
    assert all(topic["name"] in page for topic in topics)
