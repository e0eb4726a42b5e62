import io
from datetime import date, datetime

import openpyxl
import polars as pl
import pytest

from ghirbal.model.storage import from_bytes
from ghirbal.web import posts
from ghirbal.web.dates import Periods, find_dates

TEXTS = ["ذهبت إلى المَدْرَسَةِ", "مدرسه جديده", "والمـدرسة الجديدة", "@Ahmad أهلا", "مباراة اليوم"]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("مدرسة", [0, 1, 2]),
        ("جديدة المدرسه", [1, 2]),
        ("اهلاً", [3]),
        ("@ahmad", [3]),
        ("قطار", []),
        ("(", []),
    ],
)
def test_search_ignores_spelling(start, query, rows):
    tab = start()
    tab.upload("posts.txt", "\n".join(TEXTS).encode())
    assert [post["row"] for post in tab.get("posts", query=query)["posts"]] == rows


def test_matches_are_marked_as_typed(start):
    tab = start()
    tab.upload("posts.txt", f"😀 {TEXTS[0]}".encode())
    [post] = tab.get("posts", query="مدرسه")["posts"]
    assert [post["text"][start:end] for start, end in post["matches"]] == ["المَدْرَسَةِ"]


def test_counts_volume_and_pages_agree(tab, model, tweets):
    labels = model.predict(pl.read_csv(tweets)["text"]).labels
    found = tab.get("posts", limit=200)
    assert found["counts"] == [labels.count(topic or None) for topic in found["topics"]]
    assert [sum(column) for column in zip(*found["volume"]["counts"], strict=True)] == found["counts"]
    dates = [post["date"] for post in found["posts"]]
    assert dates == sorted(dates, reverse=True)
    assert tab.get("posts", offset=7, limit=5)["posts"] == found["posts"][7:12]
    assert tab.get("posts", period=0)["total"] == sum(found["volume"]["counts"][0])


@pytest.mark.parametrize(
    "values",
    [
        ["2025-03-04T10:30:00.000Z", "2025-03-05T10:30:00.000Z"],
        ["2025-03-04 13:30:00+03:00", "2025-03-05 10:30:00+00:00"],
        ["2025-03-04 10:30:00 UTC", "2025-03-05 10:30:00 UTC"],
        ["Tue Mar 04 10:30:00 +0000 2025", "Wed Mar 05 10:30:00 +0000 2025"],
        ["04/03/2025 10:30", "05/03/2025 10:30"],
        ["3/4/2025 10:30 AM", "3/5/2025 10:30 AM"],
        ["3/4/25 10:30", "3/5/25 10:30"],
        [1741084200, 1741170600],
        ["1741084200000", "1741170600000"],
        [datetime(2025, 3, 4, 10, 30), datetime(2025, 3, 5, 10, 30)],
    ],
    ids=lambda values: str(values[0]),
)
def test_dates_as_exports_write_them(values):
    frame = pl.DataFrame({"user_created_at": ["2010-01-01"] * 3, "created_at": [*values, None]})
    expected = [datetime(2025, 3, 4, 10, 30), datetime(2025, 3, 5, 10, 30), None]
    assert find_dates(frame).to_list() == expected


def test_other_columns_are_not_dates():
    assert find_dates(pl.DataFrame({"id": [1741084200], "time": [35], "date": ["soon"]})) is None


@pytest.mark.parametrize(
    ("last", "step", "bars"),
    [(date(2025, 1, 1), "day", 1), (date(2025, 1, 3), "day", 3), (date(2028, 1, 1), "month", 37)],
)
def test_periods_include_the_quiet_ones(last, step, bars):
    periods = Periods(find_dates(pl.DataFrame({"day": [date(2025, 1, 1), None, last]})))
    assert (periods.step, len(periods.starts), periods.of_post.tolist()) == (step, bars, [0, -1, bars - 1])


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
    assert "uploaded-file" not in response.text
    assert tab.get("state")["file"]["name"] == "tweets.csv"


def test_too_many_posts_are_refused(start, tweets, monkeypatch):
    monkeypatch.setattr(posts, "MAX_PAGE_POSTS", 10)
    assert start().upload("tweets.csv", tweets).status_code == 413


def test_downloads_hold_the_corrections(tab, model, tweets):
    original = pl.read_csv(tweets, infer_schema=False)
    tab.post("topic", name="mine")
    tab.post("topic", key="sports", name="games")
    tab.post("label", text=original["text"][3], topic="mine")
    table = pl.read_csv(tab.http.get("/api/download/sorted.csv").content, infer_schema=False)
    assert table.columns == [*original.columns, "predicted", "confidence", "certainty", "reviewed"]
    assert table.select(original.columns).equals(original)
    expected = (
        from_bytes(tab.http.get("/api/download/model.ghirbal").content).predict(original["text"]).labels
    )
    assert "games" in expected
    assert table["predicted"].to_list() == [*expected[:3], "mine", *expected[4:]]


@pytest.mark.parametrize("download", ["sorted", "labels"])
def test_downloads_hold_no_formulas(start, download):
    tab = start()
    tab.upload("posts.csv", "text\n=1+1 هدف\n".encode())
    tab.post("topic", name="=2+2")
    tab.post("label", text="=1+1 هدف", topic="=2+2")
    row = pl.read_csv(tab.http.get(f"/api/download/{download}.csv").content, infer_schema=False).row(0)
    assert "=2+2" in row[1]
    assert not any(cell.startswith("=") for cell in row)
    sheet = openpyxl.load_workbook(io.BytesIO(tab.http.get(f"/api/download/{download}.xlsx").content)).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("=1+1 هدف", "s"), ("=2+2", "s")]
