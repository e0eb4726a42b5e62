"""Find the confidence from which an answer is sure."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ghirbal.model.decider import NEVER_SURE, Decider, Decisions
from ghirbal.training.examples import FEWEST_TELLING_ROWS

AnyDecider = TypeVar("AnyDecider", bound=Decider)

# The one setting for caution. A stream's off-topic texts that look just like a topic cannot be seen, so each
# off-topic error that is expected counts as this many.
CAUTION = 30
# With no texts of other subjects to learn from, such a text shows only as a lower confidence. So this share
# of the texts like the labelled ones gives up being sure, unless they are beyond doubt.
DOUBTED_SHARE, BEYOND_DOUBT = 0.25, 0.995
# The margin for chance: a one-sided 90% bound.
STANDARD_ERRORS = 1.28
FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC = 50, 5
# Where nothing is promised, answers are sure from the first of these up. None is sure below the second.
CLEAREST, LEAST_SURE = 0.9, 0.75


def backs_promise(n_rows: int, n_topics: int, precision: float) -> bool:
    """Whether so many held-out rows could show this precision."""
    enough = n_rows >= max(FEWEST_ROWS, FEWEST_ROWS_PER_TOPIC * n_topics)
    return enough and bool(_lower_bound(np.array(n_rows), np.array(n_rows)) >= precision)


def decide_all(decider: Decider, scores: NDArray, always: bool = False) -> Decisions:
    return decider.decide(scores, np.ones(len(scores), np.bool_), always)


def sure_when_clearest(decider: AnyDecider, precision: float) -> AnyDecider:
    threshold = max(precision, CLEAREST)
    return replace(decider, threshold=threshold, always_threshold=threshold)


def sure_when_precise(
    decider: AnyDecider, scores: NDArray, members: NDArray[np.bool_], stream: NDArray | None, precision: float
) -> AnyDecider:
    """`scores` are those of held-out rows, and `members` marks their topics."""
    on_topic, decided = members.any(axis=1), decide_all(decider, scores)
    threshold = _held_out_threshold(decided, members, precision)
    if stream is not None:
        threshold = max(threshold, _stream_threshold(decide_all(decider, stream), precision))
    elif decider.has_no_topic_column and np.count_nonzero(~on_topic) < FEWEST_TELLING_ROWS:
        doubted = float(np.quantile(decided.confidence[on_topic], DOUBTED_SHARE))
        threshold = max(threshold, min(doubted, BEYOND_DOUBT))
    forced = decide_all(decider, scores[on_topic], always=True)
    always_threshold = _held_out_threshold(forced, members[on_topic], precision)
    return replace(decider, threshold=threshold, always_threshold=always_threshold)


def _held_out_threshold(decided: Decisions, members: NDArray[np.bool_], precision: float) -> float:
    """The lowest confidence from which answers are right often enough, with a margin for chance."""
    order, given = _surest_first(decided), decided.given
    confidence, counts = decided.confidence[order], np.arange(1, len(order) + 1)
    right = np.cumsum((given & members).sum(axis=1)[order] / given.sum(axis=1)[order])
    # A lucky streak passes the bound somewhere along so many cuts, so the probabilities must agree too.
    holds = (_lower_bound(right, counts) >= precision) & (np.cumsum(confidence) >= precision * counts)
    holds[:-1] &= confidence[1:] < confidence[:-1]
    if not holds.any():
        return NEVER_SURE
    # Many clear rows can carry a few doubtful ones, but those are not sure themselves.
    return max(0.0 if holds[-1] else float(confidence[holds][-1]), min(precision, LEAST_SURE))


def _stream_threshold(decided: Decisions, precision: float) -> float:
    """The lowest confidence from which the stream's expected errors are few enough."""
    order = _surest_first(decided)
    confidence, no_topic = decided.confidence[order], decided.posteriors[order, -1]
    errors = np.cumsum(1 - confidence + (CAUTION - 1) * no_topic)
    holds = errors <= (1 - precision) * np.arange(1, len(order) + 1)
    return float(confidence[holds][-1]) if holds.any() else NEVER_SURE


def _surest_first(decided: Decisions) -> NDArray[np.int64]:
    """The rows that were given a topic."""
    answered = np.flatnonzero(~decided.no_topic)
    return answered[np.argsort(-decided.confidence[answered], kind="stable")]


def _lower_bound(right: NDArray, total: NDArray) -> NDArray:
    """Wilson's lower bound on a share."""
    spread = STANDARD_ERRORS * np.sqrt((right * (total - right)).clip(0) / total + STANDARD_ERRORS**2 / 4)
    return (right + STANDARD_ERRORS**2 / 2 - spread) / (total + STANDARD_ERRORS**2)
