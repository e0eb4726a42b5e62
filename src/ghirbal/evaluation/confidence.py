"""What confidence is worth: sure rows, precision against the share answered, and suspect labels."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.evaluation.cases import Cases
from ghirbal.evaluation.results import Certainty, CoveragePoint, Suspect
from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE, Prediction

COVERAGE_POINTS = 50
MOST_SUSPECTS = 50


def certainty(truth: NDArray, answers: Prediction, promised: float | None) -> Certainty:
    sure = answers.certainty_ids == SURE
    return Certainty(
        sure_share=float(sure.mean()),
        sure_precision=float(np.mean(answers.topic_ids[sure] == truth[sure])) if sure.any() else None,
        promised_precision=promised,
        unsure_share=float(np.mean(answers.certainty_ids == UNSURE)),
        unknown_share=float(np.mean(answers.certainty_ids == UNKNOWN)),
    )


def coverage(truth: NDArray, answers: Prediction) -> list[CoveragePoint]:
    known = np.flatnonzero(answers.topic_ids >= 0)
    if len(known) == 0:
        return []
    ranked = known[np.argsort(-answers.confidence[known], kind="stable")]
    confidence, right = answers.confidence[ranked], np.cumsum(answers.topic_ids[ranked] == truth[ranked])
    steps = np.ceil(np.arange(1, COVERAGE_POINTS + 1) * len(ranked) / COVERAGE_POINTS).astype(np.int64)
    # No threshold can part rows of equal confidence, so each step runs on to the last of them.
    counts = np.unique(np.searchsorted(-confidence, -confidence[steps - 1], side="right")).tolist()
    return [
        CoveragePoint(float(confidence[count - 1]), count / len(truth), float(right[count - 1] / count))
        for count in counts
    ]


def suspects(cases: Cases, rows: NDArray, answers: Prediction) -> list[Suspect]:
    """The most confident misses. A label that the model cannot give is no sign of a mistake."""
    truth, predicted = cases.truth[rows], answers.topic_ids
    missed = np.flatnonzero((predicted >= 0) & (predicted != truth) & (truth < len(answers.topics)))
    ranked = missed[np.lexsort((rows[missed], -answers.confidence[missed]))]
    return [
        Suspect(
            row=int(cases.places[rows[at]]),
            text=str(cases.texts[rows[at]]),
            label=cases.topics[truth[at]],
            predicted=cases.topics[predicted[at]],
            confidence=float(answers.confidence[at]),
        )
        for at in ranked[:MOST_SUSPECTS]
    ]
