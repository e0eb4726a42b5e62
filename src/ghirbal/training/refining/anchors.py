"""Texts that a model is clear about, and that a correction should leave as they are.

Corrections are mostly of one kind, such as off-topic posts. Alone, they would move every text that way.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, starts_from
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.model import Model
from ghirbal.training.calibration.thresholds import CLEAREST
from ghirbal.training.default.training_set import TrainingSet

TELLING_WORDS, COMMON_WORDS, EVERYDAY_WORDS = 50, 5_000, 1_500
MADE_UP_TEXTS, WORDS_IN_ONE = 600, 6
MOST_ANCHORS = 3_000
# The anchors of one class weigh as much as this many corrections.
CLASS_WEIGHT = 20.0
NEAR_A_NEW_TOPIC = 0.15


class Anchors(NamedTuple):
    rows: NDArray[np.int64]
    members: NDArray[np.bool_]
    """Rows × classes."""
    sample_weight: NDArray[np.float64]


def made_up_texts(model: Model) -> WordBatch:
    """Random handfuls of each topic's telling words, and of the common words least on topic."""
    lists = [
        read_words(words).words
        for words in model.scorer.telling_words(TELLING_WORDS)[: len(model.decider.offsets)]
    ]
    lists = [
        words
        for words, topic in zip(lists, model.decider.topic_of_column, strict=False)
        if len(words) and topic != NO_TOPIC_ID
    ]
    counts = [MADE_UP_TEXTS // max(len(lists), 1) + 1] * len(lists)
    if model.decider.has_no_topic_column:
        common = packaged_lexicon().words.take(np.arange(COMMON_WORDS))
        alone = WordBatch.of_single_words(common)
        lists.append(common.take(np.argsort(-model.posteriors(alone)[:, -1], kind="stable")[:EVERYDAY_WORDS]))
        counts.append(MADE_UP_TEXTS // 2)
    random = np.random.default_rng(0)
    batches = [
        WordBatch(
            words,
            random.integers(len(words), size=count * WORDS_IN_ONE, dtype=np.int32),
            starts_from([WORDS_IN_ONE] * count),
        )
        for words, count in zip(lists, counts, strict=True)
    ]
    return WordBatch.joined([read_words([]), *batches])


def find_anchors(model: Model, data: TrainingSet, n_classes: int) -> Anchors:
    """The unlabelled rows that the model is clear about. Its topics are the first classes."""
    rows = data.unlabelled[:MOST_ANCHORS]
    clear = model.posteriors(data.space.texts.take(rows)) >= CLEAREST
    # What the model says of a text is no guide if the text is near a topic that it has not heard of.
    for topic in range(len(model.topics), data.n_topics):
        direction = data.rows.vectors[np.flatnonzero(data.examples.targets == topic)].sum(axis=0)
        cosines = data.rows.vectors[rows] @ direction
        clear[np.argsort(-cosines, kind="stable")[: round(NEAR_A_NEW_TOPIC * len(rows))]] = False
    members = np.zeros((len(rows), n_classes), np.bool_)
    members[:, : len(model.topics)] = clear[:, :-1]
    members[:, -1] |= clear[:, -1]
    kept = members.any(axis=1)
    members = members[kept]
    return Anchors(
        rows[kept], members, CLASS_WEIGHT / np.maximum(members @ members.sum(axis=0), CLASS_WEIGHT)
    )
