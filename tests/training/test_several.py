import pickle

import numpy as np
import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.labels import Labels
from ghirbal.training.refining.new_topics import with_new_topics

BOTH = "أصيب لاعب المنتخب في المباراة ونقل إلى المستشفى للعلاج"


@pytest.fixture(scope="module")
def rows(labelled_posts):
    """Each post alone, and joined to another."""
    texts, labels = labelled_posts
    others = np.random.default_rng(0).permutation(len(texts))
    joined = [f"{text} {texts[other]}" for text, other in zip(texts, others, strict=True)]
    sets = [sorted({label, labels[other]}) for label, other in zip(labels, others, strict=True)]
    return texts + joined, [[label] for label in labels] + sets


@pytest.fixture(scope="module")
def model(rows):
    return pickle.loads(pickle.dumps(ghirbal.train(*rows)))


def test_a_text_gets_each_of_its_topics_and_talk_gets_none(model):
    result = model.predict([BOTH, "ارتفاع أسعار النفط والذهب", "ههههه صباح الورد", ""])
    assert result.labels == [["health", "sports"], ["economy"], [], []]
    assert result.no_topic.tolist() == [False, False, True, False]
    assert result.to_polars()["predicted"].to_list() == result.labels
    assert len(model.predict(["ههههه صباح الورد"], always=True).labels[0]) == 1


def test_a_few_words_on_a_topic_get_one(model, labelled_posts):
    openings = [" ".join(text.split()[:2]) for text in labelled_posts[0]]
    assert model.predict(openings).labels.count([]) < 0.13 * len(openings)


def test_confidence_is_the_mean_probability_of_the_topics_given(model):
    result = model.predict([BOTH])
    assert result.confidence[0] == pytest.approx(model.probabilities([BOTH])[result.chosen].mean(), abs=1e-6)


def test_joined_cells_are_the_same_labels_as_lists(model, rows):
    assert ghirbal.train(rows[0], ["|".join(topics) for topics in rows[1]]).to_bytes() == model.to_bytes()


def test_each_topic_can_be_explained(model):
    why = model.explain(BOTH, topic="health")
    assert (why.predicted, why.explained) == (["health", "sports"], "health")
    assert max(why.words, key=lambda word: word.share).word in ("المستشفى", "للعلاج")
    assert why.baseline + sum(part.share for part in why.words + why.related) == pytest.approx(
        why.score, abs=1e-5
    )


def test_corrections_add_a_topic_beside_the_others(model):
    texts = [f"وصفة {dish} صحية لمرضى السكري" for dish in ("كعكة", "شوربة", "سلطة")]
    refined = ghirbal.refine(model, texts, [["cooking", "health"]] * 3)
    assert refined.predict([texts[0], BOTH]).labels == [["health", "cooking"], ["health", "sports"]]


def test_a_new_topic_gets_past_no_topic(labelled_posts):
    texts, labels = map(np.array, labelled_posts)
    is_new = labels == "sports"
    old = ghirbal.train(
        texts[~is_new], [[label, "news"] if label == "politics" else [label] for label in labels[~is_new]]
    )
    grown = with_new_topics(old, texts.tolist(), Labels.of(np.where(is_new, "sports", ghirbal.NO_TOPIC)))
    assert np.mean(grown.predict(texts).chosen[:, -1] == is_new) > 0.97
    assert grown.predict(["ههههه صباح الورد"]).labels == [[]]


def test_topics_merge_and_go(model):
    assert model.merged(["health", "sports"], into="body").predict([BOTH]).labels == [["body"]]
    without = pickle.loads(pickle.dumps(model.without(["health"])))
    assert without.predict([BOTH, "لقاح جديد لعلاج مرضى السكري"]).labels == [["sports"], []]


def test_a_few_rows_are_enough():
    model = ghirbal.train(
        ["مباراة دوري", "مستشفى دواء", "إصابة لاعب وعلاجه"], ["sports", "health", "sports|health"]
    )
    assert model.predict(["مباراة الدوري"]).labels == [["sports"]]
    assert model.promise is None


def test_what_gives_one_topic_says_so(auto_model, rows):
    with pytest.raises(InputError, match="tfidf gives one topic a text"):
        ghirbal.train(*rows, method="tfidf")
    with pytest.raises(InputError, match="the model gives one"):
        ghirbal.refine(auto_model, [BOTH], [["sports", "health"]])


def test_keywords_with_a_stream_give_most_texts_one_topic(keyword_rows, labelled_posts):
    rows = [*keyword_rows[0], "لاعب علاج", "طبخ وصفة"], [*keyword_rows[1], "sports|health", "no topic"]
    model = ghirbal.train(*rows, unlabelled=labelled_posts[0])
    answers = zip(labelled_posts[1], model.predict(labelled_posts[0]).labels, strict=True)
    assert np.mean([[label] == given for label, given in answers]) > 0.75
    assert model.predict(["وصفة طبخ صحية"]).labels == [[]]


def test_keywords_can_share_topics(labelled_posts):
    keywords = (
        ["مباراة دوري لاعب", "مستشفى دواء طبيب", "إصابة لاعب علاج"],
        ["sports", "health", "sports|health"],
    )
    for unlabelled in (None, labelled_posts[0]):
        result = ghirbal.train(*keywords, unlabelled=unlabelled).predict([BOTH, "صباح الخير"])
        assert result.labels == [["health", "sports"], []]
