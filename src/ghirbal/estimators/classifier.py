"""Any of Ghirbal's methods as a scikit-learn classifier."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ghirbal.arabic.buffers import Texts
from ghirbal.estimators.terms import TakesTexts
from ghirbal.training.labels import clean_labels
from ghirbal.training.options import Options
from ghirbal.training.train import train


class GhirbalClassifier(TakesTexts, ClassifierMixin, BaseEstimator):
    """Sort a column of texts. The parameters are those of `ghirbal.train`, and `model_` is its result.

    scikit-learn's metrics and ensembles need every answer to be one of `classes_`. For a text with nothing
    known all classes tie, so it gets the first, unless `unknown_label` marks it.

    >>> texts = ["فاز الفريق", "خسر الفريق", "ارتفعت الأسعار", "انخفضت الأسعار"]
    >>> classifier = GhirbalClassifier("tfidf", unknown_label="?")
    >>> classifier.fit(texts, ["sport", "sport", "economy", "economy"]).predict(["سعر الذهب", "hi"]).tolist()
    ['economy', '?']
    """

    def __init__(
        self,
        method: str = Options.method,
        classifier: str | None = Options.classifier,
        *,
        precision: float = Options.precision,
        stemmer: str = Options.stemmer,
        stop_words: Collection[str] | None = Options.stop_words,
        theta: int | None = Options.theta,
        rank: int | None = Options.rank,
        smoothing: float = Options.smoothing,
        C: float = Options.C,
        unknown_label: str | float | None = None,
    ) -> None:
        self.method = method
        self.classifier = classifier
        self.precision = precision
        self.stemmer = stemmer
        self.stop_words = stop_words
        self.theta = theta
        self.rank = rank
        self.smoothing = smoothing
        self.C = C
        self.unknown_label = unknown_label

    def fit(self, X: Texts, y: Any, unlabelled: Texts | None = None) -> Self:
        options = {name: value for name, value in self.get_params().items() if name != "unknown_label"}
        self.model_ = train(X, y, unlabelled=unlabelled, **options)
        # Training trims labels, but metrics compare predictions with the labels as they were given.
        as_given = dict(zip(clean_labels(y), np.asarray(y, object).tolist(), strict=True))
        classes = [as_given[topic] for topic in self.model_.topics]
        has_names = any(isinstance(name, str) for name in classes)
        self.classes_, self._class_of_topic = np.unique(
            np.array(classes, object if has_names else None), return_inverse=True
        )
        return self

    def predict(self, X: Texts) -> NDArray:
        check_is_fitted(self, "model_")
        topic_ids = self.model_.predict(X).topic_ids
        unknown = self.classes_[:1]
        if self.unknown_label is not None:
            # NumPy would write numeric classes as strings to match a string.
            unknown = np.array([self.unknown_label], object if isinstance(self.unknown_label, str) else None)
        return np.concatenate([self.classes_[self._class_of_topic], unknown])[topic_ids]

    def predict_proba(self, X: Texts) -> NDArray[np.float64]:
        """Calibrated probabilities of `classes_`. They are all alike for a text with nothing known."""
        check_is_fitted(self, "model_")
        probabilities = self.model_.probabilities(X)[:, np.argsort(self._class_of_topic)]
        probabilities[~probabilities.any(axis=1)] = 1 / len(self.classes_)
        return probabilities
