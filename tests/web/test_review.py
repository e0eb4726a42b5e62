import random

import numpy as np
import pytest

import ghirbal
from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE, Prediction
from ghirbal.model.storage import from_bytes
from ghirbal.web.usefulness import review_order

COFFEE = ["قهوة الصباح بالهيل", "أحب القهوة المرة", "فنجان قهوة تركية", "تحميص حبوب القهوة"]


def test_a_correction_moves_the_post_and_leaves_the_queue(tab):
    first, second, *_ = tab.post("queue", skipped=[])
    assert first["status"] == "unsure"
    assert tab.post("queue", skipped=[first["row"]])[0] == second
    tab.post("topic", name="mine")
    tab.post("label", text=first["text"], topic="mine")
    assert [post["row"] for post in tab.get("posts", topic="mine")["posts"]] == [first["row"]]
    assert tab.post("queue", skipped=[])[0] == second
    tab.post("undo")
    assert tab.post("queue", skipped=[])[0] == first


def order_of(certainty, confidence, groups, lengths):
    prediction = Prediction("a", np.zeros(len(groups), int), np.array(confidence), np.array(certainty))
    return review_order(prediction, np.array(groups), np.array(lengths))


def test_unsure_posts_come_first_with_no_repeats_or_empty_ones():
    certainty = [SURE, UNKNOWN, UNKNOWN, UNSURE, UNSURE]
    assert order_of(certainty, [0.9, 0, 0, 0.5, 0.5], [0, 1, 2, 3, 3], [9, 9, 0, 9, 9]).tolist() == [3, 1, 0]


@pytest.mark.parametrize("advantage", ["doubt", "length", "repeats"])
def test_the_more_useful_half_leads(advantage):
    rows = np.arange(200)
    if advantage == "repeats":
        rows = np.append(rows, np.tile(rows[100:], 3))
    confidence = np.where(rows < 100, 0.7, 0.4 if advantage == "doubt" else 0.7)
    lengths = np.where(rows < 100, 4, 8 if advantage == "length" else 4)
    assert order_of([UNSURE] * len(rows), confidence, rows, lengths)[:30].min() >= 100


def test_each_tab_undoes_its_own_changes(tab):
    other = tab.another("second")
    one, two = (post["text"] for post in tab.get("posts", limit=2)["posts"])
    tab.post("label", text=one, topic="sports")
    tab.post("label", text=one, topic="health")
    other.post("topic", key="sports", name="games")
    other.post("label", text=two, topic="sports")
    tab.post("undo")
    assert other.reviewed() == {one: "sports", two: "sports"}
    assert not tab.post("undo")["can_undo"]
    assert tab.attempt("undo").status_code == 400
    assert other.reviewed() == {two: "sports"}
    assert "games" in tab.names()


def test_names_stay_distinct(tab, model):
    for name in ("health", " Health ", model.arabic_names["health"]):
        assert "already" in tab.attempt("topic", name=name).json()["detail"]
        assert "already" in tab.attempt("topic", key="sports", name=name).json()["detail"]
    tab.post("topic", key="sports", name="games")
    assert tab.predict("مباراة كرة القدم") == ["games"]
    tab.another("second").post("topic", name="sports")
    tab.post("undo")
    assert {"sports", "sports (2)"} <= set(tab.names())


def test_retraining_learns_a_new_topic_keeps_the_rest_and_can_be_undone(tab, model, labelled):
    before = tab.predict(*labelled)
    tab.post("topic", name="coffee")
    for text in COFFEE:
        tab.post("label", text=text, topic="coffee")
    state = tab.retrain()
    assert (state["not_learnt"], state["quality"]["after"]) == (0, None)
    assert tab.predict("رائحة القهوة في الفنجان") == ["coffee"]
    assert np.mean(np.array(tab.predict(*labelled)) == before) > 0.9

    for _ in range(len(COFFEE) + 1):
        tab.post("undo")
    tab.retrain()
    assert tab.predict(*labelled) == before
    assert tab.names() == model.topics


@pytest.mark.parametrize("name", ["Sports", "رياضة"])
def test_a_new_topic_with_anothers_old_name_is_learnt_apart(tab, model, name):
    assert model.arabic_names["sports"] == "رياضة"
    tab.post("topic", key="sports", name="games")
    tab.post("topic", name=name)
    for text in COFFEE:
        tab.post("label", text=text, topic=name)
    tab.retrain()
    assert tab.predict("رائحة القهوة في الفنجان", "مباراة كرة القدم") == [name, "games"]
    downloaded = from_bytes(tab.http.get("/api/download/model.ghirbal").content)
    assert downloaded.arabic_names["health"] == model.arabic_names["health"]


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_estimate_is_held_out(start, labelled, shuffled):
    """Labels at random can be learnt by heart, but not foretold. Repeats must not leak them."""
    texts, labels = list(labelled)[:60], [f"my {label}" for label in labelled.values()][:60]
    if shuffled:
        random.Random(0).shuffle(labels)
    rows = [
        f'"{prefix}{text}",{label}'
        for text, label in zip(texts, labels, strict=True)
        for prefix in ("", "RT @a: ")
    ]
    tab = start(ghirbal.train(["رياضة مباراة", "طبخ وصفة"], ["games", "cooking"]))
    tab.upload("labelled.csv", "\n".join(["text,label", *rows]).encode())
    tab.post("import-labels")
    quality = tab.retrain()["quality"]
    assert (quality["labels"], quality["before"]) == (60, 0)
    assert quality["after"] < 0.35 if shuffled else quality["after"] > 0.45


def test_starting_from_keywords(tab, model):
    topics = [{"name": "ball", "words": "مباراة دوري هدف"}, {"name": "money", "words": "أسعار بنك اقتصاد"}]
    for bad in (topics[:1], [topics[0]] * 2, [topics[0], {"name": "x", "words": "؟!"}]):
        assert tab.attempt("keywords", topics=bad).status_code == 400
    tab.post("keywords", topics=topics)
    tab.settled()
    assert tab.names() == ["ball", "money"]
    assert tab.predict("فاز الفريق بالبطولة", "ارتفاع التضخم والفائدة") == ["ball", "money"]
    tab.post("undo")
    tab.settled()
    assert tab.names() == model.topics
