"""What the report on topics and their trend says, apart from its language and its HTML."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.shares.findings import Change, largest
from ghirbal.analysis.shares.jumps import Jump
from ghirbal.analysis.shares.result import Shares
from ghirbal.corpus.periods import FEWEST_POSTS, span_label
from ghirbal.messages import Message, say
from ghirbal.report.time_charts import ShareChart, TimeAxis

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery

MOST_CARDS, MOST_GROUP_BARS, MOST_CHANGES, MOST_JUMPS = 40, 12, 24, 6
# A smaller topic is in the table, and gets a card only if it changed.
LEAST_SHARE = 0.005


class Bar(NamedTuple):
    name: Any
    share: float
    low: float
    high: float
    posts: int


class TopicCard(NamedTuple):
    overall: Bar
    description: Any
    """It has `words`, `hashtags` and `examples`."""
    chart: ShareChart | None
    by_group: list[Bar]


@dataclass(frozen=True)
class Trends:
    overall: list[Bar]
    cards: list[TopicCard]
    changes: list[Change]
    jumps: list[Jump]
    axis: TimeAxis | None
    span: Message | None
    chart_notes: list[Message]
    notes: list[Message]


def overall_bars(result: Shares) -> list[Bar]:
    """The largest first, and "no topic" last."""
    rows = result.records(whole=True)
    bars = [Bar(row["topic"], row["share"], row["low"], row["high"], row["posts"]) for row in rows]
    return [*sorted(bars[:-1], key=lambda bar: -bar.share), bars[-1]]


def share_course(result: Shares) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """A chart's stretches of periods, and their shares: stretches × (share, low, high) × topics."""
    places = result.grouping.places
    posts = np.bincount(places + 1, result.posts)[1:]
    stretches = _stretches(posts if len(posts) > 1 else posts[:0])
    levels = [result.estimate(np.flatnonzero((places >= a) & (places <= b))) for a, b in stretches]
    return stretches, np.array(levels)


def gather_trends(result: Shares, discovery: "Discovery | None" = None) -> Trends:
    calendar, overall = result.calendar, overall_bars(result)
    axis = TimeAxis(calendar) if calendar is not None and len(calendar) > 1 else None
    stretches, levels = share_course(result)
    values = _groups_by_value(result)
    sizes = Counter({value: int(result.posts[groups].sum()) for value, groups in values.items()})
    shown = dict(sizes.most_common(MOST_GROUP_BARS))
    by_value = {value: np.array(result.estimate(values[value])) for value in values if value in shown}
    described = {} if discovery is None else {topic.name: topic for topic in discovery.topics}

    def card(bar: Bar) -> TopicCard:
        place = result.topics.index(bar.name)
        chart = axis.steps(stretches, *levels[..., place].T) if axis and len(stretches) > 1 else None
        bars = [Bar._make([value, *bounds[:, place], sizes[value]]) for value, bounds in by_value.items()]
        return TopicCard(bar, described.get(bar.name) or result.describe(bar.name), chart, bars)

    changed = {change.topic for change in result.changes}
    worth = [bar for bar in overall[:-1] if bar.share >= LEAST_SHARE or bar.name in changed]
    cards = [card(bar) for bar in worth[:MOST_CARDS]]
    chart_notes = [say("trends.each_about")] * (len(stretches) > 1)
    if axis and ((axis.calendar.posts > 0) & (axis.calendar.posts < FEWEST_POSTS)).any():
        chart_notes.append(say("trends.pooled", fewest=FEWEST_POSTS))
    if len(shown) < len(values):
        chart_notes.append(say("trends.largest_groups", shown=len(shown), count=len(values)))
    changes, jumps = largest(result.changes, MOST_CHANGES), largest(result.jumps, MOST_JUMPS)
    span = None if calendar is None else span_label(calendar.first, calendar.last)
    added = [] if discovery is None else [note for note in discovery.notes if note.kind == "new_topics"]
    return Trends(overall, cards, changes, jumps, axis, span, chart_notes, [*added, *_notes(result)])


def _stretches(posts: NDArray) -> NDArray[np.int64]:
    """Rows of a first and a last period with enough posts: a full period alone, or thin ones together.

    Thin periods that are left over go with the stretch just before them, if there is one.
    """
    found: list[list[int]] = []
    thin: list[int] = []
    for place in [*np.flatnonzero(posts).tolist(), None]:
        if place is None or posts[place] >= FEWEST_POSTS:
            if thin and found and found[-1][1] + 1 == thin[0]:
                found[-1][1] = thin[-1]
            thin = []
        thin += [] if place is None else [place]
        if posts[thin].sum() >= FEWEST_POSTS:
            found.append([thin[0], thin[-1]])
            thin = []
    return np.array(found, np.int64).reshape(-1, 2)


def _groups_by_value(result: Shares) -> dict[Any, list[int]]:
    found: dict[Any, list[int]] = {}
    for group, value in enumerate(result.grouping.values or []):
        if value is not None:
            found.setdefault(value, []).append(group)
    return found if len(found) > 1 else {}


def _notes(result: Shares) -> list[Message]:
    """Without the gaps, which are told beside the chart, and without what only the analyst can act on."""
    notes = [
        note
        for note in result.notes
        if note.kind not in ("gaps", "blank_dates", "unread_dates", "not_in_file")
    ]
    if result.groups[-1] is None:
        kind = "undated" if result.grouping.values is None else "ungrouped"
        notes.append(say(f"trends.{kind}", count=int(result.posts[-1])))
    return [say("trends.method"), *notes, say("report.masked")]
