"""Choose the unlabelled texts that a model is clearest about, to learn from as if labelled."""

import numpy as np
from numpy.typing import NDArray


def clearest_rows(
    scores: NDArray, share: float | NDArray, expected: NDArray | None = None
) -> tuple[NDArray, NDArray]:
    """For each topic, that `share` of its rows which lead the runner-up most; and their topics.

    A topic given more rows than `expected` is held to that, so that it cannot snowball.
    """
    guesses = scores.argmax(axis=1)
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    counts = np.bincount(guesses, minlength=scores.shape[1])
    quotas = share * (counts if expected is None else np.minimum(counts, expected))
    order = np.lexsort((second - first, guesses))
    ranks = np.arange(len(order)) - (np.cumsum(counts) - counts)[guesses[order]]
    chosen = order[ranks < quotas[guesses[order]]]
    return chosen, guesses[chosen]
