"""From held-out scores to a decider, and the mix of topics for which its probabilities are true."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.one_topic import OneTopic
from ghirbal.model.several_topics import SeveralTopics
from ghirbal.training.calibration.softmax import USUAL_INVERSE_TEMPERATURE, calibrate
from ghirbal.training.calibration.thresholds import decide_all
from ghirbal.training.examples import Examples, Fit

# The share of off-topic texts that the probabilities assume, where no stream shows it.
ASSUMED_OFF_TOPIC_SHARE = 0.1
# Where fewer rows than this have no topic, a text that passes no cut-off gets its likeliest topic.
SELDOM_EMPTY = 0.05


def fit_one_topic(fit: Fit, scores: NDArray, held: Examples, published: bool) -> tuple[OneTopic, NDArray]:
    """A `published` method gives every text the topic that scores highest."""
    n_topics, n_fitted = len(held.topics), scores.shape[1] - fit.n_gates
    used = (held.targets != NO_TOPIC_ID) | (n_fitted > n_topics)
    # Only a stream that was fitted as no topic has a mix of its own.
    stream = fit.stream_scores if n_fitted > n_topics else None
    calibration = calibrate(
        scores[used, :n_fitted],
        held.targets[used],
        fit.usual_inverse_temperature,
        None if stream is None else stream[:, :n_fitted],
        with_offsets=not published,
    )
    if len(held) and not published:
        calibration = calibration.favouring_small_topics(n_fitted if stream is None else n_topics)
    # A gate was set against the topics' scores, so it takes their usual offset.
    usual_offset = np.average(calibration.offsets[:n_topics], weights=calibration.mix[:n_topics])
    decider = OneTopic(
        topic_of_column=_topic_of_column(n_topics, scores.shape[1]),
        inverse_temperature=calibration.inverse_temperature,
        offsets=np.append(calibration.offsets, [usual_offset] * fit.n_gates),
        least_odds=float(not published),
        refuses=not published,
    )
    topics, no_topic = calibration.mix[:n_topics], calibration.mix[n_topics:].sum()
    if fit.stream_scores is not None and stream is None:
        no_topic = decide_all(decider, fit.stream_scores).posteriors[:, -1].mean()
    elif stream is None and decider.has_no_topic_column:
        no_topic = max(no_topic, ASSUMED_OFF_TOPIC_SHARE) if len(held) else 0.5
    return decider, np.append((1 - no_topic) * topics / topics.sum(), no_topic)


def fit_several_topics(fit: Fit, scores: NDArray, held: Examples) -> tuple[SeveralTopics, NDArray]:
    members, n_topics, gates = held.members(), len(held.topics), np.ones(fit.n_gates)
    calibration = calibrate(scores[:, :n_topics], members)
    cutoffs = _cutoffs(expit(calibration.logits(scores[:, :n_topics])), members) if len(held) else 0.5
    # One cut-off serves all, so that no topic given is less likely than one that is not.
    common = float(np.mean(cutoffs))
    decider = SeveralTopics(
        topic_of_column=_topic_of_column(n_topics, scores.shape[1]),
        slopes=np.append([calibration.inverse_temperature] * n_topics, USUAL_INVERSE_TEMPERATURE * gates),
        offsets=np.append(calibration.offsets + logit(common) - logit(cutoffs), 0 * gates),
        cutoffs=np.full(scores.shape[1], common),
        at_least_one=bool(np.count_nonzero(~members.any(axis=1)) < SELDOM_EMPTY * len(held)),
    )
    posteriors = decide_all(decider, scores if fit.stream_scores is None else fit.stream_scores).posteriors
    return decider, (posteriors.sum(axis=0) + 1 / (n_topics + 1)) / (len(posteriors) + 1)


def _topic_of_column(n_topics: int, n_columns: int) -> NDArray[np.int32]:
    return np.append(np.arange(n_topics), [NO_TOPIC_ID] * (n_columns - n_topics)).astype(np.int32)


def _cutoffs(probabilities: NDArray, members: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The cut-offs at which one more answer adds nothing to the sum of macro-F1 and the mean Jaccard index.

    A topic's F1 is highest when it is cut at half that F1 (Lipton et al., 2014), and Jaccard's index J at
    about J / (1 + J). A rare topic's answers move macro-F1 most, and a common one's move both.
    """
    n_rows, n_topics = members.shape
    ranked = -np.sort(-probabilities, axis=0)
    expected_f1 = 2 * ranked.cumsum(axis=0) / (np.arange(1, n_rows + 1)[:, None] + ranked.sum(axis=0))
    for_f1 = expected_f1.max(axis=0) / 2
    given = probabilities >= for_f1
    unions = np.maximum((given | members).sum(axis=1), 1)
    jaccard = np.mean((given & members).sum(axis=1) / unions)
    f1_weights = 2 * n_rows / n_topics / np.maximum(given.sum(axis=0) + members.sum(axis=0), 1)
    jaccard_weight = (1 + jaccard) * np.mean(1 / (unions + 1))
    return (f1_weights * for_f1 + jaccard_weight * jaccard / (1 + jaccard)) / (f1_weights + jaccard_weight)
