import numpy as np
import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.evaluation.paper_tables import enrichment_table, selection_table
from ghirbal.training.options import CLASSIFIERS, PAPER_METHODS

QUICK = {"folds": 3, "theta": 2, "rank": 12}


@pytest.fixture(scope="module")
def rows(labelled):
    return [*labelled.texts, ""], [*labelled.labels, "sports"]


@pytest.fixture(scope="module")
def comparison(rows):
    return ghirbal.compare(*rows, **QUICK, detailed=True)


def test_every_method_is_scored_on_every_row_best_first(comparison, rows):
    pairs = {(method, classifier) for method in PAPER_METHODS for classifier in CLASSIFIERS}
    assert {(one.method, one.classifier) for one in comparison.results} == {("auto", "auto"), *pairs}
    assert {np.sum(one.confusion) for one in comparison.results} == {len(rows[0])}
    scores = [one.macro_f1 for one in comparison.results]
    assert scores == sorted(scores, reverse=True)
    assert comparison.detail.macro_f1 == scores[0] > 0.5
    assert all(one.spread.macro_f1 > 0 for one in comparison.results)


@pytest.mark.parametrize(("method", "classifier"), [("auto", None), ("trsm", "svm"), ("rsar-lsa", "nb")])
def test_compare_and_evaluate_agree(comparison, rows, method, classifier):
    alone = ghirbal.evaluate(*rows, **QUICK, method=method, classifier=classifier)
    assert comparison.find(method, classifier or "auto").confusion == alone.confusion


def test_the_papers_tables_pick_the_right_methods(comparison):
    pairs = enrichment_table(comparison)
    assert [(one.plain.method, one.enriched.method, one.enriched.classifier) for one in pairs] == [
        ("tfidf", "trsm", "nb"),
        ("tfidf", "trsm", "svm"),
    ]
    assert comparison.gain(pairs[1].enriched) == pairs[1].enriched.macro_f1 - pairs[1].plain.macro_f1
    for row in (rows := selection_table(comparison)):
        assert (row.rsar, row.lsa) == ("rsar" in row.scores.method, "lsa" in row.scores.method)
    assert len(rows) == 8


def test_with_shuffled_labels_every_method_scores_at_chance(labelled):
    # Each text stands three times, so a repeat on the wrong side of a split would score far above chance.
    labels = np.random.default_rng(0).permutation(labelled.labels).tolist()
    texts = [f"{text} https://example.com/{copy}" for copy in range(3) for text in labelled.texts]
    chance = 1 / len(set(labels))
    error = np.sqrt(chance * (1 - chance) / len(labels))
    for result in ghirbal.compare(texts, labels * 3, **QUICK).results:
        assert result.accuracy < chance + 3 * error, result.method
        assert result.macro_f1 < chance + 3 * error, result.method


def test_a_class_of_one_row_is_a_reported_miss_for_every_method(labelled):
    texts, labels = [*labelled.texts[:20], "وصفة الكبسة بالدجاج"], [*labelled.labels[:20], "food"]
    found = ghirbal.compare(texts, labels, folds=2)
    assert found.audit.small_classes["food"] == 1
    assert {one.per_class["food"].recall for one in found.results if one.method != "auto"} == {0}


def test_a_single_split_of_chosen_methods(labelled):
    found = ghirbal.compare(
        labelled.texts, labelled.labels, test_size=0.3, methods=["tfidf"], classifiers=["nb"], detailed=True
    )
    assert found.protocol == "a stratified 70/30 split"
    assert found.tested == pytest.approx(0.3 * len(labelled.texts), abs=3)
    assert [(one.method, one.classifier) for one in found.results] == [("tfidf", "nb")]
    assert found.detail.confusion == found.results[0].confusion
    assert enrichment_table(found) == selection_table(found) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["bert"]}, 'no method "bert"'),
        ({"methods": []}, "no method"),
        ({"method": "lsa"}, "`methods`"),
    ],
)
def test_bad_choices_name_the_cause(rows, options, message):
    with pytest.raises(InputError, match=message):
        ghirbal.compare(*rows, **options)
