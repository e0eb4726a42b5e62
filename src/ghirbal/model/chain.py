"""The scorer of the papers' methods: a vocabulary, then fitted stages that end in a classifier."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from ghirbal.arabic.words import WordBatch
from ghirbal.features.folders import inside, under
from ghirbal.features.stages.classifier import ClassifierStage
from ghirbal.features.stages.latent import LatentSpace, TopicMixture
from ghirbal.features.stages.stage import Stage
from ghirbal.features.stages.vocabulary import NO_TERM, Vocabulary, count_terms
from ghirbal.features.stages.weighting import TermSelection, Weighting
from ghirbal.limits import MAX_TOLERANCE_ENTRIES
from ghirbal.model.scorer import Contributions

# A file may name no other order, so each stage gets the kind of matrix that it was written for.
ORDERS: list[tuple[type[Stage], ...]] = [
    (Weighting, ClassifierStage),
    (TermSelection, Weighting, ClassifierStage),
    (TermSelection, Weighting, LatentSpace, ClassifierStage),
    (TermSelection, TopicMixture, ClassifierStage),
]
TEXTS_AT_ONCE = 4096
# The copies of a text that each lack one term hold about this many counts in all.
COUNTS_IN_COPIES = 250_000
FEWEST_COPIES = 20
TELLING_WORD_CANDIDATES = 5000


@dataclass(frozen=True, eq=False)
class Chain:
    kind: ClassVar[str] = "chain"
    additive: ClassVar[bool] = False

    vocabulary: Vocabulary
    stages: tuple[Stage, ...]
    classifier: ClassifierStage

    @property
    def n_topics(self) -> int:
        return len(self.classifier.offsets)

    def score(self, batch: WordBatch) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        return self.score_counts(self.vocabulary.counts(batch))

    def score_counts(self, counts: csr_array) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """`score`, for texts that the vocabulary has counted."""
        scores = np.empty((counts.shape[0], self.n_topics))
        # So few that no texts, however enriched, can pass the limit.
        step = max(1, min(TEXTS_AT_ONCE, MAX_TOLERANCE_ENTRIES // counts.shape[1]))
        for first in range(0, len(scores), step):
            matrix = counts[first : first + step] if len(scores) > step else counts
            for stage in (*self.stages, self.classifier):
                matrix = stage.transform(matrix)
            scores[first : first + step] = matrix
        return scores, np.diff(counts.indptr) > 0

    def shares(self, batch: WordBatch, topic: int) -> Contributions:
        """How far the score falls without each term, divided among that term's occurrences.

        In a text of over 500 terms, only those that weigh most on their own are left out. The rest get 0.
        """
        term_ids = self.vocabulary.term_ids(batch)
        text = count_terms(term_ids, batch.text_starts, len(self.vocabulary))
        n_copies = max(FEWEST_COPIES, COUNTS_IN_COPIES // max(text.nnz, 1))
        strengths = np.abs(self._scores_alone(text.indices)[:, topic]) * text.data
        left_out = np.argsort(-strengths, kind="stable")[:n_copies]
        copies = text[np.zeros(len(left_out), int)]
        copies.data[copies.indptr[:-1] + left_out] = 0
        copies.eliminate_zeros()
        falls = self.score_counts(text)[0][0, topic] - self.score_counts(copies)[0][:, topic]
        by_term = np.zeros(len(self.vocabulary))
        by_term[text.indices[left_out]] = falls / text.data[left_out]
        words = np.where(term_ids == NO_TERM, 0.0, by_term[term_ids])
        return Contributions(
            words, self._added_words(text, term_ids, topic), float(self.classifier.offsets[topic])
        )

    def telling_words(self, count: int) -> list[list[str]]:
        terms = np.flatnonzero(self.vocabulary.is_spelt)[:TELLING_WORD_CANDIDATES]
        gains = self._scores_alone(terms)
        # A term is listed under its best topic only, and a rare one ranks lower.
        is_best = gains == gains.max(axis=1, keepdims=True)
        strengths = is_best * gains * np.log1p(self.vocabulary.frequencies[terms, None])
        ranked = [
            np.argsort(-column, kind="stable")[: min(count, np.sum(column > 0))] for column in strengths.T
        ]
        return [self.vocabulary.spellings.take(terms[best]).tolist() for best in ranked]

    def related_words(self) -> list[str]:
        if not isinstance(weighting := self.stages[0], Weighting):
            return []
        return list(filter(None, self.vocabulary.spellings.take(np.unique(weighting.added)).tolist()))

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray]]:
        stages = (*self.stages, self.classifier)
        arrays = inside("vocabulary", self.vocabulary.arrays())
        for stage in stages:
            arrays |= inside(stage.name, stage.arrays())
        return {"stemmer": self.vocabulary.stemmer.name, "stages": [stage.name for stage in stages]}, arrays

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, NDArray]) -> Self:
        orders = [order for order in ORDERS if [stage.name for stage in order] == settings.get("stages")]
        if not orders or not isinstance(settings.get("stemmer"), str):
            raise ValueError("its stages are not those of any method")
        vocabulary = Vocabulary.from_arrays(settings["stemmer"], under("vocabulary", arrays))
        stages = [stage.from_arrays(under(stage.name, arrays)) for stage in orders[0]]
        width = len(vocabulary)
        for stage in stages:
            width = stage.check(width)
        *features, classifier = stages
        assert isinstance(classifier, ClassifierStage)
        return cls(vocabulary, tuple(features), classifier)

    def _scores_alone(self, terms: NDArray) -> NDArray[np.float64]:
        """What each term, as a text by itself, adds to the scores of an empty text."""
        return (
            self.score_counts(eye_array(len(self.vocabulary), format="csr")[terms])[0]
            - self.classifier.offsets
        )

    def _added_words(self, text: csr_array, term_ids: NDArray, topic: int) -> list[tuple[str, int, float]]:
        """The terms that the upper approximation adds. The classifier is linear, so shares are exact."""
        weighting = self.stages[0]
        if not isinstance(weighting, Weighting):
            return []
        weights = weighting.transform(text)
        shares = dict(
            zip(
                weights.indices.tolist(),
                weights.data * self.classifier.weights[topic, weights.indices],
                strict=True,
            )
        )
        sources = weighting.sources(text.indices)
        first_places = dict(zip(*np.unique(term_ids, return_index=True), strict=True))
        words = self.vocabulary.spellings.take(list(sources)).tolist()
        return [
            (word, int(first_places[source]), float(shares.get(term, 0)))
            for word, (term, source) in zip(words, sources.items(), strict=True)
            if word
        ]
