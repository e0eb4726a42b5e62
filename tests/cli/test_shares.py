import json
import re

import polars as pl
import pytest


def test_json_has_a_row_for_each_group_and_topic(command, trained):
    rows = pl.DataFrame(json.loads(command("shares export.csv --model model --by month --json").out))
    assert rows.columns == ["group", "topic", "share", "low", "high", "posts"]
    assert rows["group"].unique(maintain_order=True).to_list() == ["2025-06", "2025-07", "2025-08", "2025-09"]
    assert set(rows["topic"]) == {*trained.topics, None}
    assert rows.group_by("group").agg(pl.sum("share"))["share"].to_list() == pytest.approx([1] * 4)
    assert (rows["low"] <= rows["share"]).all()
    assert (rows["share"] <= rows["high"]).all()
    assert rows.unique("group")["posts"].sum() == len(pl.read_csv("export.csv"))


def test_the_terminal_tells_what_rose_and_why(command):
    shown = command("shares export.csv --by month")
    assert re.search(r"education rose from [^▲▼]* to [\d.]+% \(Sep 2025", " ".join(shown.out.split()))
    assert "#العودة_للمدارس" in shown.out
    assert "leave out its own bias" in shown.err


def test_a_table_by_any_column(command):
    assert not command("shares export.csv --model model --by City --always -o out.csv").code
    rows = pl.read_csv("out.csv")
    assert set(rows["group"]) == {"Capital", "Coast", "North"}
    assert rows.filter(pl.col("topic").is_null())["share"].max() < 0.03


def test_a_report_shows_the_trend_while_the_table_stays_whole(command, folder):
    shown = command("shares export.csv --json --report out.html --language ar")
    assert {row["group"] for row in json.loads(shown.out)} == {"all"}
    page = (folder / "out.html").read_text("utf-8")
    assert '<html lang="ar" dir="rtl">' in page
    assert "سبتمبر \u20682025" in page


@pytest.mark.parametrize("posts", [["فاز الفريق في المباراة"], ["فاز الفريق في المباراة"] * 500])
def test_one_post_gets_a_result_however_often_repeated(command, posts):
    pl.DataFrame({"text": posts}).write_csv("few.csv")
    rows = json.loads(command("shares few.csv --json --report out.html").out)
    assert max(rows, key=lambda row: row["share"])["topic"] == "sports"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("labelled.csv --by week", "no column of dates"),
        ("export.csv --by town", 'no column "town". Found: id, created_at, city, text'),
        ("empty.csv", "empty.csv has no"),
        ("export.csv --by day --by week", "one of each"),
        ("export.csv --weight likes", "Give --weight one of them"),
        ("export.csv --weight city", "no weight"),
        ("export.csv --margin 2", "Add --sample"),
        ("export.csv --sample labelled.csv -o labelled.csv", "overwrite the input"),
        ("export.csv -o export.csv", "overwrite the input"),
        ("export.csv --report export.csv", "overwrite the input"),
    ],
)
def test_refusals_name_the_cause(command, folder, line, message):
    (folder / "empty.csv").write_text("text\n")
    refused = command(f"shares {line}")
    assert refused.code
    assert message in " ".join(refused.err.split())


def test_a_column_by_its_number_and_its_names_unbroken(command):
    names = ["Mediterranean_Coastal_Region", "Digital Transformation"]
    pl.DataFrame({"text": ["سعر النفط", "هدف في المباراة"], "place": names}).write_csv("places.csv")
    shown = command("shares places.csv --by 2").out.split("By group")[1]
    assert set(" ".join(names).split()) <= set(shown.split())


def test_review_draws_a_sample_that_corrects_the_shares(command):
    posts = pl.read_csv("labelled.csv").with_columns(city=pl.int_range(pl.len()) % 2)
    posts.drop("label").write_csv("posts.csv")
    assert "--sample sample.csv" in command("review posts.csv --random --top 90 -o sample.csv").err
    drawn = pl.read_csv("sample.csv")
    assert (drawn.columns, len(drawn)) == (["text", "city", "label"], 90)
    drawn.drop("label").join(posts.drop("city"), "text").write_csv("sample.csv")
    shown = command("shares posts.csv --sample sample.csv --by city --margin 1 --json")
    assert {row["topic"] for row in json.loads(shown.out)} == {*posts["label"], None}
    assert "Posts in it: 90" in shown.err
    assert "For ±1 points in the usual group, label about" in shown.err


def test_of_a_reviewed_file_only_the_random_rows_correct(command):
    pl.read_csv("labelled.csv").with_columns(random=pl.int_range(pl.len()) % 5 == 0).write_csv("reviewed.csv")
    assert "Posts in it: 30" in command("shares labelled.csv --sample reviewed.csv").err


@pytest.mark.parametrize("by", ["month --by city", "city,month"])
def test_a_period_and_a_column_together(command, by):
    assert json.loads(command(f"shares export.csv --by {by} --json").out)[0]["group"] == "Capital, 2025-06"


def test_a_heavy_post_is_named(command):
    posts = pl.read_csv("export.csv")
    posts.with_columns(likes=pl.Series([900] + [1] * (len(posts) - 1))).write_csv("liked.csv")
    shown = command("shares liked.csv --weight Likes --by month").out
    assert "Jun 2025: One post has" in shown
    assert posts["text"][0] in shown
