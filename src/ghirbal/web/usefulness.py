"""Which posts are most worth a reviewer's time."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE, Prediction

_TURN_OF_CERTAINTY = np.argsort([UNSURE, UNKNOWN, SURE])
# A shorter post is often doubtful only because it says nothing.
_WORDS_OF_A_FULL_POST = 8


def review_order(prediction: Prediction, groups: NDArray[np.int64], lengths: NDArray) -> NDArray[np.int64]:
    """One post of each group of repeats: unsure ones, then unknown, then sure.

    Doubtful, often repeated posts lead. Topics take turns, so that a small one is not crowded out.
    """
    _, rows, repeats = np.unique(groups, return_index=True, return_counts=True)
    substance = np.minimum(lengths[rows] / _WORDS_OF_A_FULL_POST, 1)
    usefulness = (1 - prediction.confidence[rows]) * substance * np.log1p(repeats)
    rows, usefulness = rows[substance > 0], usefulness[substance > 0]

    stages = _TURN_OF_CERTAINTY[prediction.certainty_ids[rows]]
    piles = stages * (len(prediction.topics) + 1) + prediction.topic_ids[rows] + 1
    by_pile = np.lexsort((-usefulness, piles))
    turns = np.empty_like(by_pile)
    turns[by_pile] = np.arange(len(rows)) - np.searchsorted(piles[by_pile], piles[by_pile])
    return rows[np.lexsort((-usefulness, turns, stages))]
