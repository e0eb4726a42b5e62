from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import digamma, log_softmax
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordList
from ghirbal.errors import LimitError
from ghirbal.features.stages import decompositions
from ghirbal.features.stages.latent import FOLD_IN_STEPS
from ghirbal.features.stages.term_cache import SLOTS, TermCache
from ghirbal.features.stages.vocabulary import Vocabulary
from ghirbal.features.stages.weighting import MOST_ADDED_TERMS, Weighting, thresholds_to_try
from ghirbal.training.examples import gather_examples
from ghirbal.training.options import Options
from ghirbal.training.papers.classifiers import SPARE_VARIANCE, fit_classifier

COUNTS = np.random.default_rng(0).poisson(0.4, (30, 12)).astype(float)


def examples_with(targets):
    return gather_examples(["نص"] * len(targets), targets)


def terms(text, **options):
    return set(Vocabulary.fit(read_words([text]), **options).terms.tolist())


def test_cleaning_keeps_only_arabic_words_that_are_not_stop_words():
    text = "اللاعبون في #الملعب Real 2024 ⚽"
    assert terms(text) == {"لعب"}
    assert terms(text, stemmer="light") == {"لاعب", "ملعب"}
    assert terms(text, stemmer="none") == {"اللاعبون", "الملعب"}
    assert terms(text, stemmer="none", stop_words={"المَلعب"}) == {"اللاعبون", "في"}


def test_a_stop_word_does_not_count_for_the_term_that_shares_its_root():
    vocabulary = Vocabulary.fit(read_words(["اللاعبون"]), stop_words=["الملعب"])
    assert vocabulary.counts(read_words(["الملعب", "يلعب"])).toarray().tolist() == [[0], [1]]


def test_texts_outside_the_fold_leave_no_trace():
    batch = read_words(["فاز الفريق", "ارتفعت الأسعار"])
    assert set(Vocabulary.fit(batch.take([0]), "none").terms.tolist()) == {"فاز", "الفريق"}


def test_the_thresholds_tried_run_from_no_enrichment_to_just_short_of_swamping():
    counts = csr_array((np.random.default_rng(0).random((400, 600)) < 0.05).astype(float))
    added = [
        (Weighting.fit(counts, theta).transform(counts).nnz - counts.nnz) / 400
        for theta in (*thresholds_to_try(counts), 2)
    ]
    assert added == sorted(added)
    assert added[0] < 0.05 < added[-2] < MOST_ADDED_TERMS < added[-1]


def test_lsa_keeps_the_cosines_of_the_exact_decomposition():
    exact = COUNTS @ np.linalg.svd(COUNTS)[2][:5].T
    exact /= np.linalg.norm(exact, axis=1, keepdims=True)
    found = decompositions.fit_lsa(csr_array(COUNTS), 5).transform(csr_array(COUNTS))
    np.testing.assert_allclose(found @ found.T, exact @ exact.T, atol=0.01)


def test_a_rank_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(decompositions, "MAX_RANK", 4)
    with pytest.raises(LimitError, match="rank is 5"):
        decompositions.fit_lsa(csr_array(COUNTS), 5)


@pytest.mark.parametrize("fit", [decompositions.fit_plsa, decompositions.fit_lda])
def test_folding_in_follows_the_textbook_updates(fit):
    stage = fit(csr_array(COUNTS), 5)
    for counts, found in zip(COUNTS, stage.transform(csr_array(COUNTS)), strict=True):
        mixture = np.ones(5)
        for _ in range(FOLD_IN_STEPS):
            joint = stage.term_weights[counts > 0] * mixture
            words = counts[counts > 0] @ (joint / joint.sum(axis=1, keepdims=True))
            mixture = np.exp(digamma(stage.prior + words)) if stage.prior else words
        np.testing.assert_allclose(found**2, words / counts.sum(), atol=0.002)


def test_multinomial_naive_bayes_by_hand():
    weights = csr_array([[1.0, 0], [0.5, 0], [0, 0.5]])
    fitted = fit_classifier("nb", weights, examples_with([0, 0, 1]), Options(smoothing=0.5), n_words=4)
    scores = fitted.transform(csr_array([[0.5, 0]]))[0]
    # As words the rows are (2, 0), (1, 0) and (0, 1), so (T + λ) / (N + λV) is 3.5 / 4 against 0.5 / 2.
    assert np.exp(scores[0] - scores[1]) == pytest.approx((2 / 3 * 3.5 / 4) / (1 / 3 * 0.5 / 2))


@pytest.mark.parametrize("n_topics", [2, 3])
def test_the_stored_classifiers_answer_as_scikit_learn_does(n_topics):
    targets = np.arange(60) % n_topics
    points = (np.random.default_rng(0).normal(size=(60, 7)) + 2 * np.eye(7)[targets]).astype(np.float32)
    svm, bayes = (
        fit_classifier(name, points, examples_with(targets), Options(), None) for name in ("svm", "nb")
    )
    assert (svm.transform(points).argmax(axis=1) == LinearSVC().fit(points, targets).predict(points)).all()
    variances = points.var(axis=0)
    peer = GaussianNB(var_smoothing=SPARE_VARIANCE * variances.mean() / variances.max()).fit(points, targets)
    found = log_softmax(bayes.transform(points), axis=1)
    np.testing.assert_allclose(found, peer.predict_log_proba(points), atol=0.001)


def test_the_cache_never_confuses_words_that_share_a_slot():
    hashes = np.array([0, SLOTS, 2**63 + SLOTS, 5, 6], np.uint64)
    terms = dict(zip(hashes.tolist(), [3, -1, 0, SLOTS, 7], strict=True))
    words, cache, asked = replace(WordList.of("abcde"), hashes=hashes), TermCache(), []

    def find(new):
        asked.extend(new.tolist())
        return [terms[word] for word in new.hashes.tolist()]

    for _ in range(3):
        assert cache.terms(words, find).tolist() == list(terms.values())
    assert asked.count("e") == 1
