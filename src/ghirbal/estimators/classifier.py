"""Any of Ghirbal's methods as a scikit-learn classifier."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ghirbal.arabic.buffers import Texts
from ghirbal.estimators.targets import Targets
from ghirbal.estimators.terms import TakesTexts
from ghirbal.training.options import Options
from ghirbal.training.train import train


class GhirbalClassifier(TakesTexts, ClassifierMixin, BaseEstimator):
    """Sort a column of texts. The parameters are those of `ghirbal.train`, and `model_` is its result.

    scikit-learn's metrics and ensembles need every answer to be one of `classes_`, so each text gets its most
    probable class. `unknown_label` marks the texts with no known word instead. For several labels a text,
    `y` is a 0/1 matrix or holds lists, and `predict` answers in the same form.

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
        targets = Targets.of(y)
        self.model_ = train(X, targets.labels(), unlabelled=unlabelled, **options)
        self.classes_, self._shares = targets.classes, targets.shares()
        self._no_topic_place = targets.no_topic_place
        self._always = self._no_topic_place is None and () not in targets.rows
        self._form, self._indicator_type = targets.form, targets.indicator_type
        return self

    def predict(self, X: Texts) -> NDArray:
        check_is_fitted(self, "model_")
        if self._form != "classes":
            return self._predict_several(X)
        probabilities, unreadable = self._probabilities(X)
        places = probabilities.argmax(axis=1)
        if self.unknown_label is None:
            return self.classes_[places]
        # NumPy would write numeric classes as strings to match a string.
        unknown = np.array([self.unknown_label], object if isinstance(self.unknown_label, str) else None)
        return np.concatenate([self.classes_, unknown])[np.where(unreadable, -1, places)]

    def predict_proba(self, X: Texts) -> NDArray[np.float64]:
        """Calibrated probabilities of `classes_`. With no known word, they are its shares of `y`."""
        check_is_fitted(self, "model_")
        return self._probabilities(X)[0]

    def score(self, X: Texts, y: Any, sample_weight: Any = None) -> float:
        """Accuracy. With several labels, the share of the texts that get exactly theirs."""
        check_is_fitted(self, "model_")
        if self._form != "lists":
            return super().score(X, y, sample_weight)
        truth = Targets.of(y)
        labels = (set(truth.classes[list(row or ())]) for row in truth.rows)
        right = [label == set(answer) for label, answer in zip(labels, self.predict(X), strict=True)]
        return float(np.average(right, weights=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = self.method == "auto"
        return tags

    def _probabilities(self, X: Texts) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        posteriors = self.model_.posteriors(X, always=self._always)
        probabilities, unreadable = self._by_class(posteriors[:, :-1]), posteriors.sum(axis=1) == 0
        if self._no_topic_place is not None:
            probabilities[:, self._no_topic_place] = posteriors[:, -1]
        probabilities[unreadable] = self._shares
        return probabilities, unreadable

    def _predict_several(self, X: Texts) -> NDArray:
        prediction = self.model_.predict(X, always=self._always)
        chosen, unreadable = (
            self._by_class(prediction.chosen),
            (prediction.topic_ids < 0) & ~prediction.no_topic,
        )
        chosen[unreadable, self._shares.argmax()] = self._always and self.unknown_label is None
        if self._no_topic_place is not None:
            chosen[:, self._no_topic_place] = prediction.no_topic
        if self._form == "indicators":
            return chosen.astype(self._indicator_type)
        marked = unreadable & (self.unknown_label is not None)
        lists = (
            [self.unknown_label] if mark else self.classes_[row].tolist()
            for row, mark in zip(chosen, marked, strict=True)
        )
        return np.fromiter(lists, object, len(chosen))

    def _by_class(self, by_topic: NDArray) -> NDArray:
        """The model has no topic for a class whose texts were all empty."""
        places = {name: place for place, name in enumerate(self.classes_.tolist())}
        by_class = np.zeros((len(by_topic), len(places)), by_topic.dtype)
        by_class[:, [places[topic] for topic in self.model_.topics]] = by_topic
        return by_class
