"""Where a ranking by one subject stops being about it."""

import numpy as np
from numpy.typing import NDArray

FEWEST_SEEDS, POSTS_PER_SEED = 5, 600
# The cut lies between the mean score above it and the background's: that of a row a few times as far down.
MATCH_WEIGHT, BACKGROUND_WEIGHT, MARGIN = 0.31, 0.61, 0.425
BACKGROUND_PER_MATCH, NEAREST_BACKGROUND, FARTHEST_BACKGROUND = 2.4, 140, 0.75
MOST_STEPS = 100
# Whatever a file holds, something in it is nearest. Matches must also be like the query in themselves.
LEAST_MEAN_LIKENESS = 0.375


def cut_off(scores: NDArray[np.floating]) -> float:
    """Iterative selection (Ridler and Calvard, 1978), from the top so that a narrow subject stays so."""
    ranked = -np.sort(-scores[np.isfinite(scores)].astype(np.float64))
    sums, cut = np.cumsum(ranked), np.inf
    count = min(max(FEWEST_SEEDS, len(ranked) // POSTS_PER_SEED), len(ranked))
    for _ in range(MOST_STEPS if count else 0):
        rest = ranked[count:]
        depth = min(max(BACKGROUND_PER_MATCH * count, NEAREST_BACKGROUND), FARTHEST_BACKGROUND * len(rest))
        background = rest[int(depth)] if len(rest) else 0.0
        cut = MATCH_WEIGHT * sums[count - 1] / count + BACKGROUND_WEIGHT * background + MARGIN
        count, before = max(int(np.searchsorted(-ranked, -cut)), 1), count
        if count == before:
            break
    return float(cut)


def still_on_subject(likeness: NDArray, has_near_word: NDArray[np.bool_], least_near_share: float) -> int:
    """How many of these ranked rows to keep. Feedback can drift, as from one footballer to all football."""
    counts = np.arange(1, len(likeness) + 1)
    alike = np.cumsum(likeness, dtype=np.float64) >= LEAST_MEAN_LIKENESS * counts
    return int(counts[alike & (np.cumsum(has_near_word) >= least_near_share * counts)].max(initial=0))
