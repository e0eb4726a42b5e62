"""What the report on topics and their trend says, apart from its language and its HTML."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ghirbal.analysis.shares.result import Change, Shares
from ghirbal.analysis.shares.wording import Description
from ghirbal.labels import Topic
from ghirbal.report.trend_charts import TimeAxis, TrendChart

if TYPE_CHECKING:
    from ghirbal.analysis.discover.discovery import Discovery

MOST_CARDS, MOST_GROUP_BARS = 40, 12
# A smaller topic is in the table, and gets a card only if it changed.
LEAST_SHARE = 0.005


class Bar(NamedTuple):
    name: Any
    share: float
    low: float
    high: float


class TopicCard(NamedTuple):
    overall: Bar
    description: Description
    chart: TrendChart | None
    by_group: list[Bar]


@dataclass(frozen=True)
class Trends:
    posts: int
    overall: list[Bar]
    """The largest first, and "no topic" last."""
    cards: list[TopicCard]
    changes: list[Change]
    period: str | None
    axis: TimeAxis | None
    n_groups: int
    ungrouped: int
    """Posts with no date, or no value to group by."""
    unread: int
    caveats: list[str]
    arabic_names: dict[Topic, str]


def gather_trends(result: Shares, discovery: "Discovery | None" = None) -> Trends:
    n_groups = len(result.groups) - (result.groups[-1] is None)
    axis = TimeAxis(result.starts, result.period, result.posts) if result.period and n_groups > 1 else None
    order = np.argsort(-result.overall.share[:-1], kind="stable").tolist()
    overall = [Bar(*row) for row in zip(result.topics, *np.array(result.overall).tolist(), strict=True)]
    changed = {change.topic for change in result.changes}
    worth = [at for at in order if overall[at].share >= LEAST_SHARE or overall[at].name in changed]
    n_bars = min(n_groups, MOST_GROUP_BARS) if result.period is None and n_groups > 1 else 0
    largest = np.sort(np.argsort(-result.posts[:n_groups], kind="stable")[:n_bars])

    def card(place: int) -> TopicCard:
        bounds = np.array([result.share[:, place], result.low[:, place], result.high[:, place]])
        if discovery is None:
            description = result.describe(overall[place].name)
        else:
            found = next(topic for topic in discovery.topics if topic.name == overall[place].name)
            description = Description(found.words, found.hashtags, found.examples[:3])
        bars = [Bar(result.groups[group], *bounds[:, group].tolist()) for group in largest]
        return TopicCard(overall[place], description, axis.chart(*bounds) if axis else None, bars)

    guesses = [note.kind for note in result.date_notes if note.kind.startswith("guessed")]
    return Trends(
        posts=int(result.posts.sum()),
        overall=[overall[place] for place in (*order, -1)],
        cards=[card(place) for place in worth[:MOST_CARDS]],
        changes=result.changes,
        period=result.period,
        axis=axis,
        n_groups=n_groups,
        ungrouped=int(result.posts[n_groups:].sum()),
        unread=result.unread,
        caveats=[*result.caveats, *guesses],
        arabic_names=result.model.arabic_names,
    )
