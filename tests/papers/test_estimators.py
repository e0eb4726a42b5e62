import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from ghirbal import NO_TOPIC, estimators
from ghirbal.errors import InputError
from ghirbal.estimators import (
    LDA,
    LSA,
    PLSA,
    GhirbalClassifier,
    ReductSelector,
    TermCounter,
    TfidfWeighter,
    UpperApproximation,
)

# Each estimator, with a parameter to search over.
CASES = [
    (GhirbalClassifier("tfidf"), {"classifier": ["nb", "svm"]}),
    (TermCounter(), {"stemmer": ["khoja", "none"]}),
    (TfidfWeighter(), {}),
    (UpperApproximation(), {"theta": [1, 3]}),
    (ReductSelector(), {}),
    (LSA(30), {"rank": [2, 30]}),
    (PLSA(20), {"rank": [2, 20]}),
    (LDA(20), {"rank": [2, 20]}),
]
SPORT_AND_PRICES = ["فاز الفريق", "خسر الفريق", "ارتفعت الأسعار", "انخفضت الأسعار"]


def name(estimator):
    return type(estimator).__name__


def pipeline_with(estimator):
    if isinstance(estimator, GhirbalClassifier):
        return make_pipeline(clone(estimator))
    counter = [] if isinstance(estimator, TermCounter) else [TermCounter()]
    return make_pipeline(*counter, clone(estimator), LinearSVC(random_state=0))


def test_every_estimator_is_under_contract():
    assert {name(estimator) for estimator, _ in CASES} == set(estimators.__all__)


@pytest.mark.parametrize(("estimator", "grid"), CASES, ids=[name(estimator) for estimator, _ in CASES])
class TestContract:
    def test_is_unusable_until_fitted(self, estimator, grid):
        fresh = clone(estimator)
        assert fresh.get_params() == estimator.get_params()
        with pytest.raises(NotFittedError):
            (getattr(fresh, "transform", None) or fresh.predict)([[1]])

    def test_can_be_searched_over(self, estimator, grid, labelled):
        grid = {f"{name(estimator).lower()}__{key}": values for key, values in grid.items()}
        search = GridSearchCV(pipeline_with(estimator), grid, cv=2, error_score="raise").fit(*labelled)
        scores = search.cv_results_["mean_test_score"]
        assert len(set(scores)) == len(scores)
        assert search.score(*labelled) > 2 / len(set(labelled[1]))

    def test_survives_joblib(self, estimator, grid, labelled, tmp_path):
        fitted = pipeline_with(estimator).fit(*labelled)
        joblib.dump(fitted, tmp_path / "pipeline")
        for mode in (None, "r"):
            loaded = joblib.load(tmp_path / "pipeline", mmap_mode=mode)
            assert loaded.predict(labelled[0]).tolist() == fitted.predict(labelled[0]).tolist()

    def test_takes_every_kind_of_column(self, estimator, grid, labelled):
        scores = [
            cross_val_score(
                pipeline_with(estimator), *map(column, labelled), cv=2, error_score="raise"
            ).tolist()
            for column in (list, np.array, pd.Series, pl.Series, pa.array)
        ]
        assert scores == scores[:1] * 5


@pytest.mark.parametrize(
    ("method", "stages"),
    [
        ("trsm", [UpperApproximation(2)]),
        ("rsar-lsa", [ReductSelector(), TfidfWeighter(), LSA(8)]),
        ("plsa", [PLSA(8)]),
        ("lda", [LDA(8)]),
    ],
)
def test_the_transformers_are_the_methods_stages(method, stages, labelled, trained):
    chain = trained(method, theta=2, rank=8).scorer.chain
    pipeline = make_pipeline(TermCounter(), *stages)
    features = pipeline.fit_transform(*labelled)
    scores = chain.score_counts(pipeline[0].transform(labelled[0]))[0]
    np.testing.assert_allclose(chain.classifier.transform(features), scores)
    assert len(pipeline.get_feature_names_out()) == features.shape[1]


def test_the_reduct_keeps_its_columns_names():
    table = pd.DataFrame({"noise": [1, 1, 1], "signal": [0, 2, 1]})
    selector = ReductSelector().fit(table, ["no", "yes", "yes"])
    assert selector.get_feature_names_out().tolist() == ["signal"]
    assert sparse.issparse(selector.transform(table))


