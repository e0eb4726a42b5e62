import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.web.database import FORMAT_VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_everything_survives_a_killed_server(launch, tmp_path, tweets):
    (tmp_path / "posts").mkdir()
    (tmp_path / "posts/tweets.csv").write_bytes(tweets)
    process, tab, said = launch("posts/tweets.csv")
    assert str(tmp_path / "posts" / "ghirbal.review.db") in said
    topics = [{"name": "ball", "words": "مباراة دوري"}, {"name": "money", "words": "أسعار بنك"}]
    tab.post("keywords", topics=topics)
    tab.settled()
    tab.post("topic", name="mine")
    tab.post("topic", key="ball", name="كرة")
    texts = [post["text"] for post in tab.get("posts")["posts"]]
    tab.post("label", text=texts[0], topic="mine")
    tab.retrain()
    before = tab.post("label", text=texts[1], topic="ball"), tab.get("posts"), tab.predict(*texts)
    process.kill()
    process.wait()

    _, tab, said = launch("posts/tweets.csv")
    assert "retrained" in said
    state = tab.get("state")
    state["file"]["id"] = before[0]["file"]["id"]
    assert (state, tab.get("posts"), tab.predict(*texts)) == before


def test_corrections_follow_posts_into_another_file(start):
    tab = start()
    tab.upload("a.csv", 'text\n"خبر أول\r\nفي سطرين"\nخبر ثان\n'.encode())
    tab.post("label", text="خبر أول\r\nفي سطرين", topic="health")
    tab = start()
    tab.upload("b.txt", "خبر جديد\nخبر ثان\nخبر أول في سطرين\n".encode())
    assert tab.reviewed() == {"خبر أول في سطرين": "health"}


def test_two_servers_and_many_tabs_lose_nothing(start):
    tabs = [start(), start()]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: tabs[n % 2].post("label", text=f"خبر {n}", topic="health"), range(24)))
    assert [tab.get("state")["labels"] for tab in tabs] == [24, 24]


def test_reading_alone_makes_no_file(tab, tmp_path):
    tab.get("posts")
    assert list(tmp_path.iterdir()) == []


def test_a_change_that_cannot_be_saved_is_refused(start, tmp_path):
    tab = start(database=tmp_path / "missing" / "review.db")
    assert "Nothing was saved" in tab.attempt("label", text="خبر", topic="health").json()["detail"]
    assert tab.get("state")["labels"] == 0


def test_another_starting_model_keeps_the_corrections_but_not_the_retraining(start, caplog):
    tab = start(ghirbal.train(["رياضة مباراة", "طبخ وصفة"], ["games", "cooking"]))
    tab.post("label", text="هدف رائع", topic="games")
    tab.retrain()
    tab = start(ghirbal.train(["رياضة مباراة", "طبخ وصفة"], ["a", "b"]))
    assert "another starting model" in caplog.text
    assert tab.predict("مباراة") == ["a"]
    assert (tab.names(), tab.get("state")["not_learnt"]) == (["a", "b", "games"], 1)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"PRAGMA user_version = {FORMAT_VERSION + 1}", "newer Ghirbal"),
        ("PRAGMA application_id = 0", "not a Ghirbal review database"),
        ("UPDATE changes SET details = '['", "damaged"),
        (None, "not a Ghirbal review database"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused_untouched(start, tmp_path, statement, message):
    path = tmp_path / "review.db"
    if statement:
        start().post("topic", name="mine")
        run_sql(path, statement)
    else:
        path.write_text("text,label\n" * 50)
    content = path.read_bytes()
    with pytest.raises(InputError, match=message):
        start()
    assert path.read_bytes() == content


def test_a_version_1_database_opens_whole(start, tmp_path):
    """Every later release must pass this with the file as it is."""
    tab = start(database=Path(shutil.copy(FIXTURES / "review-v1.db", tmp_path)))
    state = tab.get("state")
    assert [(topic["name"], topic["words"]) for topic in state["topics"]] == [
        ("كرة", "مباراة دوري هدف"),
        ("money", "أسعار بنك نفط"),
        ("coffee", None),
    ]
    assert (state["not_learnt"], state["quality"]["labels"], state["can_undo"]) == (1, 3, True)
    assert tab.http.get("/api/download/labels.csv").content.decode("utf-8-sig").splitlines() == [
        "text,label",
        "فاز الفريق في المباراة,كرة",
        "رفع البنك سعر الفائدة,money",
        "فنجان قهوة بالهيل,coffee",
        "تحميص حبوب البن,coffee",
    ]
    assert tab.predict("مباراة الفريق", "أسعار البنك", "فنجان قهوة") == ["كرة", "money", "coffee"]
