"""Stages that choose terms and weigh them. They take counts and give sparse rows."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.features.stages.stage import Stage, require
from ghirbal.roughsets import inverse_document_frequency, tolerance_classes
from ghirbal.roughsets.tolerance import weigh

# The thresholds tried add between so many terms to the average text.
FEWEST_ADDED_TERMS, MOST_ADDED_TERMS = 0.01, 150
TEXTS_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class TermSelection(Stage):
    """Keeps some columns."""

    name = "selection"
    columns: NDArray[np.int64]

    def transform(self, matrix: csr_array) -> csr_array:
        return matrix[:, self.columns]

    def check(self, n_inputs: int) -> int:
        require(self.columns, np.int64, (None,), low=0, high=n_inputs - 1)
        if len(np.unique(self.columns)) < len(self.columns):
            raise ValueError("a term is selected twice")
        return len(self.columns)


@dataclass(frozen=True, eq=False)
class Weighting(Stage):
    """TF-IDF over each text's upper approximation. Plain TF-IDF is the case in which no term adds another.

    Term `t` adds the terms `added[starts[t]:starts[t + 1]]`.
    """

    name = "weighting"
    idf: NDArray[np.float64]
    starts: NDArray[np.int64]
    added: NDArray[np.int32]

    @classmethod
    def fit(cls, counts: csr_array, min_cooccurrence: int | None = None) -> Self:
        related = csr_array((counts.shape[1],) * 2, dtype=bool)
        if min_cooccurrence is not None:
            related = tolerance_classes(counts, min_cooccurrence)
            related.setdiag(False)
            related.eliminate_zeros()
        idf = inverse_document_frequency(counts)
        return cls(idf, related.indptr.astype(np.int64), related.indices.astype(np.int32))

    def transform(self, matrix: csr_array) -> csr_array:
        return weigh(matrix, self.idf, self.starts, self.added)

    def sources(self, terms: NDArray) -> dict[int, int]:
        """Each term that is added to a text with these terms, and the rarest of them that adds it."""
        sources: dict[int, int] = {}
        for term in terms[np.argsort(self.idf[terms], kind="stable")].tolist():
            sources |= dict.fromkeys(self.added[self.starts[term] : self.starts[term + 1]].tolist(), term)
        own = set(terms.tolist())
        return {term: source for term, source in sources.items() if term not in own}

    def check(self, n_inputs: int) -> int:
        require(self.idf, np.float64, (n_inputs,), low=0)
        require(self.added, np.int32, (None,), low=0, high=n_inputs - 1)
        require(self.starts, np.int64, (n_inputs + 1,), low=0, high=len(self.added))
        require(np.diff(self.starts), np.int64, (n_inputs,), low=0, high=n_inputs)
        return n_inputs


def thresholds_to_try(counts: csr_array) -> dict[int, float]:
    """Values of θ, highest first, and the terms that each adds to the average text.

    They run from one at which enrichment has faded out, down to the last that does not swamp the texts.
    """
    sample = counts[:: math.ceil(counts.shape[0] / TEXTS_SAMPLED)]
    threshold, added = max(2, counts.shape[0] // 1000), math.inf
    tried = {}
    while added >= FEWEST_ADDED_TERMS:
        added = (Weighting.fit(counts, threshold).transform(sample).nnz - sample.nnz) / sample.shape[0]
        if added <= MOST_ADDED_TERMS:
            tried[threshold] = added
        threshold = threshold * 3 // 2
    return dict(reversed(tried.items()))
