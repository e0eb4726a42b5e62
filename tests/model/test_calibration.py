import numpy as np
import pytest
from scipy.special import softmax

import ghirbal
from ghirbal.model.prediction import SURE
from ghirbal.training.calibration.softmax import calibrate, fit_softmax


def draw(random, rows):
    """Scores whose true probabilities are softmax(3 scores + offsets)."""
    scores = random.normal(size=(rows, 4))
    return scores, (3 * scores + [1, 0, 0, -1] + random.gumbel(size=scores.shape)).argmax(axis=1)


def test_the_true_probabilities_are_recovered():
    fitted = fit_softmax(*draw(np.random.default_rng(0), 20_000), usual_sharpness=1)
    assert fitted.sharpness == pytest.approx(3, abs=0.1)
    np.testing.assert_allclose(fitted.offsets, [1, 0, 0, -1], atol=0.1)


def test_two_topics_that_are_mistaken_for_each_other_get_less_confidence():
    scores, truth = draw(np.random.default_rng(0), 5000)
    truth[truth < 2] = np.random.default_rng(1).integers(2, size=np.sum(truth < 2))
    decided = calibrate(scores, truth, 0.9, 3).decide(2 * np.eye(4) + 7, np.ones(4, bool))
    assert decided.confidence[:2].max() < 0.6
    assert decided.confidence[2:].min() > 0.85


def test_the_promise_holds_on_new_rows_with_450_labels():
    random = np.random.default_rng(0)
    scores, truth = draw(random, 20_000)
    precisions, shares = [], []
    for _ in range(40):
        decided = calibrate(*draw(random, 450), 0.9, 3).decide(scores, np.ones(len(scores), bool))
        sure = decided.certainty_ids == SURE
        precisions.append(np.mean(decided.topic_ids[sure] == truth[sure]))
        shares.append(sure.mean())
    assert np.mean(np.array(precisions) >= 0.9) >= 0.85
    assert min(precisions) > 0.87
    assert np.mean(shares) > 0.5


def test_decisions_are_a_softmax():
    scores, truth = draw(np.random.default_rng(0), 100)
    calibration = calibrate(scores, truth, 0.9, 3)
    decided = calibration.decide(scores, np.ones(100, bool))
    expected = softmax(
        calibration.sharpness * scores + scores @ calibration.mixing.reshape(4, 4) + calibration.offsets,
        axis=1,
    )
    np.testing.assert_allclose(decided.posteriors[:, :-1], expected)
    np.testing.assert_allclose(decided.confidence, expected[range(100), decided.topic_ids], atol=1e-6)


@pytest.mark.parametrize("method", ["auto", "tfidf"])
def test_shuffled_labels_make_nothing_sure(labelled_posts, method):
    texts, labels = labelled_posts
    model = ghirbal.train(texts, np.random.default_rng(0).permutation(labels), method)
    assert "sure" not in model.predict(texts).certainty
    assert "none will be sure" in model.summary["notes"][0]


def test_a_doubtful_answer_is_never_sure_however_clear_the_rest():
    scores = np.vstack([np.eye(4)] * 50 + [np.eye(4) * 0.01])
    assert calibrate(scores, scores.argmax(axis=1), 0.9, 4).threshold == 0.75


@pytest.mark.parametrize("by_score", [False, True])
def test_no_answer_is_under_a_third_as_probable_as_another(by_score):
    random = np.random.default_rng(0)
    scores = random.normal(size=(3000, 4))
    truth = (2 * scores + [3, 0, 0, -3] + random.gumbel(size=scores.shape)).argmax(axis=1)
    decided = calibrate(scores, truth, 0.9, 3, by_score).decide(scores, np.ones(3000, bool))
    assert (3 * decided.confidence >= decided.posteriors.max(axis=1) - 1e-5).all()
    assert (decided.topic_ids == scores.argmax(axis=1)).all() == by_score
