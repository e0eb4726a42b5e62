"""From labels and answers to precision, recall and F1, with their spread."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ghirbal.evaluation.scores import Averages, FoldScores, Scores, TopicScores
from ghirbal.evaluation.splits import Split
from ghirbal.evaluation.tally import Tally


def score(split: Split, answers: csr_array, chosen: Sequence[dict[str, Any]]) -> Scores:
    """`answers` marks the topics given to `split.tested`, and `chosen` holds each part's settings.

    Pooling the parts judges a rare topic on all its rows.
    """
    cases = split.cases
    truth = cases.truth[split.tested]
    tally = Tally.of(truth, answers, split.blocks)
    total = tally.total()
    if len(split.parts) > 1:
        by_part = tally.averages()
        spread = {name: float(values.std(ddof=1)) for name, values in by_part.items()}
    else:
        by_part, samples = total.averages(), tally.resampled().averages()
        spread = {name: float(values.std(ddof=1)) for name, values in samples.items()}
    folds = [
        FoldScores(
            **_of_block(by_part, place), seed=part.seed, fold=part.fold, rows=len(part.rows), chosen=settings
        )
        for place, (part, settings) in enumerate(zip(split.parts, chosen, strict=True))
    ]
    present = np.flatnonzero(total.present[0])
    topics = [cases.topics[place] for place in present]
    columns = (column[0, present].tolist() for column in (*total.by_topic(), total.true))
    return Scores(
        **_of_block(total.averages(), 0),
        spread=Averages(**spread),
        topics=topics,
        per_class={topic: TopicScores(*row) for topic, *row in zip(topics, *columns, strict=True)},
        confusion=_confusion(truth[:, present], answers[:, present]).tolist(),
        folds=folds,
    )


def _of_block(averages: dict[str, NDArray], block: int) -> dict[str, float]:
    return {name: float(values[block]) for name, values in averages.items()}


def _confusion(truth: csr_array, answers: csr_array) -> NDArray[np.int64]:
    """Right topics on the diagonal. Elsewhere, each topic missed against each given wrongly in that row."""

    def or_none(marks: csr_array) -> csr_array:
        return hstack([marks, csr_array(marks.sum(axis=1)[:, None] == 0, dtype=np.int64)], format="csr")

    right = truth * answers
    confusion = (or_none(truth - right).T @ or_none(answers - right)).toarray()
    np.fill_diagonal(confusion, [*right.sum(axis=0), np.sum((truth + answers).sum(axis=1) == 0)])
    return confusion if confusion[-1].any() else confusion[:-1]
