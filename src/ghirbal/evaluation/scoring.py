"""From labels and answers to precision, recall and F1, with their spread."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ghirbal.evaluation.cases import Cases
from ghirbal.evaluation.results import Scores, Spread, TopicScores
from ghirbal.evaluation.splits import Split
from ghirbal.training.quality import confusion_matrix, precision_recall_f1

RESAMPLES = 200


def score(cases: Cases, split: Split, answers: list[NDArray]) -> Scores:
    """`answers` holds each part's topic ids. Pooling the parts judges a rare topic on all its rows."""
    parts = [
        confusion_matrix(cases.truth[rows], predicted, len(cases.topics))
        for rows, predicted in zip(split.parts, answers, strict=True)
    ]
    pooled = np.sum(parts, axis=0)
    samples = parts if len(parts) > 1 else _resampled(pooled)
    spread = Spread(*np.std([_averages(sample) for sample in samples], axis=0, ddof=1).tolist())

    present = np.flatnonzero(_is_present(pooled))
    confusion = pooled[np.ix_(present, np.append(present, -1))]
    topics = [cases.topics[place] for place in present]
    columns = (column.tolist() for column in (*precision_recall_f1(confusion), confusion.sum(axis=1)))
    per_class = {topic: TopicScores(*row) for topic, *row in zip(topics, *columns, strict=True)}
    precision, recall, macro_f1, accuracy = _averages(confusion)
    return Scores(macro_f1, precision, recall, accuracy, spread, topics, per_class, confusion.tolist())


def commonest_confusions(scores: Scores, count: int) -> list[tuple[int, int, int]]:
    """The places in `topics` of a label and a wrong answer, and the number of such rows."""
    wrong = np.array(scores.confusion)[:, :-1]
    np.fill_diagonal(wrong, 0)
    cells = zip(*np.nonzero(wrong), strict=True)
    pairs = [(int(label), int(answer), int(wrong[label, answer])) for label, answer in cells]
    return sorted(pairs, key=lambda pair: -pair[2])[:count]


def _is_present(confusion: NDArray) -> NDArray[np.bool_]:
    return confusion.sum(axis=0)[:-1] + confusion.sum(axis=1) > 0


def _averages(confusion: NDArray) -> list[float]:
    """Precision, recall, F1 and accuracy."""
    present = _is_present(confusion)
    means = [float(column[present].mean()) for column in precision_recall_f1(confusion)]
    return [*means, float(confusion.trace() / confusion.sum())]


def _resampled(confusion: NDArray) -> Iterator[NDArray]:
    """Drawing rows again with replacement is drawing the matrix's cells."""
    random, rows, filled = np.random.default_rng(0), confusion.sum(), np.nonzero(confusion)
    for counts in random.multinomial(rows, confusion[filled] / rows, RESAMPLES):
        sample = np.zeros_like(confusion)
        sample[filled] = counts
        yield sample
