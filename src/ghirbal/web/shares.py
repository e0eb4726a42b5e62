"""The shares of a selection. The panels and the report are drawn from one and the same estimate."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.corpus.periods import Calendar
from ghirbal.web.axis import described
from ghirbal.web.selection import Selection
from ghirbal.web.snapshot import Snapshot
from ghirbal.web.timeline import NO_TOPIC_KEY
from ghirbal.web.wording import worded

if TYPE_CHECKING:
    from ghirbal.analysis.shares.result import Shares


def estimate_shares(now: Snapshot, selection: Selection) -> "Shares":
    """Under the topics' present names."""
    from ghirbal.analysis.shares import shares_of_posteriors

    sorting, filters, wanted = selection.timeline.sorting, selection.filters, selection.any_answer
    selection.require_posts(int(wanted.sum()))
    asked = filters.model_dump(exclude={"topic", "status", "offset", "limit", "language"}), now.names
    # They take a while, and the page asks again whenever a post is opened or corrected.
    if (last := sorting.last_shares)[0] != asked:
        posts, step = sorting.posts, selection.step if filters.period is None else None
        dates = None if posts.is_undated[wanted].all() else posts.dates.filter(wanted)
        texts, posteriors = posts.texts.filter(wanted), sorting.posteriors[wanted]
        by = None if dates is None else step
        shares = shares_of_posteriors(now.named_model, posteriors, by, dates, texts, sorting.always)
        sorting.last_shares = last = asked, shares
    return last[1]


def share_panels(now: Snapshot, selection: Selection) -> dict[str, Any] | None:
    if not selection.any_answer.any():
        return None
    shares = estimate_shares(now, selection)
    keys = dict(zip(shares.topics, [*now.model.topics, NO_TOPIC_KEY], strict=True))
    calendar, periods = None, []
    if shares.period:
        import polars as pl

        calendar = Calendar.of(selection.timeline.posts.dates.filter(selection.any_answer), shares.period)
        places = calendar.places(pl.Series(shares.starts, dtype=pl.Datetime("ms"))).tolist()
        periods = [pair for pair in zip(places, _intervals(shares).tolist(), strict=False) if pair[0] >= 0]
    return {
        "posts": int(selection.any_answer.sum()),
        "topics": list(keys.values()),
        "overall": _intervals(shares.overall).tolist(),
        "axis": calendar and described(calendar),
        "periods": periods,
        "rose": [keys[change.topic] for change in shares.changes if change.rose],
        "notes": [worded(note) for note in shares.notes],
    }


def _intervals(estimate: Any) -> NDArray[np.float64]:
    """Share, low and high along the last axis."""
    return np.stack([estimate.share, estimate.low, estimate.high], axis=-1).round(4)
