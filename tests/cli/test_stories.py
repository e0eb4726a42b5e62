import json
from pathlib import Path

import polars as pl
import pytest

BRIDGE = "انهيار جزء من جسر السلام"


def test_the_rows_and_the_list_agree(command):
    printed = json.loads(command("stories export.csv -o marked.csv --json").out)
    posts, marked = (pl.read_csv(name, infer_schema=False) for name in ("export.csv", "marked.csv"))
    assert marked.drop("story").equals(posts) and marked["story"].null_count() > len(posts) / 2
    counts = dict(marked["story"].drop_nulls().value_counts().rows())
    assert counts == {story["id"]: story["posts"] for story in printed}
    for story in printed:
        own = marked.filter(story=story["id"])
        assert story["title"] in own["text"] and story["began"] == own["created_at"].min()
        assert {source["name"] for source in story["sources"]} == set(own["source"])


def test_the_terminal_gets_a_briefing(command):
    shown = " ".join(command("stories export.csv --source city").out.split())
    assert shown.startswith("Broke out") and BRIDGE in shown
    assert "14 posts · 19 to 22 Aug 2025, peak on 19 Aug 2025 · most in Coast" in shown
    assert "one post, 14 times" in shown


def test_a_folder_with_one_more_file_keeps_its_ids_and_tells_what_is_new(command):
    posts = pl.read_csv("export.csv", infer_schema=False)
    Path("days").mkdir()
    posts.filter(pl.col("created_at") < "2025-08-19").write_csv("days/1.csv")
    before = {story["id"] for story in json.loads(command("stories days --json").out)}
    posts.filter(pl.col("created_at") >= "2025-08-19").write_csv("days/2.csv")
    after = json.loads(command("stories days --json --since 2025-08-19").out)
    assert before and {story["id"] for story in after if story["status"] != "new"} == before
    new, _, rest = command("stories days --since 2025-08-19").out.partition("Grew")
    assert "New since 19 Aug 2025" in new and BRIDGE in new and BRIDGE not in rest


def test_an_earlier_runs_column_is_kept_under_another_name(command):
    command("stories export.csv -o first.csv")
    assert "input_story" in command("stories first.csv -o second.csv").err
    second = pl.read_csv("second.csv")
    assert second["story"].equals(second["input_story"])


def test_a_file_with_no_stories_says_so(command):
    ended = command("stories keywords.csv --json --report none.html")
    assert not ended.code and json.loads(ended.out) == [] and "No stories" in ended.err
    assert "No stories" in Path("none.html").read_text("utf-8")


def test_the_report_names_missing_days_and_keeps_posts_as_text(command):
    posts = pl.read_csv("export.csv", infer_schema=False).filter(
        ~pl.col("created_at").str.starts_with("2025-07-2")
    )
    posts.with_columns(
        pl.col("text").str.replace("جسر السلام", "جسر السلام <script>x</script> 0501234567"),
        pl.col("source").str.replace("alshamal_news", "+966 50 765 4321"),
    ).write_csv("edited.csv")
    assert not command("stories edited.csv --report briefing.html --language ar").code
    page = Path("briefing.html").read_text("utf-8")
    assert '<html lang="ar"' in page and "ما الذي حدث" in page and "What happened" in page
    assert "جسر السلام &lt;script&gt;" in page and "<script>" not in page
    assert "0501234567" not in page and "765 4321" not in page
    assert "There are no posts for: 20 to 30 Jul 2025" in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export.csv -o export.csv", "overwrite the input"),
        ("export.csv -o same.csv --report same.csv", "its own name"),
        ("export.csv -o - --json", "standard output"),
        ("export.csv --since soon", 'Cannot read "soon"'),
        ("export.csv --since 2026-01-01", "no posts since 1 Jan 2026"),
        ("labelled.csv --since 2025-01-01", "No post has a date"),
        ("export.csv --source outlet", "outlet"),
    ],
)
def test_mistakes_are_named(command, line, message):
    ended = command(f"stories {line}")
    assert ended.code == 1 and message in ended.err
