import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from ghirbal import estimators
from ghirbal.arabic.texts import read_words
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
    macro_f1_scorer,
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
    assert {name(estimator) for estimator, _ in CASES} == set(estimators.__all__) - {"macro_f1_scorer"}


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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator", [TfidfWeighter(), UpperApproximation(), LSA(2), PLSA(2), LDA(2)], ids=name
)
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator)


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
    chain = trained(method, theta=2, rank=8).scorer
    pipeline = make_pipeline(TermCounter(), *stages)
    features = pipeline.fit_transform(*labelled)
    np.testing.assert_allclose(chain.classifier.transform(features), chain.score(read_words(labelled[0]))[0])
    assert len(pipeline.get_feature_names_out()) == features.shape[1]


def test_the_reduct_keeps_its_columns_names():
    table = pd.DataFrame({"noise": [1, 1, 1], "signal": [0, 2, 1]})
    selector = ReductSelector().fit(table, ["no", "yes", "yes"])
    assert selector.get_feature_names_out().tolist() == ["signal"]
    assert sparse.issparse(selector.transform(table))


@pytest.mark.parametrize(
    ("classes", "unknown"), [(["sport ", "economy"], ""), ([0, 1], -1), ([-1, 1], -2), ([True, False], -1)]
)
def test_an_unknown_text_is_a_miss(classes, unknown):
    classifier = GhirbalClassifier("tfidf").fit(SPORT_AND_PRICES, np.repeat(classes, 2))
    texts, truth = ["الفريق", "الأسعار", None], [*classes, classes[0]]
    assert classifier.predict(texts).tolist() == [*classes, unknown]
    assert classifier.score(texts, truth) == accuracy_score(truth, classifier.predict(texts)) == 2 / 3
    assert macro_f1_scorer(classifier, texts, truth) == pytest.approx((2 / 3 + 1) / 2)
    assert log_loss(truth, classifier.predict_proba(texts)) < np.log(2)


def test_unknown_texts_can_go_to_a_class():
    classifier = GhirbalClassifier("tfidf", unknown_label=0).fit(SPORT_AND_PRICES, [1, 1, 0, 0])
    assert classifier.predict(["الفريق", ""]).tolist() == [1, 0]


def test_the_default_method_learns(labelled):
    scores = cross_val_score(GhirbalClassifier(), *labelled, cv=2, scoring=macro_f1_scorer)
    assert scores.min() > 0.5


@pytest.mark.parametrize("estimator", [UpperApproximation(0), LSA(0), PLSA(None), LDA(2.5)], ids=name)
def test_a_bad_parameter_is_named(estimator):
    with pytest.raises(InputError, match=r"theta|rank"):
        estimator.fit(np.eye(3))
