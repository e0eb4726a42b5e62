"""What the topics are about, apart from the length and style of the texts that were labelled."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch, starts_from
from ghirbal.features.enrichment import one_hot
from ghirbal.features.vectors import unit
from ghirbal.features.word_space import by_length
from ghirbal.training.default.training_set import Problem

SHORTEST_EXCERPT, LONGEST_EXCERPT = 3, 8
EXCERPTS_PER_ROW, MOST_EXCERPTS = 4, 4_000
# How much of the other topics' mean is taken off a topic's.
CONTRAST = 0.7


class Subjects(NamedTuple):
    directions: NDArray[np.float32]
    """2 × vector dimensions × topics: towards each topic from the background, and from the other topics."""

    @classmethod
    def of(cls, labelled: NDArray, targets: NDArray) -> Self:
        """The vectors are centred on the background. `targets` count from 0, with none missing."""
        sizes, units = np.bincount(targets), unit(labelled)
        means = one_hot(targets, len(sizes)).T @ units / sizes[:, None]
        # What all the topics share is their source's style.
        others = (means.sum(axis=0) - means) / max(len(sizes) - 1, 1)
        directions = unit(np.stack([means, means - CONTRAST * others]))
        own = (units * directions[:, targets]).sum(axis=2)
        typical = np.stack(
            [np.median(own[:, targets == topic], axis=1) for topic in range(len(sizes))], axis=1
        )
        return cls((directions.transpose(0, 2, 1) / np.maximum(typical, 0.05)[:, None]).astype(np.float32))

    def closeness(self, vectors: NDArray) -> NDArray[np.float32]:
        """Texts × topics: the lesser of the two cosines, where a typical labelled row has 1."""
        return (unit(vectors) @ self.directions).min(axis=0)


def excerpts_of(problem: Problem, rows: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The vectors of a few words in a row from the examples `rows`, and which of those each is from."""
    random, texts = np.random.default_rng(0), problem.space.texts
    sources = random.permutation(np.tile(np.arange(len(rows)), EXCERPTS_PER_ROW))[:MOST_EXCERPTS]
    whole = texts.lengths()[rows[sources]]
    lengths = np.minimum(random.integers(SHORTEST_EXCERPT, LONGEST_EXCERPT + 1, len(sources)), whole)
    firsts, starts = (
        texts.text_starts[rows[sources]] + random.integers(whole - lengths + 1),
        starts_from(lengths),
    )
    word_ids = texts.word_ids[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])]
    return by_length(
        WordBatch(texts.words, word_ids, starts), problem.space.weights
    ) @ problem.space.vectors, sources
