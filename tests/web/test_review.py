import random

import numpy as np
import pytest

import ghirbal

COFFEE = ["قهوة الصباح بالهيل", "أحب القهوة المرة", "فنجان قهوة تركية", "تحميص حبوب القهوة"]


def test_a_correction_moves_the_post_and_leaves_the_queue(tab):
    first, second, *_ = tab.queue()
    tab.post("add", name="mine")
    tab.label(first["text"], "mine")
    assert [post["row"] for post in tab.posts(topic="mine")] == [first["row"]]
    assert tab.queue()[0] == second
    tab.post("undo")
    assert tab.queue()[0] == first


def test_tabs_are_given_different_posts_until_only_one_is_left(start):
    tab = start()
    tab.upload("posts.txt", "\n".join(COFFEE[:2]).encode())
    other = tab.another("second")
    mine, theirs = tab.queue()[0], other.queue()[0]
    assert mine != theirs
    tab.label(mine["text"])
    assert tab.queue() == [theirs]


def test_copies_follow_a_correction_and_near_repeats_are_offered(start):
    news = "أعلنت الوزارة اليوم عن افتتاح المركز الجديد في العاصمة بحضور عدد كبير من المسؤولين"
    copies = [news, f"RT @a: {news}", f"RT @b: {news[:-12]}…", f"{news} https://t.co/x"]
    tab = start()
    tab.upload("posts.txt", "\n".join([*copies, f"كذب: {news}", "@a", "@b"]).encode())
    tab.label(copies[2], "health")
    tab.label("@a", "crime")
    assert tab.reviewed() == dict.fromkeys(copies, "health") | {"@a": "crime"}
    assert [post["text"] for post in tab.queue()] == [f"كذب: {news}"]
    assert not tab.post("confirm", text=news, topics=["sports"])["outcome"]
    tab.label(news, "travel")
    assert set(tab.reviewed().values()) == {"travel", "crime"}
    tab.post("label", text=copies[1])
    assert list(tab.reviewed()) == ["@a"]


def test_no_topic_is_an_answer_that_the_model_learns(tab):
    texts = ["أين نشاهد بث المباراة", "رابط مشاهدة بث المباراة", "شاهد بث مباراة اليوم"]
    assert tab.predict(*texts) == ["sports"] * 3
    for text in texts:
        tab.label(text)
    tab.retrain()
    assert tab.predict(*texts, "فاز المنتخب بكأس البطولة") == [None, None, None, "sports"]
    assert f"{texts[0]},no topic" in tab.download("labels.csv").decode()


def test_undoing_a_retraining_brings_back_the_model_before_it(tab):
    tab.label(COFFEE[0], "crime")
    first = tab.retrain()["model_id"]
    tab.label(COFFEE[1], "crime")
    tab.retrain()
    for kind, model_id, not_learnt in [("retrain", first, 1), ("labels", first, 0), ("retrain", 0, 1)]:
        state = tab.post("undo")
        assert (state["outcome"]["kind"], state["model_id"], state["not_learnt"]) == (
            kind,
            model_id,
            not_learnt,
        )


def test_an_undo_can_be_taken_back_until_the_next_step(tab):
    tab.label(COFFEE[0], "crime")
    tab.post("remove", key="travel")
    before = tab.retrain()
    for action in ["undo"] * 3 + ["redo"] * 3:
        after = tab.post(action)
    assert [after[name] == before[name] for name in ("topics", "model_id", "labels")] == [True] * 3
    tab.post("undo")
    tab.post("add", name="mine")
    assert tab.attempt("redo").json()["kind"] == "nothing_to_redo"


