"""What is new since a date, what grew and what faded."""

from collections.abc import Sequence
from datetime import date, datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.stories.outbreaks import surprise
from ghirbal.analysis.stories.selection import Membership
from ghirbal.analysis.stories.story import Status
from ghirbal.corpus.periods import time_label
from ghirbal.errors import InputError
from ghirbal.files.dates import read_dates
from ghirbal.messages import Message, say

# Half the 95th percentile of chi-squared: the usual cut for a log likelihood ratio.
BEYOND_CHANCE = 1.92


def read_since(since: str | date) -> tuple[datetime, list[Message]]:
    times, notes = read_dates(pl.Series([str(since)]))
    if times[0] is None:
        raise InputError(say("stories.bad_since", given=str(since)))
    return times[0], [*notes]


def check_zone(on_since: Sequence[Message], on_posts: Sequence[Message]) -> None:
    """From the notes on reading each. Times keep their own clocks, so another zone's would cut elsewhere."""
    asked, kept = ([one for one in notes if one.kind == "time_zones"] for notes in (on_since, on_posts))
    if asked and asked != kept:
        raise InputError(say("stories.since_in_other_zone", zones=asked[0].values["zones"]))


def check_since(since: datetime, dates: pl.Series | None) -> list[Message]:
    """Refuses a date with no posts after it, and remarks on one with none before."""
    if dates is None or not isinstance(last := dates.max(), datetime):
        raise InputError(say("stories.since_needs_dates"))
    if last < since:
        raise InputError(say("stories.nothing_since", since=since_label(since), last=since_label(last)))
    return [] if (dates < since).any() else [say("stories.nothing_before", since=since_label(since))]


def since_label(since: datetime) -> Message:
    return time_label(since, "hour" if since.hour or since.minute else "day")


def statuses(membership: Membership, dates: pl.Series, since: datetime) -> tuple[list[Status], list[int]]:
    """Each story's status, and its posts since. Its share since is set against its share just before."""
    times, members = dates.to_numpy(), membership.members
    after, earlier = times >= np.datetime64(since), times < np.datetime64(since)
    before = earlier & (times >= _start_of_before(np.sort(times[earlier]), int(after.sum()), since))
    late, recent = (members @ (membership.evidence * rows) for rows in (after, before))
    share = membership.evidence[after].sum() / membership.evidence[after | before].sum()
    changed = surprise(late, late + recent, share) > BEYOND_CHANCE
    rose = late > share * (late + recent)
    cases = {
        "new": (late > 0) & (members @ earlier == 0),
        "grew": changed & rose,
        "faded": changed,
        "steady": late > 0,
    }
    told = np.select(list(cases.values()), list(cases), "quiet")
    return told.tolist(), (members @ after).astype(int).tolist()


def _start_of_before(earlier: NDArray, posts_after: int, since: datetime) -> np.datetime64:
    """Back over as many posts as came after, and at least the last day that has any."""
    if not len(earlier):
        return np.datetime64(since)
    return min(earlier[-min(posts_after, len(earlier))], earlier[-1].astype("M8[D]"))
