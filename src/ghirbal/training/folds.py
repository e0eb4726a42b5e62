"""Split labelled texts so that no text is tested on a repeat of itself."""

import numpy as np
from numpy.typing import NDArray


def assign_folds(targets: NDArray, groups: NDArray, n_folds: int, seed: int = 0) -> NDArray[np.int64]:
    """Each row's fold. A group stays whole, and each topic is spread as evenly as its groups allow."""
    _, firsts, groups, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(seed).permutation(len(firsts))
    # Dealt like cards, topic by topic and largest group first.
    order = shuffled[np.lexsort((-sizes[shuffled], targets[firsts][shuffled]))]
    folds = np.empty(len(firsts), np.int64)
    folds[order] = np.arange(len(firsts)) % n_folds
    return folds[groups]
