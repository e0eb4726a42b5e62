"""Precision, recall and F1 over topic ids. A prediction of -1 is unknown, and counts as a miss."""

import numpy as np
from numpy.typing import NDArray


def confusion_matrix(truth: NDArray, predicted: NDArray, n_topics: int) -> NDArray[np.int64]:
    """True topics by predicted ones, with a last column for unknown."""
    cells = np.asarray(truth, np.int64) * (n_topics + 1) + np.asarray(predicted, np.int64) % (n_topics + 1)
    return np.bincount(cells, minlength=n_topics * (n_topics + 1)).reshape(n_topics, n_topics + 1)


def precision_recall_f1(confusion: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """Per topic; 0 where there is nothing to divide by."""
    right, given, true = confusion.diagonal(), confusion.sum(axis=0)[:-1], confusion.sum(axis=1)
    return right / np.maximum(given, 1), right / np.maximum(true, 1), 2 * right / np.maximum(given + true, 1)


def macro_f1(truth: NDArray, predicted: NDArray, n_topics: int) -> float:
    """The mean F1 of the topics that are true or predicted at least once.

    >>> round(macro_f1(np.array([0, 0, 1, 1]), np.array([0, 0, 1, -1]), n_topics=3), 3)
    0.833
    """
    confusion = confusion_matrix(truth, predicted, n_topics)
    present = confusion.sum(axis=0)[:-1] + confusion.sum(axis=1) > 0
    return float(precision_recall_f1(confusion)[2][present].mean()) if present.any() else 0.0
