"""The shares of a selection. The panels and the report are drawn from one and the same estimate."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.shares.labelled_sample import FEWEST_TO_TRAIN, LabelledSample
from ghirbal.analysis.shares.pipeline import shares_of_posteriors
from ghirbal.analysis.shares.result import Shares
from ghirbal.labels import Labels
from ghirbal.report.trend_data import share_course
from ghirbal.web.axis import described
from ghirbal.web.selection import Selection
from ghirbal.web.snapshot import Snapshot
from ghirbal.web.timeline import NO_TOPIC_KEY
from ghirbal.web.wording import worded
from ghirbal.web.workspace import Workspace


def estimate_shares(workspace: Workspace, now: Snapshot, selection: Selection) -> Shares:
    """Under the topics' present names, and corrected by the selected posts that Review drew at random."""
    sorting, wanted = selection.timeline.sorting, selection.any_answer
    selection.require_posts(int(wanted.sum()))
    drawn = now.random_sample[wanted[now.random_sample]]
    sample = _labelled(now, drawn) if len(drawn) >= FEWEST_TO_TRAIN and not now.awaits_topics else None
    step = selection.step if selection.filters.period is None else None
    asked = np.packbits(wanted).tobytes(), step, now.names, sample and (drawn.tolist(), sample.labels.rows)
    # They take a while, and the page asks again whenever a post is opened or corrected.
    if (last := sorting.last_shares)[0] != asked:
        posts, judge = sorting.posts, sorting if sample is None else workspace.blind_to_the_sample(now)
        dates = None if posts.dates is None or posts.is_undated[wanted].all() else posts.dates.filter(wanted)
        model, posteriors, texts = (
            now.named(judge.model),
            judge.posteriors[wanted],
            posts.texts.filter(wanted),
        )
        by = None if dates is None else step
        shares = shares_of_posteriors(model, posteriors, by, dates, texts, sorting.always, sample)
        sorting.last_shares = last = asked, shares
    return last[1]


def share_panels(shares: Shares, now: Snapshot) -> dict[str, Any]:
    by_name = {name: key for key, name in now.names.items()}
    keys = {topic: NO_TOPIC_KEY if topic is None else by_name[str(topic)] for topic in shares.topics}
    calendar, (stretches, levels) = shares.calendar, share_course(shares)
    return {
        "posts": int(shares.posts.sum()),
        "sample": int(shares.labels),
        "topics": list(keys.values()),
        "overall": _by_topic(shares.overall),
        "axis": calendar and described(calendar),
        "stretches": [
            {
                "first": first,
                "last": last,
                "name": worded(calendar.label(first, last)),
                "shares": _by_topic(level),
            }
            for (first, last), level in zip(stretches.tolist(), levels, strict=True)
            if calendar
        ],
        "rose": [keys[change.topic] for change in shares.changes if change.rose],
        "fell": [keys[change.topic] for change in shares.changes if not change.rose],
        "notes": [worded(note) for note in shares.notes],
    }


def _labelled(now: Snapshot, rows: NDArray[np.int64]) -> LabelledSample:
    timeline = now.require_timeline()
    labels = [timeline.labels[label] for label in timeline.label_ids[rows]]
    keys = sorted({key for label in labels for key in label})
    places = [tuple(map(keys.index, label)) for label in labels]
    several = now.model.several or any(len(label) > 1 for label in labels)
    return LabelledSample(
        timeline.posts.texts[rows], Labels([now.names[key] for key in keys], [*places], several)
    )


def _by_topic(estimate: Any) -> list[list[float]]:
    """Each topic's share, low and high."""
    return np.transpose(estimate).round(4).tolist()
