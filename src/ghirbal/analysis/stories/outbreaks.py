"""How far each story broke out: Kulldorff's scan statistic over time, against the file's own volume."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import rel_entr

from ghirbal.analysis.stories.selection import FALSE_ALARMS, Membership
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.periods import PERIODS, Calendar

# A large story may be running when the file opens, so the scan is made again as if after a quiet week.
QUIET_BEFORE = timedelta(weeks=1)


class Outbreaks(NamedTuple):
    scores: NDArray[np.float64]
    """A weighted geometric mean of the two scans, which is near 0 for a level series in a long file."""
    broke_out: NDArray[np.bool_]


def find_outbreaks(corpus: Corpus, membership: Membership, calendar: Calendar, periods: NDArray) -> Outbreaks:
    """`periods` has each post's place in the calendar, or -1."""
    rows = np.flatnonzero(periods >= 0)
    by_period = csr_array((membership.evidence[rows], (rows, periods[rows])), (len(corpus), len(calendar)))
    own = membership.members @ by_period
    own.sort_indices()
    alike = _lookalikes(membership, by_period)
    volume = by_period.sum(axis=0)
    quiet = np.mean(volume[volume > 0]) * (QUIET_BEFORE / PERIODS[calendar.period].longest)
    seen, assumed = (_scan(own, alike, volume, before) for before in (0, quiet))
    # A day or two cannot show what is routine, so the shorter the file, the more the assumed scan counts.
    seen_share = volume.sum() / (volume.sum() + quiet)
    scores, spread = seen**seen_share * assumed ** (1 - seen_share), source_spread(corpus, membership)
    # Linking favours posts that are near in time, so any post could have started a chance cluster.
    tests = len(corpus.distinct) * len(calendar)
    return Outbreaks(spread * scores, spread * seen > np.log(tests / FALSE_ALARMS))


def source_spread(corpus: Corpus, membership: Membership) -> NDArray[np.float64]:
    """How often two of a story's posts have different sources, relative to any two posts, and at most 1."""
    if corpus.sources is None:
        return np.ones(len(membership))
    sources = corpus.sources.rank("dense").fill_null(0).to_numpy()
    rows = np.flatnonzero(sources)
    by_source = csr_array((np.ones(len(rows)), (rows, sources[rows])), (len(corpus), sources.max() + 1))
    usual = _diversity(csr_array(by_source.sum(axis=0)[None]))[0]
    spread = _diversity(membership.members @ by_source)
    return np.minimum(spread / usual, 1) if usual else np.ones(len(spread))


def _diversity(counts: csr_array) -> NDArray[np.float64]:
    """Simpson's index of each row, which is 1 where there are too few to tell."""
    totals = counts.sum(axis=1)
    return 1 - (counts.power(2).sum(axis=1) - totals) / np.maximum(totals * (totals - 1), 1)


def _lookalikes(membership: Membership, by_period: csr_array) -> csr_array:
    """Stories × periods: the posts outside each story that have its keys.

    A routine series is cut into stories by time alone, and these give it away.
    """
    keys = membership.keys
    own = membership.members.multiply(keys.in_own_posts(membership.stories))
    return csr_array((keys.posts @ by_period)[keys.pairs] - own @ by_period)


def _scan(own: csr_array, alike: csr_array, volume: NDArray, before: float) -> NDArray[np.float64]:
    """Each story's highest log likelihood ratio, over runs of 1, 2, 4, … periods that start at its posts."""
    stories, starts = np.repeat(np.arange(own.shape[0]), np.diff(own.indptr)), own.indices
    passed, best = np.append(0, volume.cumsum()), np.zeros(own.shape[0])
    totals = (own.sum(axis=1) + alike.sum(axis=1))[stories]
    for length in 2 ** np.arange((len(volume) - 1).bit_length() + 1):
        ends = np.minimum(starts + length, len(volume))
        inside = _sum_between(own, stories, starts, ends)
        total = totals - _sum_between(alike, stories, starts, ends)
        share = (passed[ends] - passed[starts]) / (passed[-1] + before)
        np.maximum.at(best, stories, np.where(inside > share * total, surprise(inside, total, share), 0))
    return best


def surprise(count: NDArray, total: NDArray, share: NDArray | float) -> NDArray[np.float64]:
    """The log likelihood ratio of `count` out of `total`, where `share` of them were expected."""
    rest = np.maximum(total - count, 0)
    return rel_entr(count, total * share) + rel_entr(rest, np.maximum(total * (1 - share), 1e-9))


def _sum_between(matrix: csr_array, rows: NDArray, starts: NDArray, ends: NDArray) -> NDArray[np.float64]:
    matrix.sort_indices()
    width = np.int64(matrix.shape[1])
    cells = np.repeat(np.arange(matrix.shape[0]) * width, np.diff(matrix.indptr)) + matrix.indices
    passed = np.append(0, matrix.data.cumsum())
    low, high = np.searchsorted(cells, [rows * width + starts, rows * width + ends])
    return passed[high] - passed[low]
