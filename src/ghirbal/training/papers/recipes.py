"""The stages of each of the papers' methods, fitted to one set of examples and shared among methods."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ghirbal.features.privacy import are_typed_keywords, private_words
from ghirbal.features.stages.decompositions import fit_lda, fit_lsa, fit_plsa
from ghirbal.features.stages.latent import LatentSpace
from ghirbal.features.stages.stage import Matrix, Stage
from ghirbal.features.stages.vocabulary import NoTermsError, Vocabulary
from ghirbal.features.stages.weighting import TermSelection, Weighting, thresholds_to_try
from ghirbal.messages import say
from ghirbal.model.chain import Chain
from ghirbal.roughsets import quickreduct
from ghirbal.training.examples import Examples
from ghirbal.training.options import Options
from ghirbal.training.papers.classifiers import fit_classifier

SETTING_OF = {"trsm": "theta", "lsa": "rank", "rsar-lsa": "rank", "plsa": "rank", "lda": "rank"}
TOPIC_MODELS = {"plsa": fit_plsa, "lda": fit_lda}
# The latent stages see only the commonest terms, since a model file holds terms × rank numbers.
MOST_LATENT_TERMS = 10_000
# Scores still rise slowly past the last of these, but so do the model's size and the time to train it.
LSA_RANKS, TOPIC_RANKS = (8, 16, 32, 64, 128, 256, 512), (16, 64, 256)


@dataclass(frozen=True, eq=False)
class Features:
    """Some fitted stages, and what they make of the training texts."""

    stages: tuple[Stage, ...]
    matrix: Matrix

    def then(self, fit: Callable[[Matrix], Stage]) -> Self:
        stage = fit(self.matrix)
        return type(self)((*self.stages, stage), stage.transform(self.matrix))


class Recipes:
    """A setting is a method's θ or rank. It is 0 for a method that has neither."""

    def __init__(self, examples: Examples, options: Options, lsa_rank: int | None = None) -> None:
        """Every LSA rank is cut from one SVD of `lsa_rank`."""
        self.examples, self.options = examples, options
        self.lsa_rank = lsa_rank or options.rank or self._ranks(LSA_RANKS)[-1]
        self.vocabulary = Vocabulary.fit(examples.batch, options.stemmer, options.stop_words)
        self.counts = Features((), self.vocabulary.counts(examples.batch))
        # The stages learn from every term, so a text with no withheld one gets the published decision.
        private = private_words(examples.batch, examples.groups)
        if options.task_fields().get("keywords"):
            private &= ~are_typed_keywords(examples.batch.words, examples.batch)
        self.vocabulary = self.vocabulary.withholding(examples.batch, private)
        if self.vocabulary.frequencies.min() == len(examples):
            raise NoTermsError(say("training.same_terms"))
        self._spaces: dict[str, tuple[Features, LatentSpace]] = {}
        self._latest: tuple[str, int, Features] | None = None

    def settings_to_try(self, method: str) -> list[int]:
        """The simplest first."""
        if method not in SETTING_OF:
            return [0]
        if given := getattr(self.options, SETTING_OF[method]):
            return [int(given)]
        if method == "trsm":
            return list(thresholds_to_try(self.counts.matrix))
        return self._ranks(TOPIC_RANKS if method in TOPIC_MODELS else LSA_RANKS)

    def chain(self, method: str, setting: int, classifier: str) -> Chain:
        # Only the latest are kept, since enriched or dense features can be large.
        if self._latest is None or self._latest[:2] != (method, setting):
            self._latest = method, setting, self._features(method, setting)
        features = self._latest[2]
        n_words = None if isinstance(features.stages[-1], LatentSpace) else self.counts.matrix.sum()
        fitted = fit_classifier(classifier, features.matrix, self.examples, self.options, n_words)
        return Chain(self.vocabulary, features.stages, fitted)

    def _ranks(self, ranks: tuple[int, ...]) -> list[int]:
        """Up to the first that reaches the number of texts, which no rank can pass."""
        return list(ranks[: bisect_left(ranks, len(self.examples)) + 1])

    def _features(self, method: str, setting: int) -> Features:
        if method == "tfidf":
            return self.counts.then(Weighting.fit)
        if method == "trsm":
            return self.counts.then(lambda counts: Weighting.fit(counts, setting))
        if method == "rsar":
            return self._reduct.then(Weighting.fit)
        if method in TOPIC_MODELS:
            return self.counts.then(_commonest).then(lambda counts: TOPIC_MODELS[method](counts, setting))
        if method not in self._spaces:
            selected = self._reduct if method == "rsar-lsa" else self.counts.then(_commonest)
            weights = selected.then(Weighting.fit)
            self._spaces[method] = weights, fit_lsa(weights.matrix, self.lsa_rank)
        weights, space = self._spaces[method]
        return weights.then(lambda _: space.truncated(setting))

    @cached_property
    def _reduct(self) -> Features:
        """RSAR: the QuickReduct of the table of which terms each text has."""
        reduct = quickreduct(self.counts.matrix > 0, self.examples.targets)
        if not reduct:
            raise NoTermsError(say("training.no_telling_term"))
        return self.counts.then(lambda _: TermSelection(np.array(reduct, np.int64)))


def _commonest(counts: csr_array) -> TermSelection:
    return TermSelection(np.arange(min(counts.shape[1], MOST_LATENT_TERMS), dtype=np.int64))