@pytest.mark.parametrize(
    "classes",
    [
        ["economy", "sport "],
        ["Sport", "sport"],
        ["N/A", "nan"],
        ["1", "1.0"],
        ["a, b", "a|b"],
        [-1, 1],
        [False, True],
    ],
)
def test_classes_come_back_as_given_and_an_unreadable_text_gets_the_commonest(classes):
    labels = np.repeat(classes, [2, 3]).tolist()
    classifier = GhirbalClassifier("tfidf").fit([*SPORT_AND_PRICES, "غلاء الأسعار"], labels)
    texts, truth = ["الفريق", "الأسعار", None], [*classes, classes[1]]
    assert repr(classifier.classes_.tolist()) == repr(classes)
    assert classifier.predict(texts).tolist() == truth
    assert classifier.predict_proba(texts)[2].tolist() == [0.4, 0.6]
    assert get_scorer("f1_macro")(classifier, texts, truth) == 1
    assert get_scorer("neg_log_loss")(classifier, texts, truth) > -np.log(2)


@pytest.mark.parametrize("method", ["auto", "tfidf"])
@pytest.mark.parametrize("rare_class", ["rare", NO_TOPIC])
def test_predict_is_the_argmax_of_predict_proba(method, rare_class, labelled, unlabelled_posts):
    texts, labels = [*labelled[0], "", "نص"], [*[rare_class] * 12, *labelled[1][12:], "only empty", None]
    classifier = GhirbalClassifier(method).fit(texts, labels)
    posts = [*unlabelled_posts, "صباح الخير", "ههههه", ""]
    probabilities = classifier.predict_proba(posts)
    assert classifier.classes_.tolist() == sorted(set(labels) - {None})
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert classifier.predict(posts).tolist() == classifier.classes_[probabilities.argmax(axis=1)].tolist()
    assert probabilities[:-1, classifier.classes_ == rare_class].max() > 0


def test_several_labels_are_answered_in_the_form_given(labelled):
    lists = [[label, "news"] if label in ("economy", "politics") else [label] for label in labelled[1]]
    binarizer, posts = MultiLabelBinarizer().fit(lists), ["ارتفاع أسعار النفط في الأسواق", "فاز الفريق", ""]
    matrix = binarizer.transform(lists)
    from_lists = GhirbalClassifier().fit(labelled[0], lists)
    assert from_lists.predict(posts).tolist() == [["economy", "news"], ["sports"], ["news"]]
    assert from_lists.predict_proba(posts).shape == (3, matrix.shape[1])
    for y in (matrix, sparse.csr_array(matrix), pd.DataFrame(matrix, columns=binarizer.classes_)):
        fitted = GhirbalClassifier().fit(labelled[0], y)
        assert fitted.predict(posts).tolist() == binarizer.transform(from_lists.predict(posts)).tolist()
    assert fitted.model_.topics == from_lists.classes_.tolist()
    assert fitted.score(labelled[0], matrix) == from_lists.score(labelled[0], lists) > 0.5
    assert cross_val_score(GhirbalClassifier(), labelled[0], matrix, cv=2, scoring="f1_micro").min() > 0.5


def test_labels_joined_in_strings_are_warned_of():
    with pytest.warns(UserWarning, match="give lists"):
        GhirbalClassifier("tfidf").fit(SPORT_AND_PRICES, ["a", "a", "a|b", "a|b"])


def test_an_empty_reduct_selects_nothing_and_says_so():
    with pytest.warns(UserWarning, match="reduct is empty"):
        assert ReductSelector().fit_transform(np.ones((4, 2)), [0, 1, 0, 1]).shape == (4, 0)


def test_an_unknown_text_can_be_voted_on():
    voters = [(name, GhirbalClassifier("tfidf", name)) for name in ("nb", "svm")]
    vote = VotingClassifier(voters).fit(SPORT_AND_PRICES, ["sport", "sport", "economy", "economy"])
    assert vote.predict(["الفريق", ""]).tolist() == ["sport", "economy"]


@pytest.mark.parametrize("label", [1, -1, "unknown"])
def test_unknown_texts_can_be_marked(label):
    classifier = GhirbalClassifier("tfidf", unknown_label=label).fit(SPORT_AND_PRICES, [0, 0, 1, 1])
    assert classifier.predict(["الفريق", ""]).tolist() == [0, label]


def test_the_default_method_learns(labelled):
    scores = cross_val_score(GhirbalClassifier(), *labelled, cv=2, scoring="f1_macro")
    assert scores.min() > 0.5


@pytest.mark.parametrize("estimator", [UpperApproximation(0), LSA(0), PLSA(None), LDA(2.5)], ids=name)
def test_a_bad_parameter_is_named(estimator):
    with pytest.raises(InputError, match=r"theta|rank"):
        estimator.fit(np.eye(3))
