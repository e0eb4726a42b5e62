import numpy as np
import pytest
from scipy.special import expit, softmax

import ghirbal
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.prediction import SURE
from ghirbal.training.calibration.softmax import calibrate
from ghirbal.training.calibration.thresholds import decide_all, sure_when_precise


def draw(random, rows):
    """Scores whose true probabilities are softmax(3 scores + offsets)."""
    scores = random.normal(size=(rows, 4))
    return scores, (3 * scores + [1, 0, 0, -1] + random.gumbel(size=scores.shape)).argmax(axis=1)


def decider_for(scores, targets, stream=None, columns=(0, 1, 2, 3)):
    found = calibrate(scores, targets, 3, stream)
    decider = OneTopic(
        topic_of_column=np.int32(columns),
        inverse_temperature=found.inverse_temperature,
        offsets=found.offsets,
    )
    return sure_when_precise(decider, scores, targets[:, None] == np.arange(max(columns) + 1), stream, 0.9)


def test_the_true_probabilities_are_recovered():
    fitted = calibrate(*draw(np.random.default_rng(0), 20_000), usual=1)
    assert fitted.inverse_temperature == pytest.approx(3, abs=0.1)
    np.testing.assert_allclose(fitted.offsets - fitted.offsets.mean(), [1, 0, 0, -1], atol=0.1)


def test_so_are_those_of_several_topics():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 2))
    fitted = calibrate(scores, random.random(scores.shape) < expit(2 * scores + [1, -2]))
    assert [fitted.inverse_temperature, *fitted.offsets] == pytest.approx([2, 1, -2], abs=0.1)


def test_a_streams_shares_are_recovered_from_balanced_labels():
    random = np.random.default_rng(0)
    classes, targets = random.choice(3, 6000, p=[0.25, 0.05, 0.7]), np.arange(400) % 2
    scores, stream = (np.eye(3)[rows] + random.normal(0, 0.35, (len(rows), 3)) for rows in (targets, classes))
    assert calibrate(scores, targets, stream=stream).mix == pytest.approx([0.25, 0.05, 0.7], abs=0.025)


def test_favouring_small_topics_raises_their_recall_and_says_for_which_mix():
    scores, truth = draw(np.random.default_rng(0), 20_000)
    plain = calibrate(scores, truth)
    favoured = plain.favouring_small_topics(4)
    before, after = (np.mean(one.logits(scores[truth == 3]).argmax(axis=1) == 3) for one in (plain, favoured))
    assert after > before + 0.02
    reweighted = plain.posteriors(scores) * favoured.mix / plain.mix
    np.testing.assert_allclose(
        favoured.posteriors(scores), reweighted / reweighted.sum(axis=1, keepdims=True)
    )


def test_the_promise_holds_on_new_rows_with_450_labels():
    random = np.random.default_rng(0)
    scores, truth = draw(random, 20_000)
    precisions, shares = [], []
    for _ in range(40):
        decided = decide_all(decider_for(*draw(random, 450)), scores)
        sure = decided.certainty_ids == SURE
        precisions.append(np.mean(decided.topic_ids[sure] == truth[sure]))
        shares.append(sure.mean())
    assert np.mean(np.array(precisions) >= 0.9) >= 0.85
    assert min(precisions) > 0.87
    assert np.mean(shares) > 0.5


def test_caution_keeps_the_promise_where_off_topic_texts_look_much_like_a_topic():
    random = np.random.default_rng(0)

    def scored(nearness):
        return np.outer(nearness + random.normal(0, 0.5, len(nearness)), [0.5, -0.5])

    # The second kind is a neighbouring subject.
    kinds = random.choice([1, 0.4, -1], 9000, p=[0.25, 0.07, 0.68])
    stream = scored(kinds)
    decider = decider_for(scored(np.ones(300)), np.zeros(300, np.int64), stream, columns=(0, -1))
    sure = decide_all(decider, stream).certainty_ids == SURE
    assert np.mean(kinds[sure] == 1) >= 0.9
    assert sure.sum() > 500


def test_decisions_are_a_softmax():
    scores, truth = draw(np.random.default_rng(0), 100)
    decider = decider_for(scores, truth)
    decided, expected = (
        decide_all(decider, scores),
        softmax(decider.inverse_temperature * scores + decider.offsets, axis=1),
    )
    np.testing.assert_allclose(decided.posteriors[:, :-1], expected)
    np.testing.assert_allclose(decided.confidence, expected.max(axis=1), atol=1e-6)


@pytest.mark.parametrize("method", ["auto", "tfidf"])
def test_shuffled_labels_make_nothing_sure(labelled_posts, method):
    texts, labels = labelled_posts
    model = ghirbal.train(texts, np.random.default_rng(0).permutation(labels), method)
    assert "sure" not in model.predict(texts).certainty
    assert "none will be sure" in model.summary["notes"][0]


def test_a_doubtful_answer_is_never_sure_however_clear_the_rest():
    scores = np.vstack([np.eye(4)] * 50 + [np.eye(4) * 0.01])
    assert decider_for(scores, scores.argmax(axis=1)).threshold == 0.75
