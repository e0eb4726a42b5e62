"""Changing the topics themselves, and taking each change back."""

import polars as pl
import pytest

import ghirbal

KEYWORDS = [{"name": "ball", "words": "مباراة دوري هدف"}, {"name": "health", "words": "مرض علاج"}]


def csv_of(labels):
    return pl.DataFrame({"text": list(labels), "label": list(labels.values())}).write_csv().encode()


@pytest.fixture
def posts(start, labelled):
    tab = start()
    tab.upload("labelled.csv", csv_of(labelled)).raise_for_status()
    return tab


def test_merging_and_removing_act_at_once_and_survive_retraining(tab):
    before = tab.counts()
    travel, crime = (tab.posts(topic=key)[0]["text"] for key in ("travel", "crime"))
    tab.label(travel, "travel")
    tab.label(crime, "crime")
    tab.post("merge", key="travel", into="culture")
    tab.post("remove", key="crime")
    assert tab.reviewed() == {travel: "culture", crime: ""}
    assert tab.counts()["culture"] >= before["culture"] + before["travel"]
    assert tab.counts()[""] >= before[""] + before["crime"] - 1
    tab.retrain()
    assert not {"travel", "crime"} & {*tab.names(), *tab.model().topics}

    other = tab.another("second")
    for step in other.get("topics")["steps"]:
        if step["kind"] in ("merge", "remove"):
            other.post("undo", step=step["id"])
    tab.settled()
    assert tab.reviewed() == {travel: "travel", crime: "crime"}
    assert {"travel", "crime"} <= set(tab.model().topics)


def test_the_last_topic_cannot_be_removed(start):
    tab = start(ghirbal.train(["مباراة دوري", "أسعار بنك"], ["ball", "money"]))
    tab.post("remove", key="ball")
    assert tab.attempt("remove", key="money").json()["kind"] == "last_topic"


def test_new_topics_set_other_corrections_aside_and_lose_none(tab):
    texts = [post["text"] for post in tab.posts()]
    for text, topic in zip(texts, ["health", "crime", "travel"], strict=False):
        tab.label(text, topic)
    tab.post("keywords", topics=KEYWORDS)
    assert (tab.settled()["set_aside"], tab.names()) == (2, ["ball", "health"])
    assert tab.reviewed() == {texts[0]: "health"}
    assert pl.read_csv(tab.download("labels.csv"))["label"].to_list() == ["health"]
    assert pl.read_csv(tab.download("aside.csv"))["label"].to_list() == ["crime", "travel"]
    tab.post("restore")
    assert tab.names() == ["ball", "health", "crime", "travel"]
    tab.post("undo")
    tab.post("starting-model")
    assert len(tab.reviewed()) == 3


def test_the_files_labels_alone_give_the_model_of_train(posts, labelled, unlabelled_posts):
    posts.post("file-labels", afresh=True)
    posts.settled()
    trained = ghirbal.train(list(labelled), list(labelled.values()))
    assert posts.names() == trained.topics
    assert posts.predict(*unlabelled_posts) == trained.predict(unlabelled_posts).labels


def test_agreeing_with_one_answer_in_another_file_changes_nothing(posts, unlabelled_posts):
    posts.post("file-labels", afresh=True)
    accuracy = posts.settled()["quality"]["after"]
    posts.upload("other.txt", "\n".join(unlabelled_posts).encode())
    before, first = posts.predict(*unlabelled_posts), posts.queue()[0]
    posts.post("confirm", text=first["text"], topics=[key for key in first["topics"] if key])
    assert posts.retrain()["quality"]["after"] == pytest.approx(accuracy, abs=0.01)
    assert posts.predict(*unlabelled_posts) == before
    posts.label(first["text"], "culture" if first["topics"] == ["sports"] else "sports")
    posts.retrain()
    assert sum(old != new for old, new in zip(before, posts.predict(*unlabelled_posts), strict=True)) <= 6


