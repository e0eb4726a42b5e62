import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics

import ghirbal
from ghirbal.errors import InputError
from ghirbal.evaluation import trials
from ghirbal.evaluation.cases import gather_cases
from ghirbal.evaluation.confidence import Answered
from ghirbal.labels import NO_TOPIC, Labels
from ghirbal.model.prediction import Prediction


@pytest.fixture(scope="module")
def model(labelled):
    return ghirbal.train(labelled.texts[::2], labelled.labels[::2])


@pytest.fixture(scope="module")
def unseen(labelled):
    return labelled.texts[1::2], labelled.labels[1::2]


def test_scores_agree_with_scikit_learn(model, unseen):
    # With an empty text, a label that the model lacks, and a topic that is answered but is no row's label.
    texts = [*unseen[0], "", None]
    labels = [*("games" if label == "sports" else label for label in unseen[1]), "health", "economy"]
    result = ghirbal.evaluate(texts, labels, model)

    answers = [label or "?" for label in model.predict(texts).labels]
    topics = result.topics
    assert set(topics) == {*labels, *answers} - {"?"} >= {"sports", "games"}
    macro = metrics.precision_recall_fscore_support(
        labels, answers, labels=topics, average="macro", zero_division=0
    )
    assert (result.precision, result.recall, result.macro_f1) == pytest.approx(macro[:3])
    assert result.accuracy == pytest.approx(metrics.accuracy_score(labels, answers))
    each = metrics.precision_recall_fscore_support(labels, answers, labels=topics, zero_division=0)
    assert np.allclose(
        [list(vars(scores).values()) for scores in result.per_class.values()], np.transpose(each)
    )
    assert result.confusion == metrics.confusion_matrix(labels, answers, labels=[*topics, "?"])[:-1].tolist()
    assert result.audit.new_labels == ["games"]
    assert "games" not in {suspect.label for suspect in result.mislabelled}


def test_the_spread_of_one_test_part_is_its_sampling_error(model, unseen):
    result = ghirbal.evaluate(*unseen, model)
    error = np.sqrt(result.accuracy * (1 - result.accuracy) / result.tested)
    assert result.spread.accuracy == pytest.approx(error, rel=0.2)


@pytest.mark.parametrize(
    ("in_model", "in_file"),
    [(int, str), (str, int), (int, "{}.0".format), (float, str), ("Topic {}".format, " TOPIC {} ".format)],
)
def test_labels_match_the_models_topics_however_they_are_spelt(model, unseen, in_model, in_file):
    renamed = model.renamed({topic: in_model(place) for place, topic in enumerate(model.topics)})
    labels = [in_file(model.topics.index(label)) for label in unseen[1]]
    result = ghirbal.evaluate(unseen[0], labels, renamed)
    assert result.confusion == ghirbal.evaluate(*unseen, model).confusion
    assert result.topics == renamed.topics


def test_labels_may_be_the_models_arabic_names(model, unseen):
    named = replace(model, arabic_names={"sports": "رياضة"})
    labels = ["رياضة" if label == "sports" else label for label in unseen[1]]
    assert ghirbal.evaluate(unseen[0], labels, named).confusion == ghirbal.evaluate(*unseen, model).confusion


@pytest.mark.parametrize(
    "column", [np.array, pl.Series, pa.array, iter, lambda values: pd.Series(values)[::-1]]
)
def test_any_kind_of_column_gives_the_same_scores(model, unseen, column):
    result, plain = ghirbal.evaluate(*map(column, unseen), model), ghirbal.evaluate(*unseen, model)
    assert result.confusion == plain.confusion
    assert {one.text for one in result.mislabelled} == {one.text for one in plain.mislabelled}


def test_a_model_can_be_scored_on_one_class_or_on_empty_texts(model):
    result = ghirbal.evaluate(["", None], ["sports", "sports"], model)
    assert (result.macro_f1, result.confusion, result.coverage) == (0, [[0, 2]], [])
    assert (result.certainty.unknown_share, result.certainty.sure_precision) == (1, None)


