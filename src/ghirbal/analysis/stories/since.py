"""What is new since a date, what grew and what faded."""

from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.stories.outbreaks import surprise
from ghirbal.analysis.stories.selection import Selection
from ghirbal.analysis.stories.story import Status

# Half the 95th percentile of chi-squared: the usual cut for a log likelihood ratio.
BEYOND_CHANCE = 1.92


def statuses(selection: Selection, dates: pl.Series, since: datetime) -> tuple[list[Status], list[int]]:
    """Each story's status, and its posts since. Its share since is set against its share just before."""
    times, members = dates.to_numpy(), selection.members
    after, earlier = times >= np.datetime64(since), times < np.datetime64(since)
    before = earlier & (times >= _start_of_before(np.sort(times[earlier]), int(after.sum()), since))
    late, recent = (members @ (selection.evidence * rows) for rows in (after, before))
    share = selection.evidence[after].sum() / selection.evidence[after | before].sum()
    changed = surprise(late, late + recent, share) > BEYOND_CHANCE
    rose = late > share * (late + recent)
    cases = {
        "new": (late > 0) & (members @ earlier == 0),
        "grew": changed & rose,
        "faded": changed,
        "steady": late > 0,
    }
    return np.select(list(cases.values()), list(cases), "quiet").tolist(), (members @ after).astype(
        int
    ).tolist()


def _start_of_before(earlier: NDArray, posts_after: int, since: datetime) -> np.datetime64:
    """Back over as many posts as came after, and at least the last day that has any."""
    if not len(earlier):
        return np.datetime64(since)
    return min(earlier[-min(posts_after, len(earlier))], earlier[-1].astype("M8[D]"))
