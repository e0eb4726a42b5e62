import pickle

import numpy as np
import pytest

import ghirbal
from ghirbal.errors import InputError


def test_merged_topics_add_their_probabilities(auto_model, labelled_posts):
    texts = labelled_posts[0]
    merged = pickle.loads(pickle.dumps(auto_model.merged(["politics", "economy"], into="news")))
    before, after = (
        dict(zip(one.topics, one.posteriors(texts).T, strict=False)) for one in (auto_model, merged)
    )
    np.testing.assert_allclose(after["news"], before["politics"] + before["economy"])
    expected = [
        {"politics": "news", "economy": "news"}.get(label, label)
        for label in auto_model.predict(texts).labels
    ]
    assert merged.predict(texts).labels == expected
    assert set(auto_model.telling_words(2)["economy"]) < set(merged.telling_words(4)["news"])
    assert merged.explain("ارتفاع أسعار النفط").predicted == "news"


def test_a_removed_topics_texts_get_no_topic(auto_model, labelled_posts):
    texts, smaller = labelled_posts[0], auto_model.without(["sports"])
    expected = [None if label == "sports" else label for label in auto_model.predict(texts).labels]
    assert smaller.predict(texts).labels == expected
    assert smaller.priors.sum() == pytest.approx(1)
    assert None not in smaller.predict(texts, always=True).labels


def test_an_edited_model_can_be_refined_and_earn_a_promise(labelled_posts):
    texts, labels = labelled_posts
    edited = ghirbal.load().merged(["culture", "entertainment"]).without(["travel"])
    refined = pickle.loads(pickle.dumps(ghirbal.refine(edited, texts, labels)))
    assert refined.topics == edited.topics
    assert refined.promise.precision == 0.9
    assert np.mean(np.array(refined.predict(texts).labels) == labels) > 0.95


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.merged(["sports"]), "two topics or more"),
        (lambda model: model.merged(["sports", "weather"]), 'no topic "weather"'),
        (lambda model: model.without(model.topics), "every topic"),
        (lambda model: model.renamed({"sports": "No topic"}), "Remove the topic instead"),
        (lambda model: model.under_mix([1]), "Give 7 shares"),
    ],
)
def test_impossible_edits_are_named(auto_model, edit, message):
    with pytest.raises(InputError, match=message):
        edit(auto_model)


def test_a_mix_reweighs_the_probabilities_by_bayes_rule(auto_model):
    texts, mix = ["النادي يبيع أسهمه للمستثمرين"], np.array([1, 1, 1, 1, 20, 1, 1]) / 26
    expected = auto_model.posteriors(texts) * mix / auto_model.priors
    np.testing.assert_allclose(auto_model.under_mix(mix).posteriors(texts), expected / expected.sum())


def test_a_name_that_would_read_back_as_two_is_refused(auto_model):
    with pytest.raises(InputError, match="several labels"):
        auto_model.renamed({"sports": "a|b"})


def test_a_mix_is_a_share_for_each_topic(auto_model):
    for mix in ({"sports": 1}, [0] * len(auto_model.priors), None, "sports"):
        with pytest.raises(InputError, match="in a list"):
            auto_model.under_mix(mix)
