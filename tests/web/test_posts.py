import io
import subprocess
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import ghirbal
from ghirbal.files import read_labelled
from ghirbal.web import posts

TEXTS = ["ذهبت إلى المَدْرَسَةِ"]


def dated(start, *dates):
    tab = start()
    frame = pl.DataFrame({"date": dates, "text": [f"مباراة كرة رقم {row}" for row in range(len(dates))]})
    tab.upload("posts.csv", frame.write_csv().encode()).raise_for_status()
    return tab


def test_matches_are_marked_as_typed(start):
    tab = start()
    tab.upload("posts.txt", f"😀 {TEXTS[0]}".encode())
    [post] = tab.get("posts", query="مدرسه")["posts"]
    assert [post["text"][start:end] for start, end in post["matches"]] == ["المَدْرَسَةِ"]


def test_counts_volume_and_pages_agree(tab, model, tweets):
    labels = model.predict(pl.read_csv(tweets)["text"]).labels
    found = tab.get("posts", limit=200)
    assert found["counts"][:-2] == [labels.count(topic) for topic in found["topics"][:-2]]
    assert sum(found["counts"][-2:]) == labels.count(None)
    assert [sum(column) for column in zip(*found["volume"]["counts"], strict=True)] == found["counts"]
    dates = [post["date"] for post in found["posts"]]
    assert dates == sorted(dates, reverse=True)
    assert tab.get("posts", offset=7, limit=5)["posts"] == found["posts"][7:12]
    assert tab.get("posts", period=0)["total"] == sum(found["volume"]["counts"][0])


@pytest.mark.parametrize("days", [3, 900])
def test_one_day_can_be_chosen_in_a_file_of_any_length(start, days):
    tab = dated(start, *(datetime(2025, 1, 1, 9) + timedelta(hours=12 * half) for half in range(2 * days)))
    day = tab.get("posts", since="2025-01-02T00:00:00", until="2025-01-02T23:59:59.999")
    assert (day["total"], day["volume"]["step"], len(day["volume"]["totals"])) == (2, "hour", 24)
    by_day = tab.get("posts", step="day", period=1)
    assert (by_day["total"], set(by_day["volume"]["totals"])) == (2, {2})
    assert sum(tab.get("posts", step="hour")["volume"]["totals"]) == 2 * days


def test_a_stray_date_sets_no_scale_and_is_counted(start):
    days = [datetime(2025, 3, 1) + timedelta(days=day // 3) for day in range(60)]
    tab = dated(start, datetime(2009, 5, 1), None, *days)
    volume = tab.get("posts", step="day")["volume"]
    assert (volume["step"], volume["totals"], volume["outside"], volume["undated"]) == ("day", [3] * 20, 1, 1)
    assert tab.get("posts", since="2009-01-01T00:00:00")["volume"]["outside"] == 0
    assert tab.get("posts", since="2030-01-01T00:00:00")["total"] == 0


def test_shares_are_those_of_python(tab, model, tweets):
    table = pl.read_csv(tweets)
    expected = ghirbal.shares(table["text"], model, "day", table[tab.get("state")["file"]["chosen"]["date"]])
    shares = tab.get("shares", step="day")
    assert [share for share, _, _ in shares["overall"]] == pytest.approx(expected.overall.share, abs=1e-4)
    assert tab.get("shares", query="قققق") is None


def test_the_posts_drawn_at_random_correct_the_shares_before_and_after_retraining(start, labelled):
    """The reviewer calls every post of sports "travel", which the model does not."""
    (tab := start()).upload("posts.txt", "\n".join(labelled).encode())
    texts = list(labelled)

    def travel():
        shares = tab.get("shares")
        return shares["sample"], shares["overall"][shares["topics"].index("travel")][0]

    assert travel()[1] < 0.05
    order = ghirbal.review_order(texts)
    for row in order.rows[order.random][:30]:
        tab.label(texts[row], *["travel"] if labelled[texts[row]] == "sports" else [])
    before = travel()
    tab.retrain()
    assert before[0] >= 25 and before[1] > 0.08
    assert travel() == pytest.approx(before, abs=0.02)


def test_other_columns_and_sheets_can_be_chosen(start):
    book = openpyxl.Workbook()
    book.active.append(["text", "reply", "sent", "seen"])
    book.active.append(["فاز المنتخب في المباراة أمس", "شكرا لكم", "2025-03-01", "2025-04-01"])
    book.create_sheet("old").append(["body"])
    book["old"].append(["خبر قديم"])
    book.save(data := io.BytesIO())
    tab = start()
    tab.upload("book.xlsx", data.getvalue()).raise_for_status()
    file = tab.get("state")["file"]
    assert (file["chosen"]["text"], file["sheets"], file["sheets_read"]) == (
        "text",
        ["Sheet", "old"],
        ["Sheet"],
    )
    tab.attempt("reopen", text="reply", date="seen", label="").raise_for_status()
    assert [(post["text"], post["date"]) for post in tab.posts()] == [("شكرا لكم", "2025-04-01T00:00:00")]
    tab.attempt("reopen", sheet="old").raise_for_status()
    assert [post["text"] for post in tab.posts()] == ["خبر قديم"]


def test_an_upload_never_reaches_the_disk(start, tweets, monkeypatch, tmp_path):
    pl.read_csv(tweets).write_excel(book := io.BytesIO())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    for name, content in [("tweets.csv", tweets), ("tweets.xlsx", book.getvalue())]:
        assert start().upload(name, content).status_code == 204


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("../../تقرير.csv", b"a,b\n1,2\n", {"text": "body"}),
        ("empty.csv", b"text\n", {}),
        ("broken.xlsx", b"PK\3\4 not a sheet", {}),
        ("x.csv", b"text\nhello\n", {"encoding": "nonsense"}),
    ],
)
def test_a_bad_upload_is_explained_and_keeps_the_open_file(tab, name, content, options):
    response = tab.upload(name, content, **options)
    assert response.status_code == 400
    assert response.json()["kind"]
    assert tab.get("state")["file"]["name"] == "tweets.csv"


