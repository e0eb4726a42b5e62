"""Fit the papers' classifiers with scikit-learn, and keep only their arrays."""

import threading
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC

from ghirbal.features.stages.classifier import ClassifierStage
from ghirbal.features.stages.stage import Matrix
from ghirbal.training.examples import Examples
from ghirbal.training.options import Options

# LIBLINEAR's own default. A finer one takes several times as long and changes almost no answer.
SVM_TOLERANCE = 0.1
# Added to each variance, as a share of the mean one, so that a class of one row has some width.
SPARE_VARIANCE = 0.05
# The scores of the topics that have rows add up to 0, so this never wins.
SCORE_OF_ABSENT_TOPIC = -1.0

# All threads share LIBLINEAR's random generator, and the filters of warnings.
_one_fit_at_a_time = threading.Lock()

Parts = tuple[NDArray, NDArray, NDArray]


def fit_classifier(
    name: str, features: Matrix, examples: Examples, options: Options, n_words: float | None
) -> ClassifierStage:
    """`nb` or `svm`, on features that stand for `n_words` words in all; None for signed coordinates."""
    present = np.unique(examples.targets)
    with _one_fit_at_a_time, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # Keywords come as one row a topic, which scikit-learn takes for a mistake.
        warnings.filterwarnings("ignore", "The number of unique classes")
        if name == "svm" and len(present) > 1:
            parts = _svm(features, examples.targets, options.C)
        elif n_words is None:
            parts = _gaussian(features, examples.targets)
        else:
            parts = _multinomial(features, examples.targets, options.smoothing, n_words)

    def for_every_topic(part: NDArray, absent: float, dtype: type) -> NDArray:
        whole: NDArray = np.full((len(examples.topics), *part.shape[1:]), absent, dtype)
        whole[present] = part - part.mean(axis=0)
        return whole

    return ClassifierStage(
        for_every_topic(parts[0], 0, np.float32),
        for_every_topic(parts[1], 0, np.float32),
        for_every_topic(parts[2], SCORE_OF_ABSENT_TOPIC, np.float64),
    )


def _svm(features: Matrix, targets: NDArray, cost: float) -> Parts:
    svm = LinearSVC(C=float(cost), dual=True, tol=SVM_TOLERANCE, random_state=0).fit(features, targets)
    weights, offsets = svm.coef_, svm.intercept_
    if len(svm.classes_) == 2:
        weights, offsets = np.vstack([-weights, weights]), np.append(-offsets, offsets)
    return weights, weights[:, :0], offsets


def _multinomial(features: Matrix, targets: NDArray, smoothing: float, n_words: float) -> Parts:
    # λ is meant beside counts of words. Beside rows of length 1 it would drown every small class.
    scale = float(n_words / (features.sum() or n_words))
    bayes = MultinomialNB(alpha=float(smoothing)).fit(features * scale, targets)
    weights = bayes.feature_log_prob_ * scale
    return weights, weights[:, :0], bayes.class_log_prior_


def _gaussian(features: NDArray, targets: NDArray) -> Parts:
    bayes = GaussianNB(var_smoothing=0).fit(features.astype(np.float64), targets)
    means, variances = bayes.theta_, bayes.var_ + SPARE_VARIANCE * features.var(axis=0).mean() + 1e-6
    offsets = np.log(bayes.class_prior_) - (np.log(variances) + means**2 / variances).sum(axis=1) / 2
    return means / variances, -0.5 / variances, offsets
