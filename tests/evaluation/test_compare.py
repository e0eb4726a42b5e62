import json
from dataclasses import asdict

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score

import ghirbal
from ghirbal.errors import InputError
from ghirbal.evaluation.paper_tables import enrichment_pairs, selection_rows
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
    alone = ghirbal.evaluate(*rows, **QUICK, method=method, classifier=classifier, always=True)
    together = comparison.find(method, classifier or "auto")
    assert (together.confusion, together.folds) == (alone.confusion, alone.folds)


def test_the_papers_tables_pick_the_right_methods(comparison):
    pairs = enrichment_pairs(comparison.results)
    assert [(one.plain.method, one.enriched.method, one.enriched.classifier) for one in pairs] == [
        ("tfidf", "trsm", "nb"),
        ("tfidf", "trsm", "svm"),
    ]
    for row in (rows := selection_rows(comparison.results)):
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
    assert list(found.tables()) == ["methods", "folds"]


def pairs_in(comparison):
    return {(one.name, gap.against) for one in comparison.results for gap in one.differences}


def test_each_method_is_tested_against_tfidf_with_its_classifier(comparison):
    named = {one.name: one for one in comparison.results}
    pairs = pairs_in(comparison)
    assert len(pairs) == 14
    assert {("auto", "tfidf + SVM"), ("auto", "tfidf + Naive Bayes"), ("lda + SVM", "tfidf + SVM")} < pairs
    assert "14 differences" in comparison.test
    for one in comparison.results:
        for gap in one.differences:
            assert gap.low <= gap.macro_f1 == pytest.approx(one.macro_f1 - named[gap.against].macro_f1)
            assert gap.is_significant == (gap.p_value < 0.05)


@pytest.mark.parametrize(("against", "count"), [("all", 6), ("rsar", 2), (None, 6)])
def test_other_pairs_can_be_tested(rows, against, count):
    assert len(pairs_in(ghirbal.compare(*rows, **QUICK, methods=["trsm", "rsar"], against=against))) == count


@pytest.fixture(scope="module")
def sweep(rows):
    return ghirbal.compare(
        *rows, 2, methods=["tfidf", "trsm"], theta=np.array([1, 3]), C=[0.01, 1], seed=[4, 7]
    )


def test_a_setting_is_swept_in_the_methods_that_use_it(sweep, rows):
    assert sorted(one.name for one in sweep.results) == [
        "tfidf + Naive Bayes",
        *(f"tfidf + SVM, C={cost}" for cost in (0.01, 1)),
        *(f"trsm + Naive Bayes, theta={theta}" for theta in (1, 3)),
        *(f"trsm + SVM, theta={theta}, C={cost}" for theta in (1, 3) for cost in (0.01, 1)),
    ]
    swept = sweep.find("trsm", "svm", theta=1, C=0.01)
    assert [gap.against for gap in swept.differences] == ["tfidf + SVM, C=0.01"]
    alone = [ghirbal.evaluate(*rows, folds=2, method="trsm", theta=1, C=0.01, seed=seed) for seed in (4, 7)]
    assert swept.folds == alone[0].folds + alone[1].folds
    assert swept.accuracy == pytest.approx(np.mean([one.accuracy for one in alone]))
    assert "enrichment" not in sweep.tables()


def test_the_record_says_how_to_get_the_result_again(sweep, rows):
    record = json.loads(json.dumps(sweep.records()))[0]
    assert (record["seeds"], record["options"]["theta"], record["version"][0].isdigit()) == (
        [4, 7],
        [1, 3],
        True,
    )
    assert [(fold["seed"], fold["fold"]) for fold in record["folds"]] == [(4, 1), (4, 2), (7, 1), (7, 2)]
    assert sweep.tested == len(rows[0])
    assert json.loads(json.dumps(asdict(sweep)))["seeds"] == [4, 7]


def test_the_saved_answers_give_each_folds_score(sweep, rows):
    answers = pl.DataFrame(sweep.answers).fill_null("?")
    assert (
        answers.select("row", "text", "label").rows()
        == [(row, *pair) for row, pair in enumerate(zip(*rows, strict=True))] * 2
    )
    for one in sweep.results:
        for fold in one.folds:
            part = answers.filter(seed=fold.seed, fold=fold.fold)
            expected = f1_score(part["label"], part[one.name], labels=one.topics, average="macro")
            assert fold.macro_f1 == pytest.approx(expected)


def test_no_method_answers_no_topic_and_rows_of_no_topic_are_left_out(rows, comparison):
    texts, labels = [*rows[0], "صباح الخير", "ههههه", "كلام"], [*rows[1], *[ghirbal.NO_TOPIC] * 2, None]
    found = ghirbal.compare(texts, labels, **QUICK, methods=["auto"], detailed=True)
    assert found.results[0].confusion == comparison.find("auto", "auto").confusion
    assert (found.audit.off_topic_left_out, found.audit.without_label) == (2, 1)
    assert found.detail.certainty.no_topic_share == 0


@pytest.mark.parametrize(
    ("labels", "cause"), [(["a|b", "a"], "several labels"), (["a", "no topic"], "only one topic")]
)
def test_labels_that_the_papers_methods_cannot_learn_are_refused_with_what_to_do(labels, cause):
    with pytest.raises(InputError, match=f"{cause}.*evaluate"):
        ghirbal.compare(["كرة", "بنك"], labels)


def test_a_comparison_shows_in_a_notebook(comparison):
    html = comparison._repr_html_()
    assert all(one.name in html for one in comparison.results)
    assert "95% interval" in html
    assert len(repr(comparison)) < 150


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["bert"]}, 'no method "bert"'),
        ({"methods": []}, "no method"),
        ({"method": "lsa"}, "`methods`"),
        ({"methods": ["lsa"], "theta": [2, 3]}, "None of these methods uses theta"),
        ({"theta": [2, 0]}, "theta is 0"),
        ({"methods": ["lsa"], "against": "rsar"}, '"rsar" is not among'),
        ({"seed": [0, -1]}, "seed is -1"),
    ],
)
def test_bad_choices_name_the_cause(rows, options, message):
    with pytest.raises(InputError, match=message):
        ghirbal.compare(*rows, **options)
