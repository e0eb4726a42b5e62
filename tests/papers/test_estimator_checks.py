"""scikit-learn's own checks. They pass only numbers, so the estimators of texts get each row as a text."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import check_is_fitted, validate_data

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

NOT_OFFERED = {"check_array_api_input", "check_classifiers_multilabel_output_format_decision_function"}
LETTERS = "بتثجحخدذرزسشصضطظعغفقكلمن"


def word(*numbers):
    return "".join(LETTERS[number % len(LETTERS)] for number in numbers)


class RowsAsTexts:
    """Two words for each number: its column with its coarse range, and with its fine one."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = False, True
        return tags

    def texts(self, X, reset=False):
        if not reset:
            check_is_fitted(self)
        rows = validate_data(self, X, reset=reset)
        ranges = np.floor(np.stack([rows, rows * 3], axis=-1)).astype(int)
        return [" ".join(word(*place, step) for place, step in np.ndenumerate(row)) for row in ranges]


class ClassifierOfRows(RowsAsTexts, GhirbalClassifier):
    def fit(self, X, y):
        return super().fit(self.texts(X, reset=True), y)

    def predict(self, X):
        return super().predict(self.texts(X))

    def predict_proba(self, X):
        return super().predict_proba(self.texts(X))


class CounterOfRows(RowsAsTexts, TermCounter):
    def fit_transform(self, X, y=None):
        return super().fit_transform(self.texts(X, reset=True))

    def transform(self, X):
        return super().transform(self.texts(X))


ESTIMATORS = [
    ClassifierOfRows(),
    ClassifierOfRows("tfidf", stemmer="none"),
    CounterOfRows("none"),
    TfidfWeighter(),
    UpperApproximation(),
    ReductSelector(),
    LSA(2),
    PLSA(2),
    LDA(2),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_every_check_runs_and_passes(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert {one["check_name"]: one["exception"] for one in results if one["status"] == "failed"} == {}
    assert {one["check_name"] for one in results if one["status"] == "skipped"} <= NOT_OFFERED
    assert len(results) > 40
