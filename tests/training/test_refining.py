import pickle

import numpy as np
import pytest

import ghirbal
from ghirbal.errors import InputError

RECIPES = [
    "وصفة كعكة بالشوكولاتة والزبدة",
    "طريقة طبخ الدجاج بالفرن مع البهارات",
    "أطيب حلويات بالسكر والدقيق",
]


@pytest.fixture(params=["auto", "tfidf"])
def model(request, auto_model, labelled_posts):
    return auto_model if request.param == "auto" else ghirbal.train(*labelled_posts, method="tfidf")


def test_a_new_topic_is_learnt_and_the_old_ones_stay(model, labelled_posts):
    texts, labels = labelled_posts
    refined = pickle.loads(pickle.dumps(ghirbal.refine(model, RECIPES, ["cooking"] * 3, texts)))
    assert refined.topics == [*model.topics, "cooking"]
    assert refined.predict([*RECIPES, "وصفة طبخ الأرز باللحم"]).labels == ["cooking"] * 4
    assert np.mean(np.array(refined.predict(texts).labels) == labels) > 0.95
    assert refined.telling_words(1)["cooking"]


def test_three_posts_teach_a_topic_though_the_model_was_clear_about_its_like(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    recalls = []
    for topic in np.unique(labels):
        own, lacking = (
            texts[labels == topic],
            ghirbal.train(texts[labels != topic], labels[labels != topic], task="closed"),
        )
        refined = ghirbal.refine(lacking, own[:3], [topic] * 3, texts)
        recalls.append(refined.predict(own[3:]).labels.count(topic) / len(own[3:]))
    assert np.mean(recalls) > 0.9


def test_a_large_pool_does_not_drown_the_corrections(keyword_rows, labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    health = texts[labels == "health"]
    pool = [f"{one} {other}" for one in health for other in health]
    refined = ghirbal.refine(ghirbal.train(*keyword_rows), health, ["technology"] * len(health), pool)
    assert refined.predict(health).labels.count("technology") > len(health) / 2


def test_one_correction_changes_its_text_and_little_else(auto_model, labelled_posts):
    text = "النادي يبيع أسهمه للمستثمرين بعد المباراة"
    other = "economy" if auto_model.predict([text]).labels == ["sports"] else "sports"
    refined = ghirbal.refine(auto_model, [text], [other])
    assert refined.predict([text]).labels == [other]
    assert np.mean(np.array(refined.predict(labelled_posts[0]).labels) == labelled_posts[1]) > 0.95
    why = refined.explain(text)
    assert why.baseline + sum(part.share for part in why.words + why.related) == pytest.approx(
        why.score, abs=1e-5
    )


def test_one_post_of_no_topic_casts_no_doubt_on_the_rest(labelled_posts, unlabelled_posts):
    model = ghirbal.train(*labelled_posts, task="closed")
    refined = ghirbal.refine(model, ["صباح الخير"], [ghirbal.NO_TOPIC])
    assert refined.predict(["صباح الخير"]).labels == [None]
    openings = [" ".join(text.split()[:3]) for text in unlabelled_posts]
    assert refined.posteriors(openings)[:, -1].mean() < 0.03


def test_enough_labels_earn_the_built_in_topics_a_promise(labelled_posts):
    refined = ghirbal.refine(ghirbal.load(), *labelled_posts)
    assert refined.summary["promised_precision"] == 0.9
    assert refined.arabic_names["health"] == "صحة"


def test_rows_that_the_model_was_trained_on_earn_no_promise(labelled_posts):
    texts, shuffled = labelled_posts[0], np.random.default_rng(0).permutation(labelled_posts[1])
    refined = ghirbal.refine(ghirbal.train(texts, shuffled), texts, shuffled)
    assert (refined.promise.sure_share, refined.summary["macro_f1"]) == (0, None)
    assert "sure" not in refined.predict(texts).certainty


def test_a_label_in_another_case_is_no_new_topic(auto_model):
    assert ghirbal.refine(auto_model, ["سعر النفط"], ["Economy"]).topics == auto_model.topics


def test_no_usable_correction_is_an_error(auto_model):
    with pytest.raises(InputError, match="No correction"):
        ghirbal.refine(auto_model, ["", "نص"], ["sports", None])


def test_renaming_keeps_answers_and_refuses_clashes(auto_model):
    assert auto_model.renamed({"sports": "رياضة"}).predict(["مباراة الدوري"]).labels == ["رياضة"]
    for names in ({"sports": "health"}, {"weather": "طقس"}, {"sports": None}, {"sports": " "}):
        with pytest.raises(InputError):
            auto_model.renamed(names)
