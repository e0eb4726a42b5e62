"""Find the jumps in a share that one post makes, through its copies or its weight."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.analysis.shares.changes import LEAST_POINTS, MOST_FINDINGS
from ghirbal.analysis.shares.counter import Counted
from ghirbal.analysis.shares.reading import KeptReader
from ghirbal.corpus.copies import NO_WORDS
from ghirbal.labels import Topic
from ghirbal.messages import Message, say


class Jump(NamedTuple):
    """A post that lifts its topic's share of a group by more than chance would."""

    topic: Topic | None
    group: Any
    label: str
    """The group, for a reader."""
    text: str
    copies: int
    size: float
    """Its share of the whole group."""

    def told(self, weighted: bool, topic: str) -> Message:
        kind = "weighted_jump" if weighted else "jump"
        return say(f"shares.{kind}", copies=self.copies, part=self.size, topic=topic)


def find_jumps(counted: Counted, shares: NDArray, reader: KeptReader) -> list[Jump]:
    """In the order of the groups. `shares` are groups × topics."""
    groups, places, rows, weights = (
        column.to_numpy() for column in reader.repeats["group", "place", "rows", "weight"]
    )
    sizes, posts = weights / counted.questions[0].weights.sum(axis=1)[groups], reader.evidence.posts[groups]
    answers, topics = reader.topics[places].argmax(axis=1), [*counted.model.topics, None]
    # What it adds to the share that the rest of its group has, beyond what any one post would.
    rest = (1 - shares[groups, answers]) / np.maximum(1 - sizes, np.finfo(np.float32).eps)
    lifts = (sizes - 1 / posts) * rest * (counted.kept["fingerprint"].to_numpy()[places] != NO_WORDS)
    # No share of so many posts has a wider 95% margin.
    found = np.flatnonzero(lifts > np.maximum(posts**-0.5, LEAST_POINTS))
    found = found[np.argsort(-lifts[found], kind="stable")[:MOST_FINDINGS]]
    jumps = []
    for at in found[np.argsort(groups[found], kind="stable")]:
        group = counted.grouping.names[groups[at]], counted.grouping.label(groups[[at]], with_value=True)
        text = counted.kept["text"][int(places[at])]
        jumps.append(Jump(topics[answers[at]], *group, text, int(rows[at]), float(sizes[at])))
    return jumps