def test_changed_labels_are_taken_again_but_replace_no_correction_unasked(start):
    tab = start()
    tab.upload("a.csv", csv_of({"خبر أول": "health", "خبر ثان": "health", "خبر ثالث": "crime"}))
    tab.post("file-labels")
    tab.label("خبر ثان", "travel")
    assert tab.attempt("file-labels").json()["kind"] == "no_new_labels"
    tab.upload("a.csv", csv_of({"خبر أول": "crime", "خبر ثان": "health", "خبر ثالث": "crime"}))
    tab.post("file-labels")
    assert list(tab.reviewed().values()) == ["crime", "travel", "crime"]
    assert tab.get("file-labels")["disputed"] == 1
    tab.post("file-labels", overrule=True)
    assert list(tab.reviewed().values()) == ["crime", "health", "crime"]


def test_discovered_topics_are_pythons_and_outlast_the_file(posts, start, labelled, model):
    expected = ghirbal.discover(list(labelled), 5)
    posts.post("discover", count=5)
    posts.settled()
    assert posts.names() == expected.model.topics
    assert posts.predict(*labelled) == expected.labels
    tab = start()
    tab.label("خبر عابر", tab.get("state")["topics"][0]["key"])
    tab.retrain()
    assert tab.model().topics == expected.model.topics


def test_a_split_divides_one_topic_and_leaves_the_rest(start, labelled, auto_model):
    both = auto_model.topics[:2]
    tab = start(auto_model.merged(both, "both"))
    tab.upload("labelled.csv", csv_of(labelled))
    before = tab.counts()
    tab.post("split", key="both", count=2)
    tab.settled()
    after = tab.counts()
    parts = [key for key in after if key not in before]
    assert (len(parts), "both" in after) == (2, False)
    for key in parts:
        given = [labelled[post["text"]] for post in tab.posts(topic=key)]
        assert max(map(given.count, both)) > 0.7 * len(given) > 5
    assert all(abs(after[key] - before[key]) <= 2 for key in auto_model.topics[2:])
    words = tab.model().telling_words(5)
    for key in parts:
        assert tab.predict(*words[key]).count(key) >= 4
    tab.post("undo")
    assert tab.counts() == before


def test_a_search_becomes_a_topic(posts):
    found = {post["row"] for post in posts.posts(query="سعر")}
    assert (
        posts.attempt("add-from-selection", name="none", filters={"query": "قققق"}).json()["kind"]
        == "no_match"
    )
    before = posts.posts()
    stale = posts.attempt(
        "add-from-selection", name="prices", filters={"query": "سعر"}, file="an earlier one"
    )
    assert stale.json()["kind"] == "other_file"
    posts.post("add-from-selection", name="prices", filters={"query": "سعر"})
    assert posts.settled()["labels"] == 0
    given = {post["row"] for post in posts.posts(topic="prices")}
    assert found <= given and 0 < len(given) < len(found) + 10
    kept = [(old, new) for old, new in zip(before, posts.posts(), strict=True) if new["row"] not in given]
    assert sum((old["topics"], old["status"]) != (new["topics"], new["status"]) for old, new in kept) <= 4


def test_the_keyword_form_suggests_no_word_of_another_row(posts):
    posts.post("keywords", topics=KEYWORDS)
    posts.settled()
    posts.post("add-from-selection", name="league", filters={"query": "الدوري"})
    posts.settled()
    rows = dict(posts.get("keywords"))
    assert rows["league"] and "دوري" not in rows["league"]


def test_a_new_topic_outlasts_corrections_and_merges_on_a_model_of_the_files_labels(start, labelled):
    tab = start()
    tab.upload(
        "labelled.csv",
        csv_of({text: label if "سعر" not in text else None for text, label in labelled.items()}),
    )
    tab.post("file-labels", afresh=True)
    tab.post("add-from-selection", name="prices", filters={"query": '"سعر"'})
    tab.settled()
    found = [post["text"] for post in tab.posts(query='"سعر"')]
    tab.label(found[0], "prices")
    tab.post("merge", key="prices", into="sports")
    tab.retrain()
    assert tab.predict(*found) == ["sports"] * len(found)
