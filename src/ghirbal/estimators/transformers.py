"""The stages that take a matrix, dense or sparse, as scikit-learn transformers."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    OneToOneFeatureMixin,
    TransformerMixin,
)
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ghirbal.errors import InputError
from ghirbal.features.stages.decompositions import fit_lda, fit_lsa, fit_plsa
from ghirbal.features.stages.stage import Matrix, Stage
from ghirbal.features.stages.weighting import TermSelection, Weighting, thresholds_to_try
from ghirbal.messages import say
from ghirbal.roughsets import quickreduct
from ghirbal.roughsets.tables import count_matrix
from ghirbal.training.options import Options


class _StageTransformer(TransformerMixin, BaseEstimator):
    """`stage_` is the same stage that a model of the papers' methods holds."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.stage_ = self._fit_stage(self._matrix(X, reset=True), y)
        self._n_features_out = self.stage_.check(self.n_features_in_)
        return self

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self, "stage_")
        return self.stage_.transform(self._matrix(X, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _fit_stage(self, matrix: csr_array, y: Any) -> Stage:
        raise NotImplementedError

    def _matrix(self, X: Any, reset: bool) -> csr_array:
        matrix = validate_data(self, X, reset=reset, accept_sparse="csr", ensure_min_samples=int(reset))
        if matrix.size:
            check_non_negative(matrix, type(self).__name__)
        return count_matrix(matrix)


class TfidfWeighter(OneToOneFeatureMixin, _StageTransformer):
    """Counts to tf · log10(N / df), in rows of length 1."""

    def _fit_stage(self, matrix: csr_array, y: Any) -> Stage:
        return Weighting.fit(matrix)


class UpperApproximation(OneToOneFeatureMixin, _StageTransformer):
    """Counts to TF-IDF weights, enriched with the terms that share at least `theta` texts with a text's own.

    With no `theta`, `theta_` is set from the counts alone. Search over it to choose it by the labels.

    >>> stage = UpperApproximation(theta=2).fit([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    >>> stage.added_terms([[1, 0, 0], [0, 0, 1]], ["show", "cinema", "price"])
    [['cinema'], []]
    """

    def __init__(self, theta: int | None = None) -> None:
        self.theta = theta

    def added_terms(self, X: Any, names: Any = None) -> list[list[Any]]:
        """What enrichment adds to each row: column numbers, or their `names`."""
        check_is_fitted(self, "stage_")
        assert isinstance(self.stage_, Weighting)
        matrix = self._matrix(X, reset=False)
        names = range(self.n_features_in_) if names is None else list(names)
        rows = np.split(matrix.indices, matrix.indptr[1:])[:-1]
        return [[names[term] for term in sorted(self.stage_.sources(terms))] for terms in rows]

    def _fit_stage(self, matrix: csr_array, y: Any) -> Stage:
        self.theta_ = Options(theta=self.theta).theta or _mild_threshold(matrix)
        return Weighting.fit(matrix, self.theta_)


def _mild_threshold(counts: csr_array) -> int:
    """The highest θ that adds a term to the average text, or else the lowest."""
    tried = thresholds_to_try(counts)
    return max((threshold for threshold, added in tried.items() if added >= 1), default=min(tried))


class ReductSelector(OneToOneFeatureMixin, _StageTransformer):
    """RSAR: keep the columns `reduct_`, which QuickReduct picks from which terms each text has."""

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return super().get_feature_names_out(input_features)[self.reduct_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _fit_stage(self, matrix: csr_array, y: Any) -> Stage:
        if y is None:
            raise InputError(say("estimators.no_target", estimator="ReductSelector"))
        self.reduct_ = quickreduct(matrix > 0, y)
        if not self.reduct_:
            warnings.warn(say("estimators.empty_reduct"), stacklevel=3)
        return TermSelection(np.array(self.reduct_, np.int64))


class _Decomposition(ClassNamePrefixFeaturesOutMixin, _StageTransformer):
    """A matrix too small for `rank` gives fewer columns."""

    _decompose: ClassVar[Any]

    def __init__(self, rank: int = 100) -> None:
        self.rank = rank

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _fit_stage(self, matrix: csr_array, y: Any) -> Stage:
        if self.rank is None:
            raise InputError(say("estimators.no_rank", estimator=type(self).__name__))
        return self._decompose(matrix, Options(rank=self.rank).rank)


class LSA(_Decomposition):
    """Weights to at most `rank` signed coordinates, in rows of length 1."""

    _decompose = staticmethod(fit_lsa)


class PLSA(_Decomposition):
    """Counts to the square roots of the shares of at most `rank` PLSA topics."""

    _decompose = staticmethod(fit_plsa)


class LDA(_Decomposition):
    """Counts to the square roots of the shares of at most `rank` LDA topics."""

    _decompose = staticmethod(fit_lda)