def test_each_fold_is_fitted_without_its_rows(labelled, monkeypatch):
    learnt, fit_model = [], trials.fit_model

    def watched(examples, *rest):
        assert len(set(examples.batch.word_ids)) == len(examples.batch.words)
        learnt.append(set(examples.rows.tolist()))
        return fit_model(examples, *rest)

    monkeypatch.setattr(trials, "fit_model", watched)
    result = ghirbal.evaluate(labelled.texts, labelled.labels, folds=3, method="tfidf")
    everything = set(range(len(labelled.texts)))
    assert sorted(row for rows in learnt for row in everything - rows) == sorted(everything)
    assert result.macro_f1 > 0.4


def test_cross_validation_reports_what_is_amiss_in_the_rows(labelled):
    wrong = "فاز الفريق في مباراة الدوري بهدف اللاعب في كأس البطولة"
    extra = [
        (wrong, "economy"),
        (f"RT @someone: {labelled.texts[0]}", "odd"),
        ("", "health"),
        ("...", "only empty"),
        ("نص بلا تصنيف", None),
    ]
    texts, labels = zip(*zip(labelled.texts, labelled.labels, strict=True), *extra, strict=True)
    first = len(labelled.texts) + 1
    result = ghirbal.evaluate(texts, labels, folds=3, rows=range(1, len(texts) + 1))

    audit = result.audit
    assert (audit.without_label, audit.without_words, audit.repeats) == (1, 2, 1)
    assert [(one.rows, one.labels) for one in audit.conflicts] == [([1, first + 1], [labels[0], "odd"])]
    assert audit.small_classes == {"odd": 1, "only empty": 0}
    assert len(audit.findings()) == 5
    assert result.tested == np.sum(result.confusion) == len(texts) - 1
    assert result.confusion[result.topics.index("only empty")][-1] == 1
    worst = result.mislabelled[0]
    assert (worst.row, worst.text, worst.label, worst.predicted) == (first, wrong, "economy", "sports")
    assert json.loads(json.dumps(asdict(result), allow_nan=False))["tested"] == result.tested


def test_near_repeats_are_reported_and_do_not_raise_the_score(labelled):
    copies = [f"عاجل: {text}" for text in labelled.texts]
    options = {"folds": 3, "method": "tfidf"}
    result = ghirbal.evaluate(
        [*labelled.texts, *copies, labelled.texts[0]], [*labelled.labels * 2, labelled.labels[0]], **options
    )
    assert result.audit.near_repeats + 1 == result.audit.repeats > 0.95 * len(copies)
    assert result.macro_f1 < ghirbal.evaluate(labelled.texts, labelled.labels, **options).macro_f1 + 0.1
    suspects = [one.text.removeprefix("عاجل: ") for one in result.mislabelled]
    assert len(set(suspects)) == len(suspects) > 0


CHATTER = ["صباح الخير يا حلوين", "ههههههه والله", "تصبحون على خير", "اشتقت لك يا صديقي"]


@pytest.mark.parametrize("always", [False, True])
def test_a_topic_given_to_a_row_of_no_topic_is_a_false_positive(model, unseen, always):
    texts = [*unseen[0], *CHATTER, "", "فاز الفريق في مباراة الدوري بهدف"]
    labels = [*unseen[1], *[NO_TOPIC] * 6]
    result = ghirbal.evaluate(texts, labels, model, always=always)

    prediction = model.predict(texts, always=always)
    answers = [label or NO_TOPIC for label in prediction.labels]
    macro = metrics.precision_recall_fscore_support(labels, answers, labels=model.topics, average="macro")
    assert (result.precision, result.recall, result.macro_f1) == pytest.approx(macro[:3])
    assert result.accuracy == pytest.approx(metrics.accuracy_score(labels, answers))
    assert (
        result.confusion
        == metrics.confusion_matrix(labels, answers, labels=[*model.topics, NO_TOPIC]).tolist()
    )
    assert result.off_topic.rows == 6
    assert result.off_topic.given_topic_share == np.mean(prediction.topic_ids[-6:] >= 0)
    assert result.certainty.no_known_word_share == 1 / len(texts)
    assert result.certainty.no_topic_share == prediction.no_topic.mean()
    assert ("No topic" in result.facts) is not always
    assert (NO_TOPIC, "sports") in {(one.label, one.predicted) for one in result.mislabelled}
    assert result.audit.new_labels == []


