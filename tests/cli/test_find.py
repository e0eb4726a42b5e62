import io

import polars as pl
import pytest

QUERY = "الكهرباء OR المنتخب"


def read(text):
    return pl.read_csv(io.StringIO(text))


def test_words_go_by_their_forms_alone_in_the_file_s_order(command):
    posts = pl.read_csv("labelled.csv")
    found = read(command("find", "منتخب OR دوري", "labelled.csv", "--words").out)
    assert found.drop("confidence").equals(posts.filter(pl.col("text").str.contains("منتخب|دوري")))


@pytest.mark.parametrize("by", ["day", "week", "label"])
def test_counts_add_up_to_the_rows(command, by):
    file = "labelled.csv" if by == "label" else "export.csv"
    rows, counts = (read(command("find", QUERY, file, *more).out) for more in ([], ["--by", by]))
    assert counts.columns == ["group", "matches", "posts", "share"]
    assert counts["matches"].sum() == len(rows) > 0
    assert counts["posts"].sum() == len(pl.read_csv(file))
    assert counts["share"].to_list() == pytest.approx((counts["matches"] / counts["posts"]).to_list())


def test_a_terminal_gets_the_counts_too(command, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "Matches" in command("find", QUERY, "export.csv", "--by", "day").out


@pytest.mark.parametrize("line", ["export.csv", "labelled.csv", "labelled.csv --by label"])
@pytest.mark.parametrize("query", [f"{QUERY} OR <b>", "زغبرتوش"])
def test_the_report_has_the_query_as_text_in_both_languages(command, folder, query, line):
    ended = command("find", query, *line.split(), "--report", "out.html")
    page = (folder / "out.html").read_text("utf-8")
    assert not ended.code
    assert query.replace("<b>", "&lt;b&gt;") in page
    assert ("Over time" in page, "عبر الزمن" in page) == (line == "export.csv",) * 2
    assert ("sports" in page) == ("--by" in line)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (['"وزير الصحة', "export.csv"], "not closed"),
        ([QUERY, "labelled.csv", "--by", "day"], "no column of dates"),
        ([QUERY, "export.csv", "--by", "day", "--top", "3"], "top 3"),
        ([QUERY, "export.csv", "--report", "export.csv"], "overwrite the input"),
        (["tweets.csv", "export.csv", "--examples", "--words"], "by meaning"),
    ],
)
def test_refusals(command, arguments, cause):
    ended = command("find", *arguments)
    assert ended.code
    assert cause in " ".join(ended.err.split())
