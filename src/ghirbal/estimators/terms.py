"""Texts to counts of terms, as a scikit-learn transformer."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.texts import read_words
from ghirbal.features.stages.vocabulary import Vocabulary
from ghirbal.training.options import Options


class TakesTexts:
    """Tells scikit-learn that X is one column of strings."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class TermCounter(TakesTexts, TransformerMixin, BaseEstimator):
    """Count the stems of Arabic words, leaving out stop words, Latin words, numbers and symbols.

    `stemmer` is `khoja`, `light` or `none`. `stop_words` replaces the built-in list.

    >>> counter = TermCounter()
    >>> counter.fit_transform(["لعب اللاعبون في الملعب today", "الملعب"]).toarray().tolist()
    [[3.0], [1.0]]
    >>> counter.get_feature_names_out().tolist(), counter.spellings_
    (['لعب'], ['الملعب'])
    """

    def __init__(self, stemmer: str = "khoja", stop_words: Collection[str] | None = None) -> None:
        self.stemmer = stemmer
        self.stop_words = stop_words

    def fit(self, X: Texts, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> csr_array:
        options = Options(stemmer=self.stemmer, stop_words=self.stop_words)
        batch = read_words(X)
        self.vocabulary_ = Vocabulary.fit(batch, options.stemmer, options.stop_words)
        self.spellings_ = self.vocabulary_.spellings.tolist()
        return self.vocabulary_.counts(batch)

    def transform(self, X: Texts) -> csr_array:
        check_is_fitted(self)
        return self.vocabulary_.counts(read_words(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The terms, commonest first. `spellings_` has a readable word for each."""
        check_is_fitted(self)
        return np.array(self.vocabulary_.terms.tolist(), object)
