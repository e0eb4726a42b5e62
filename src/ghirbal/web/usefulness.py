"""Which posts are most worth a reviewer's time."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.model.prediction import SURE, UNKNOWN, UNSURE, Prediction

_TURN_OF_CERTAINTY = np.argsort([UNSURE, UNKNOWN, SURE])
# A shorter post is often doubtful only because it says nothing.
_WORDS_OF_A_FULL_POST = 8


def review_order(prediction: Prediction, groups: NDArray[np.int64], lengths: NDArray) -> NDArray[np.int64]:
    """One post of each group of repeats: unsure ones, then unknown, then sure.

    Doubtful, often repeated posts lead. Chance has a part, because the most doubtful posts of all are
    oddities, which teach a model less than posts taken at random do.
    """
    _, rows, repeats = np.unique(groups, return_index=True, return_counts=True)
    substance = np.minimum(lengths[rows] / _WORDS_OF_A_FULL_POST, 1)
    chance = np.random.default_rng(0).random(len(rows))
    usefulness = (1 - prediction.confidence[rows]) * substance * np.log1p(repeats) * chance
    order = np.lexsort((-usefulness, _TURN_OF_CERTAINTY[prediction.certainty_ids[rows]]))
    return rows[order[substance[order] > 0]]