def test_the_whole_files_accuracy_comes_from_the_random_posts_alone(start, labelled, model):
    tab = start()
    tab.upload("posts.txt", "\n".join(labelled).encode())
    drawn = []
    for turn in range(1, 61):
        post = tab.queue()[0]
        drawn += [post] * (turn % 5 == 0)
        # The doubtful posts are all called wrong, and the random ones right.
        right = [key for key in post["topics"] if key in model.topics]
        state = tab.label(post["text"], *right if turn % 5 == 0 else [] if right else ["crime"])
    estimate = state["file_accuracy"]
    assert estimate["posts"] >= len(drawn)
    assert estimate["accuracy"] == pytest.approx(len(drawn) / estimate["posts"])
    assert estimate["low"] > 0.2
    state = tab.retrain()
    assert state["file_accuracy"]["posts"] == estimate["posts"]
    # Posts picked for being hard back no promise.
    assert state["promised_precision"] is None


def test_each_tab_undoes_its_own_changes(tab):
    other = tab.another("second")
    one, two = (post["text"] for post in tab.get("posts", limit=2)["posts"])
    tab.label(one, "sports")
    tab.label(one, "health")
    other.post("rename", key="sports", name="games")
    other.label(two, "sports")
    tab.post("undo")
    assert other.reviewed() == {one: "sports", two: "sports"}
    tab.post("undo")
    assert "games" in tab.names()
    assert tab.attempt("undo").json()["kind"] == "nothing_to_undo"
    assert other.attempt("redo").json()["kind"] == "nothing_to_redo"
    other.label(two, "health")
    tab.post("redo")
    assert (other.reviewed(), "games" in tab.names()) == ({one: "sports", two: "health"}, True)


def test_names_stay_distinct(tab, model):
    for name in ("health", " Health ", model.arabic_names["health"]):
        assert "already" in tab.attempt("add", name=name).json()["detail"]
        assert "already" in tab.attempt("rename", key="sports", name=name).json()["detail"]
    tab.post("rename", key="sports", name="games")
    assert tab.predict("مباراة كرة القدم") == ["games"]
    tab.another("second").post("add", name="sports")
    tab.post("undo")
    assert {"sports", "sports (2)"} <= set(tab.names())


def test_retraining_learns_a_new_topic_keeps_the_rest_and_can_be_undone(tab, model, labelled):
    before = tab.predict(*labelled)
    tab.post("add", name="coffee")
    for text in COFFEE:
        tab.label(text, "coffee")
    state = tab.retrain()
    assert (state["not_learnt"], state["quality"]["after"]) == (0, None)
    assert tab.predict("رائحة القهوة في الفنجان") == ["coffee"]
    assert np.mean(np.array(tab.predict(*labelled)) == before) > 0.9

    for _ in range(len(COFFEE) + 2):
        tab.post("undo")
    tab.retrain()
    assert tab.predict(*labelled) == before
    assert tab.names() == model.topics


@pytest.mark.parametrize("name", ["Sports", "رياضة"])
def test_a_new_topic_with_anothers_old_name_is_learnt_apart(tab, model, name):
    assert model.arabic_names["sports"] == "رياضة"
    tab.post("rename", key="sports", name="games")
    tab.post("add", name=name)
    for text in COFFEE:
        tab.label(text, tab.get("state")["topics"][-1]["key"])
    tab.retrain()
    assert tab.predict("رائحة القهوة في الفنجان", "مباراة كرة القدم") == [name, "games"]
    downloaded = tab.model()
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
    tab.post("file-labels")
    quality = tab.retrain()["quality"]
    assert (quality["labels"], quality["before"]) == (60, 0)
    assert quality["after"] < 0.35 if shuffled else quality["after"] > 0.45


def test_starting_from_keywords(tab, model):
    topics = [{"name": "ball", "words": "مباراة دوري هدف"}, {"name": "money", "words": "أسعار بنك اقتصاد"}]
    for bad in (
        [{"name": "a|b", "words": "هدف"}],
        [topics[0]] * 2,
        [topics[0], {"name": "x", "words": "؟!"}],
    ):
        assert tab.attempt("keywords", topics=bad).status_code == 400
    tab.post("keywords", topics=topics)
    tab.settled()
    assert tab.names() == ["ball", "money"]
    assert tab.predict("فاز الفريق بالبطولة", "ارتفاع التضخم والفائدة") == ["ball", "money"]
    tab.post("undo")
    tab.settled()
    assert tab.names() == model.topics
