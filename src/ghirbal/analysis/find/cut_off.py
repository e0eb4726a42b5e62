"""Where a ranking by one subject stops being about it."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.find.narrowing import LARGE_SHARE
from ghirbal.analysis.find.subject import Scores, Subject

FEWEST_SEEDS, POSTS_PER_SEED = 5, 600
# The cut lies between the mean score above it and the background's: that of a row a few times as far down.
MATCH_WEIGHT, BACKGROUND_WEIGHT, MARGIN = 0.31, 0.61, 0.425
BACKGROUND_PER_MATCH, NEAREST_BACKGROUND, FARTHEST_BACKGROUND = 2.4, 140, 0.75
MOST_STEPS = 100
# A large set is taken whole if it has this mean likeness, and this share of rows with a near word.
LIKENESS_IF_LARGE, NEAR_SHARE_IF_LARGE = 0.4, 0.4
# Whatever a file holds, something in it is nearest. Matches must also be like the query in themselves.
LEAST_MEAN_LIKENESS = 0.375
# A row counts for no more than this, or one that repeats the query would carry several strangers with it.
MOST_LIKENESS = 0.55
# A score this far above the cut-off has odds of e to 1. A row that is no match has this confidence at most.
SCALE, ALMOST = 0.4, 0.49


def choose_cut_off(sample: Scores, subject: Subject) -> float:
    """Against the nearest other rows; or, if that leaves a large set clearly on the subject, the farthest."""
    wide = cut_off(sample.score, len(sample.score), not subject.fills_file)
    above = sample.take(sample.score >= wide)
    is_large = len(above.score) >= max(LARGE_SHARE * len(sample.score), 1)
    if subject.fills_file or (
        is_large
        and not subject.is_part
        and above.likeness.mean() >= LIKENESS_IF_LARGE
        and above.has_near_word.mean() >= max(subject.least_near_share, NEAR_SHARE_IF_LARGE)
    ):
        return wide
    return cut_off(sample.score, NEAREST_BACKGROUND)


def cut_off(scores: NDArray[np.floating], nearest: int, has_background: bool = True) -> float:
    """Iterative selection (Ridler and Calvard, 1978). The background is `nearest` rows down at least."""
    ranked = -np.sort(-scores[np.isfinite(scores)].astype(np.float64))
    sums, cut = np.cumsum(ranked), np.inf
    count = min(max(FEWEST_SEEDS, len(ranked) // POSTS_PER_SEED), len(ranked))
    for _ in range(MOST_STEPS if count else 0):
        rest = ranked[count:]
        depth = min(max(BACKGROUND_PER_MATCH * count, nearest), FARTHEST_BACKGROUND * len(rest))
        background = rest[int(depth)] if len(rest) and has_background else 0.0
        cut = MATCH_WEIGHT * sums[count - 1] / count + BACKGROUND_WEIGHT * background + MARGIN
        count, before = max(int(np.searchsorted(-ranked, -cut)), 1), count
        if count == before:
            break
    return float(cut)


def judge(
    scores: Scores, cut: float, least_near_share: float
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Which rows match, and each one's confidence. They come best first, with all that reach `cut`."""
    score, above = scores.score, scores.score >= cut
    alike = _leading(score, np.minimum(scores.likeness[above], MOST_LIKENESS), LEAST_MEAN_LIKENESS)
    # Feedback can drift, as from one footballer to all football. From there on, rows need a near word.
    on_subject = _leading(score, scores.has_near_word[alike], least_near_share)
    matches = on_subject | (alike & scores.has_near_word) | scores.quotes_query

    odds = (score.astype(np.float64) - score[above & ~alike].max(initial=cut)) / SCALE
    confidence = (1 + np.tanh(odds / 2)) / 2
    return matches, np.where(matches, np.maximum(confidence, 0.5), np.minimum(confidence, ALMOST)).round(6)


def _leading(scores: NDArray, values: NDArray, least_mean: float) -> NDArray[np.bool_]:
    """The longest run of first rows whose `values` reach a mean, and the rows that tie with its last."""
    enough = np.cumsum(values, dtype=np.float64) >= least_mean * np.arange(1, len(values) + 1)
    return scores >= scores[: len(values)][enough].min(initial=np.inf)
