"""A query by meaning, fitted to a file, so that any number of its posts can then be scored.

A post's score blends how much of the query it says, rare words counting most, with the cosine of its vector.
The best posts show what the subject is like in this file (Rocchio's feedback), and how high a match scores.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.analysis.find.keywords import Wording, vocabulary_near
from ghirbal.analysis.find.post_index import Coverage, PostIndex
from ghirbal.corpus.columns import detached
from ghirbal.corpus.copies import fingerprints
from ghirbal.features.vectors import unit

# The first posts to learn from. If none has this score, the subject is absent.
SEEDS, LEAST_SEED_SCORE = 8, 0.45
# The same for example posts with no keywords, whose vector is centred, and so further from any post.
LEAST_SEED_COSINE = 0.3
# A broad subject has many words of its own, and so has each keyword. Even its best posts do not say just
# what the query says, and it is no phrase. scripts/fit_breadth.py fits the weights of these four signs.
BREADTH_WEIGHTS, LEAST_BREADTH = (1.0, 0.393, -0.227, -0.084), 0.508
# A keyword that fewer posts say may be the user's word and not the file's. It keeps this much of its weight,
# or whatever an absent subject has in common with the file would match.
POSTS_TO_BE_SAID, UNSAID_WEIGHT = 3, 1 / 3
# A broad subject is told from the posts under this score, and a specific one from the whole file.
UNRELATED = 0.15
# A post on a specific subject has this share of the mean score of such posts.
SPECIFIC_CUT = 2 / 3
CANDIDATES = 1_000


class Strategy(NamedTuple):
    by_words: float
    """The share of a score that goes by words. The rest goes by vectors."""
    rounds: int


FOR_SPECIFIC, FOR_BROAD = Strategy(by_words=0.5, rounds=2), Strategy(by_words=0, rounds=4)


class Subject:
    def __init__(self, wording: Wording, sample: PostIndex) -> None:
        """Unless `fit` finds posts to learn from, only a post with every keyword matches."""
        self.wording, self._sample = wording, sample
        frequencies = np.square(sample.coverage(wording).shares).sum(axis=1)
        self._idf = np.log((len(sample) + 1) / (frequencies + 0.5))
        self._weights = self._idf**2

        vectors = [keyword.vector for keyword in wording.keywords]
        self.signs_of_breadth = (
            vocabulary_near(wording.vector),
            min((vocabulary_near(unit(vector)) for vector in vectors), default=0.0),
            np.sort(sample.vectors @ wording.vector)[-SEEDS:].mean(),
            wording.is_phrase,
        )
        self.is_broad = not wording.keywords or np.dot(BREADTH_WEIGHTS, self.signs_of_breadth) > LEAST_BREADTH
        self._recipe = FOR_BROAD if self.is_broad else FOR_SPECIFIC
        self._direction, self._background, self._cut = wording.vector, 0.0, 1.0
        self.is_said = False
        """Whether some post has every keyword."""

    def fit(self, posts: PostIndex) -> None:
        """Learn from the sample if the subject is broad, and else from the file's `candidates`."""
        sample, coverage = self._sample, posts.coverage(self.wording)
        if not self.is_broad:
            self._weigh_keywords(coverage)
        asked, rarities = self._direction, self._weights
        self.is_said = bool(coverage.are_whole.any())
        scores = self._scores(coverage, posts.vectors @ asked)
        matches = np.argsort(-scores, kind="stable")[:SEEDS]
        matches = matches[
            scores[matches] >= (LEAST_SEED_SCORE if self.wording.keywords else LEAST_SEED_COSINE)
        ]
        others = scores < UNRELATED if self.is_broad else np.ones(len(sample), np.bool_)
        usual = others.astype(np.float32) @ sample.vectors / len(sample)

        for _ in range(self._recipe.rounds):
            if not len(matches):
                break
            self._direction = unit(asked + unit(posts.vectors[matches].mean(axis=0) - usual))
            self._background = float(usual @ self._direction)
            # A keyword counts as far as the matches use it, but a few matches say little.
            self._weights = rarities * (coverage.shares[:, matches].sum(axis=1) + SEEDS)
            scores = self._scores(coverage, posts.vectors @ self._direction)
            self._cut = (
                _bayes_cut(scores, matches, others)
                if self.is_broad
                else SPECIFIC_CUT * scores[matches].mean()
            )
            matches = np.flatnonzero(scores >= self._cut)

    def margins(self, posts: PostIndex, only_matches: bool) -> NDArray[np.float32]:
        """How far each post's score is above the cut-off. One with every keyword is never below it.

        With `only_matches`, the margins under 0 may be too high.
        """
        coverage, products = posts.coverage(self.wording), posts.products(self._direction)
        cosines, are_whole = products / posts.least_lengths, coverage.are_whole
        rows = np.flatnonzero(
            (self._scores(coverage, cosines.clip(0)) >= self._cut) | are_whole | (not only_matches)
        )
        cosines[rows] = products[rows] / posts.lengths(rows)
        margins = self._scores(coverage, cosines) - np.float32(self._cut)
        return np.maximum(margins, 0, out=margins, where=are_whole)

    def candidates(self, posts: PostIndex) -> pl.DataFrame:
        """The posts that say most of the query, for `best_candidates` to pool."""
        said = self._said(posts.coverage(self.wording))
        rows = np.flatnonzero(said > 0)
        prints = fingerprints(posts.written.posts.take(rows))
        return best_candidates(
            pl.DataFrame({"said": said[rows], "fingerprint": prints, "text": posts.written.texts[rows]})
        )

    def _weigh_keywords(self, coverage: Coverage) -> None:
        """Rare keywords lead, in the vector too; but not one that is so rare that hardly any post says it."""
        said = np.square(np.sort(coverage.shares)[:, -POSTS_TO_BE_SAID:]).sum(axis=1) / POSTS_TO_BE_SAID
        kept = np.maximum(said, UNSAID_WEIGHT)
        self._weights = self._weights * kept
        self._direction = unit(self._idf * np.sqrt(kept) @ [one.vector for one in self.wording.keywords])

    def _scores(self, coverage: Coverage, cosines: NDArray[np.float32]) -> NDArray[np.float32]:
        by_words = self._recipe.by_words
        scores = by_words * self._said(coverage) + (1 - by_words) * (cosines - self._background)
        return np.where(coverage.are_opposite, np.minimum(scores, 0), scores)

    def _said(self, coverage: Coverage) -> NDArray[np.float32]:
        return self._weights @ coverage.shares / max(float(self._weights.sum()), 1e-9)


def best_candidates(posts: pl.DataFrame) -> pl.DataFrame:
    """No copies, and the same posts whatever their order."""
    best = posts.unique("fingerprint").top_k(CANDIDATES, by=["said", "fingerprint"])
    return detached(best.sort("fingerprint"))


def _bayes_cut(scores: NDArray[np.float32], matches: NDArray[np.int64], others: NDArray[np.bool_]) -> float:
    """Where a score is as likely to be a match's as not, if both kinds spread as the `others` do about 0."""
    typical, variance = scores[matches].mean(), np.square(scores[others]).sum() / max(others.sum(), 1)
    return float(typical / 2 + variance / typical * np.log((len(scores) - len(matches) + 1) / len(matches)))