def test_too_many_posts_are_refused(start, tweets, monkeypatch):
    monkeypatch.setattr(posts, "MAX_PAGE_POSTS", 10)
    assert start().upload("tweets.csv", tweets).status_code == 413


def test_downloads_hold_the_corrections(tab, model, tweets):
    original = pl.read_csv(tweets, infer_schema=False)
    tab.post("add", name="mine")
    tab.post("rename", key="sports", name="games")
    tab.label(original["text"][3], "mine")
    table = pl.read_csv(tab.download("sorted.csv"), infer_schema=False)
    assert table.columns == [*original.columns, "predicted", "confidence", "certainty", "reviewed"]
    assert table.select(original.columns).equals(original)
    expected = tab.model().predict(original["text"]).labels
    assert "games" in expected
    assert table["predicted"].to_list() == [*expected[:3], "mine", *expected[4:]]


@pytest.mark.parametrize("download", ["sorted", "labels"])
def test_downloads_hold_no_formulas(start, download):
    tab = start()
    tab.upload("posts.csv", "text\n=1+1 هدف\n".encode())
    tab.post("add", name="=2+2")
    tab.label("=1+1 هدف", "=2+2")
    row = pl.read_csv(tab.download(f"{download}.csv"), infer_schema=False).row(0)
    assert "=2+2" in row[1]
    assert not any(cell.startswith("=") for cell in row)
    sheet = openpyxl.load_workbook(io.BytesIO(tab.download(f"{download}.xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("=1+1 هدف", "s"), ("=2+2", "s")]


def test_a_spreadsheet_program_reads_the_excel_download_as_it_was_meant(start, program, tmp_path):
    texts = ["=1+1 هدف", "سطر أول\nسطر ثان 😀", '+966 "عاجل"', "007"]
    (tab := start()).upload("posts.csv", pl.DataFrame({"text": texts}).write_csv().encode())
    tab.post("add", name="=2+2")
    tab.label(texts[0], "=2+2")
    (tmp_path / "sorted.xlsx").write_bytes(tab.download("sorted.xlsx"))
    as_utf8_csv = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run([program("soffice"), profile, *as_utf8_csv, "sorted.xlsx"], cwd=tmp_path, check=True)
    shown = pl.read_csv(tmp_path / "sorted.csv", infer_schema=False)
    assert (shown["text"].to_list(), shown["predicted"][0]) == (texts, "=2+2")


def test_the_filtered_posts_download_as_listed(tab):
    listed = tab.posts(topic="sports", since="2025-03-05T00:00:00")
    table = pl.read_csv(tab.download("filtered.csv", topic="sports", since="2025-03-05T00:00:00"))
    assert table["text"].to_list() == [post["text"] for post in listed] != []


def test_the_report_has_the_present_names(tab):
    tab.post("rename", key="sports", name="ألعاب <b>")
    for report in ("report.html", "stories.html"):
        assert "ألعاب &lt;b&gt;" in tab.download(report, language="ar").decode()


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_a_topic_keeps_its_name_through_downloads_and_training(tab, tmp_path, extension):
    names = ["دين", "Sports", "N/A", "null", "Arts, Culture", "Arts", "Culture", "[1]", "+"]
    tab.post("keywords", topics=[{"name": name, "words": f"كلمة{place}"} for place, name in enumerate(names)])
    topics = tab.settled()["topics"]
    assert [(topic["name"], topic["arabic"]) for topic in topics] == [(name, None) for name in names]
    assert tab.model().topics == sorted(names)
    for post, topic in zip(tab.posts(), [*topics, None], strict=False):
        tab.label(post["text"], *[topic["key"]] if topic else [])
    (path := tmp_path / f"labels.{extension}").write_bytes(tab.download(path.name))
    read = read_labelled(path)
    assert sorted(ghirbal.train(read.texts, read.labels).topics) == sorted(names)


def test_a_story_has_the_topic_that_the_terminal_gives_it_until_its_posts_are_corrected(start):
    table = pl.read_csv(Path(__file__).parents[2] / "examples/export.csv").select("text", "created_at")
    bridge = ghirbal.stories(*table)[0]
    odd = next(
        row for row in bridge.rows if ghirbal.load().predict([table["text"][int(row)]]).labels == ["travel"]
    )
    table = pl.concat([table, *[table[int(odd)]] * 8])
    tab, expected = start(), {story.id: story.topic for story in ghirbal.stories(*table)}
    tab.upload("export.csv", table.write_csv().encode()).raise_for_status()

    def topics():
        sections = tab.get("stories", limit=50)["sections"]
        return {story["id"]: story["topic"] for section in sections for story in section["stories"]}

    assert topics() == expected and expected[bridge.id] == "crime"
    for text in table["text"][bridge.rows]:
        tab.label(text, "economy")
    assert topics() == expected | {bridge.id: "economy"}