def test_one_topic_is_cross_validated_against_rows_of_no_topic(labelled):
    labels = [label if label == "sports" else NO_TOPIC for label in labelled.labels]
    result = ghirbal.evaluate(labelled.texts, labels, folds=3)
    assert result.topics == ["sports"]
    assert result.macro_f1 > 0.5
    assert np.sum(result.confusion, axis=1).tolist() == [labels.count("sports"), labels.count(NO_TOPIC)]


@pytest.fixture(scope="module")
def several(labelled):
    texts, labels = labelled.texts, labelled.labels
    pairs = np.random.default_rng(0).permutation(len(texts)).reshape(-1, 2)[:50]
    joined = [f"{texts[one]} {texts[other]}" for one, other in pairs]
    both = [sorted({labels[one], labels[other]}) for one, other in pairs]
    rest = np.setdiff1d(range(len(texts)), pairs)
    return [*joined, *(texts[row] for row in rest), *CHATTER], [
        *both,
        *([labels[row]] for row in rest),
        *[[]] * 4,
    ]


def test_several_labels_score_as_in_scikit_learn(several):
    model = ghirbal.train(several[0][::2], several[1][::2])
    texts, labels = several[0][1::2], several[1][1::2]
    result, prediction = ghirbal.evaluate(texts, labels, model), model.predict(texts)
    truth, given = Labels.of(labels).among(model.topics).indicators(), prediction.chosen
    assert result.several
    assert given.sum(axis=1).max() > 1
    assert result.macro_f1 == pytest.approx(metrics.f1_score(truth, given, average="macro"))
    assert result.micro_f1 == pytest.approx(metrics.f1_score(truth, given, average="micro"))
    assert result.jaccard == pytest.approx(
        metrics.jaccard_score(truth, given, average="samples", zero_division=1)
    )
    assert result.accuracy == pytest.approx(metrics.accuracy_score(truth, given))
    assert result.coverage[-1].precision == pytest.approx(
        metrics.precision_score(truth, given, average="samples", zero_division=np.nan)
    )
    assert {"Micro-F1", "Jaccard"} < set(result.facts)


def test_several_labels_are_cross_validated(several):
    result = ghirbal.evaluate(several[0], ["|".join(label) for label in several[1]], folds=3)
    assert result.tested == len(several[0])
    assert result.macro_f1 > 0.5
    assert json.loads(json.dumps(asdict(result), allow_nan=False))["several"]


def test_an_evaluation_shows_in_a_notebook(model, unseen):
    result = ghirbal.evaluate(*unseen, model)
    assert all(word in result._repr_html_() for word in [*model.topics, f"{result.macro_f1 * 100:.1f}"])
    assert len(repr(result)) < 150


def test_sure_rows_and_coverage_by_hand():
    cases = gather_cases(["كرة", "هدف", "بنك", "سوق", "نفط"], Labels.of(list("ababa")), None)
    answers = Prediction(
        ["a", "b"],
        np.array([0, 0, 0, 1, -1]),
        np.array([0.9, 0.8, 0.8, 0.5, 0]),
        np.array([0, 0, 0, 1, 2]),
        np.zeros(5, bool),
    )
    answered = Answered(cases, np.arange(5), answers)
    assert list(vars(answered.certainty(0.9)).values()) == [0.6, 2 / 3, 0.9, 0.2, 0.2, 0, 0.2]
    points = [tuple(vars(point).values()) for point in answered.coverage()]
    assert points == [(0.9, 0.2, 1), (0.8, 0.6, 2 / 3), (0.5, 0.8, 0.75)]


@pytest.mark.parametrize(
    ("texts", "labels", "options", "message"),
    [
        ([], [], {}, "No row has a label"),
        (["كرة"], ["a", "b"], {}, "1 texts and 2 labels"),
        (["كرة"], ["a"], {"rows": [1, 2]}, "2 row numbers"),
        (["كرة"], ["a"], {"method": "lsa"}, "method would have no effect"),
        (["كرة"], ["a"], {"test_size": 0.3}, "test_size would have no effect"),
        (["كرة"], ["a"], {"model": "topics.ghirbal"}, "ghirbal.load"),
    ],
)
def test_bad_input_names_the_cause(model, texts, labels, options, message):
    with pytest.raises(InputError, match=message):
        ghirbal.evaluate(texts, labels, **({"model": model} | options))
