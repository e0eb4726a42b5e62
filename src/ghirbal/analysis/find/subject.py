"""A query by meaning, fitted to a file, so that any number of its posts can then be scored.

A post's score blends how much of the query it says, rare words counting most, with the cosine of its vector.
The best posts show what the subject is like in this file (Rocchio's feedback), and how high a match scores.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.keywords import Keywords, vocabulary_near
from ghirbal.analysis.find.post_index import Coverage, PostIndex
from ghirbal.corpus.columns import detached
from ghirbal.features.vectors import unit

# The first posts to learn from. If none has this score, the subject is absent.
SEEDS, LEAST_SEED_SCORE = 8, 0.45
# A query is broad if its vocabulary, less this much of the seeds' cosine, passes the second figure.
SAID_AS_ASKED, BROAD = 0.3, 0.28
# A broad subject is told from the posts under this score, and a specific one from the whole file.
UNRELATED = 0.15
# A post on a specific subject has this share of the mean score of such posts.
SPECIFIC_CUT = 0.65
CANDIDATES = 1_000


class Recipe(NamedTuple):
    words: float
    """The share of a score that goes by words. The rest goes by vectors."""
    rounds: int


FOR_SPECIFIC, FOR_BROAD = Recipe(words=0.5, rounds=2), Recipe(words=0.1, rounds=4)


class Subject:
    def __init__(self, keywords: Keywords, sample: PostIndex) -> None:
        """Unless `fit` finds posts to learn from, only a post with every keyword matches."""
        asked = keywords.vector
        self._keywords, self._asked, self._sample = keywords, asked, sample
        self._in_sample = sample.coverage(keywords)
        frequencies = np.square(self._in_sample.shares).sum(axis=1)
        self._rarities = np.log((len(sample) + 1) / (frequencies + 0.5)) ** 2
        self._weights, self._direction, self._background = self._rarities, asked, 0.0
        self._cut = 1.0

        cosines = sample.vectors @ asked
        said_as_asked = np.sort(cosines)[-3:].mean()
        self.is_broad = not len(keywords) or vocabulary_near(asked) - SAID_AS_ASKED * said_as_asked > BROAD
        self._recipe = FOR_BROAD if self.is_broad else FOR_SPECIFIC

    def fit(self, parts: Iterable[PostIndex], index: Callable[[pl.Series], PostIndex]) -> None:
        """A sample shows a broad subject. A specific one may be in a few posts, anywhere in the `parts`."""
        posts = self._sample if self.is_broad else index(self._candidates(parts))
        coverage = self._in_sample if self.is_broad else posts.coverage(self._keywords)
        scores = self._scores(coverage, posts.vectors @ self._asked)
        matches = np.argsort(-scores, kind="stable")[:SEEDS]
        matches = matches[scores[matches] >= LEAST_SEED_SCORE]
        others = scores < UNRELATED if self.is_broad else np.ones(len(self._sample), np.bool_)
        usual = others.astype(np.float32) @ self._sample.vectors / len(self._sample)

        for _ in range(self._recipe.rounds):
            if not len(matches):
                break
            self._direction = unit(self._asked + unit(posts.vectors[matches].mean(axis=0) - usual))
            self._background = float(usual @ self._direction)
            self._weights = self._rarities * coverage.shares[:, matches].mean(axis=1)
            scores = self._scores(coverage, posts.vectors @ self._direction)
            typical = float(scores[matches].mean())
            self._cut = (
                _bayes_cut(scores, typical, len(matches), others) if self.is_broad else SPECIFIC_CUT * typical
            )
            matches = np.flatnonzero(scores >= self._cut)

    def margins(self, posts: PostIndex) -> NDArray[np.float32]:
        """How far each post's score is above the cut-off. One with every keyword is never below it."""
        coverage = posts.coverage(self._keywords)
        margins = self._scores(coverage, posts.cosines(self._direction)) - np.float32(self._cut)
        if len(self._keywords):
            np.maximum(margins, 0, out=margins, where=coverage.shares.min(axis=0) == 1)
        return margins

    def _scores(self, coverage: Coverage, cosines: NDArray[np.float32]) -> NDArray[np.float32]:
        by_words = self._recipe.words
        scores = by_words * self._said(coverage) + (1 - by_words) * (cosines - self._background)
        return np.where(coverage.are_opposite, np.minimum(scores, 0), scores)

    def _said(self, coverage: Coverage) -> NDArray[np.float32]:
        return self._weights @ coverage.shares / max(float(self._weights.sum()), 1e-9)

    def _candidates(self, parts: Iterable[PostIndex]) -> pl.Series:
        """The distinct posts that say most of the query."""
        kept = []
        for posts in parts:
            said = self._said(posts.coverage(self._keywords))
            rows = np.flatnonzero(said > 0)
            new = pl.DataFrame({"said": said[rows], "fingerprint": posts.fingerprints[rows]})
            both = pl.concat([*kept, new.with_columns(posts.corpus.texts.gather(rows).alias("text"))])
            best = both.unique("fingerprint").top_k(CANDIDATES, by=["said", "fingerprint"])
            kept = [detached(best.sort("fingerprint"))]
        return kept[0]["text"]


def _bayes_cut(scores: NDArray[np.float32], typical: float, matches: int, others: NDArray[np.bool_]) -> float:
    """Where a score is as likely to be a match's as not, if both kinds spread as the `others` do about 0."""
    variance = np.square(scores[others]).sum() / max(others.sum(), 1)
    return float(typical / 2 + variance / typical * np.log((len(scores) - matches + 1) / matches))
