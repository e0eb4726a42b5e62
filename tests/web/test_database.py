import io
import os
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.model.model import from_bytes
from ghirbal.review.database import FORMAT_VERSION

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
    tab.post("add", name="mine")
    tab.post("rename", key="ball", name="كرة")
    texts = [post["text"] for post in tab.get("posts")["posts"]]
    tab.label(texts[0], "mine")
    tab.retrain()
    tab.label(texts[1], "ball")
    before = tab.get("state"), tab.get("posts"), tab.predict(*texts)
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
    tab.label("خبر أول\r\nفي سطرين", "health")
    tab = start()
    tab.upload("b.txt", "خبر جديد\nخبر ثان\nخبر أول في سطرين\n".encode())
    assert tab.reviewed() == {"خبر أول في سطرين": "health"}


def test_two_servers_and_many_tabs_lose_nothing(start):
    tabs = [start(), start()]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: tabs[n % 2].label(f"خبر {n}", "health"), range(24)))
    assert [tab.get("state")["labels"] for tab in tabs] == [24, 24]


def test_reading_alone_makes_no_file(tab, tmp_path):
    tab.get("posts")
    assert list(tmp_path.iterdir()) == []


def test_a_change_that_cannot_be_saved_is_refused(start, tmp_path):
    tab = start(database=tmp_path / "missing" / "review.db")
    assert "Nothing was saved" in tab.attempt("label", text="خبر", topics=["health"]).json()["detail"]
    assert tab.get("state")["labels"] == 0


def test_another_starting_model_keeps_the_corrections_but_not_the_retraining(start, caplog):
    tab = start(ghirbal.train(["رياضة مباراة", "طبخ وصفة"], ["games", "cooking"]))
    tab.label("هدف رائع", "games")
    tab.retrain()
    tab = start(ghirbal.train(["رياضة مباراة", "طبخ وصفة"], ["a", "b"]))
    assert "another starting model" in caplog.text
    assert tab.predict("مباراة") == ["a"]
    assert (tab.names(), tab.get("state")["training"]) == (["a", "b", "games"], "outdated")


def test_a_starting_model_is_known_however_it_was_zipped(start, auto_model):
    tab = start(auto_model)
    tab.label("هدف رائع", auto_model.topics[0])
    tab.retrain()
    with (
        zipfile.ZipFile(io.BytesIO(auto_model.to_bytes())) as old,
        zipfile.ZipFile(data := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    state = start(from_bytes(data.getvalue())).get("state")
    assert (state["training"], state["not_learnt"]) == (None, 0)


def test_the_downloaded_model_takes_up_the_same_review(tab, start):
    tab.label("سعر النفط", "economy")
    for key, name in [("economy", "اقتصاد"), ("sports", "other"), ("health", "sports"), ("sports", "health")]:
        tab.post("rename", key=key, name=name)
    tab.post("merge", key="travel", into="culture")
    downloaded, names = tab.model(), tab.names()
    for _ in range(2):
        tab = start(downloaded)
        assert tab.names() == names
        assert tab.predict("مباراة كرة القدم") == ["health"]
        assert "سعر النفط,اقتصاد" in tab.download("labels.csv").decode()
        tab.post("rename", key="crime", name="law")
        names = tab.names()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions.")
def test_only_its_owner_can_read_the_database(start, tmp_path):
    start().post("add", name="mine")
    former = Path(shutil.copyfile(FIXTURES / "review-v1.db", tmp_path / "former.db"))
    start(database=former)
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}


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
        start().post("add", name="mine")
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
    assert tab.download("labels.csv").decode("utf-8-sig").splitlines() == [
        "text,label,reviewed",
        "فاز الفريق في المباراة,كرة,true",
        "رفع البنك سعر الفائدة,money,true",
        "فنجان قهوة بالهيل,coffee,true",
        "تحميص حبوب البن,coffee,true",
    ]
    assert tab.predict("مباراة الفريق", "أسعار البنك", "فنجان قهوة") == ["كرة", "money", "coffee"]
    assert tab.post("undo")["outcome"]["text"] == "تحميص حبوب البن"
    assert start(database=tmp_path / "review-v1.db").get("state")["labels"] == 3


@pytest.mark.parametrize(("version", "orphaned"), [(2, []), (3, ["خبري أنا,mine,true"])])
def test_a_later_database_opens_whole(start, tmp_path, version, orphaned):
    """Every later release must pass this with the files as they are."""
    tab = start(database=Path(shutil.copy(FIXTURES / f"review-v{version}.db", tmp_path)))
    state = tab.get("state")
    assert tab.names() == ["كرة", "money", "coffee", "oil", "gas"]
    assert (state["basis"], state["training"], state["not_learnt"], state["set_aside"]) == (
        "discovery",
        None,
        1,
        2 + len(orphaned),
    )
    assert tab.download("labels.csv").decode("utf-8-sig").splitlines() == [
        "text,label,reviewed",
        "فاز الفريق في المباراة,كرة,true",
        "صباح الخير,no topic,true",
        "رواية جديدة,no topic,true",
        "رفع البنك سعر الفائدة,money,true",
        "مقهى النادي,كرة|coffee,true",
    ]
    aside = tab.download("aside.csv").decode("utf-8-sig").splitlines()
    assert aside[1:] == ["لقاح جديد,health,true", "سعر برميل النفط,energy,true", *orphaned]
    expected = {"مباراة الفريق": "كرة", "أسهم البورصة": "money", "فنجان قهوة": "coffee", "أنبوب الغاز": "gas"}
    assert tab.predict(*expected) == list(expected.values())
    tab.retrain()
    assert tab.predict(*expected) == list(expected.values())


def test_a_version_1_retraining_of_the_starting_model_is_kept(start, tmp_path):
    path = Path(shutil.copy(FIXTURES / "review-v1.db", tmp_path))
    run_sql(path, "DELETE FROM changes WHERE kind = 'keywords'")
    state = start(ghirbal.train(["مباراة دوري", "أسعار بنك"], ["ball", "money"]), database=path).get("state")
    assert (state["training"], state["quality"]["labels"]) == (None, 3)
    assert start(database=path).get("state")["training"] == "outdated"


def test_a_version_1_database_that_cannot_be_written_still_opens(start, monkeypatch, tmp_path):
    connect = sqlite3.connect

    def read_only(path, *rest, **options):
        return connect(path if path == ":memory:" else f"{path.as_uri()}?mode=ro", *rest, uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    tab = start(database=Path(shutil.copy(FIXTURES / "review-v1.db", tmp_path)))
    assert tab.get("state")["labels"] == 4
    assert "Nothing was saved" in tab.attempt("add", name="mine").json()["detail"]


def test_a_damaged_version_1_database_is_left_as_it_is(start, tmp_path):
    path = Path(shutil.copy(FIXTURES / "review-v1.db", tmp_path))
    run_sql(path, "UPDATE changes SET kind = 'other' WHERE id = 9")
    content = path.read_bytes()
    with pytest.raises(InputError, match="damaged"):
        start(database=path)
    assert path.read_bytes() == content
