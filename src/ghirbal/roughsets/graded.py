"""Graded tolerance classes: each term's most related terms, with a degree in place of a threshold."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ghirbal.compiling import kernel


def graded_tolerance_classes(presence: csr_array, size: int = 20, min_cooccurrence: int = 2) -> csr_array:
    """Terms × terms: for each term the `size` others of highest positive normalised PMI.

    `presence` is documents × terms. NPMI is log(p(a,b) / (p(a) p(b))) / -log p(a,b).

    >>> graded_tolerance_classes(csr_array([[1, 1, 0], [1, 1, 0], [0, 0, 1]])).toarray()[0].tolist()
    [0.0, 1.0, 0.0]
    """
    by_document = csr_array(presence != 0)
    by_term = by_document.tocsc()
    members, degrees = _most_related(
        by_document.indptr.astype(np.int64),
        by_document.indices.astype(np.int32, copy=False),
        by_term.indptr.astype(np.int64),
        by_term.indices.astype(np.int32, copy=False),
        size,
        min_cooccurrence,
    )
    terms, ranks = np.nonzero(degrees)
    return csr_array((degrees[terms, ranks], (terms, members[terms, ranks])), shape=(len(members),) * 2)


@kernel
def _most_related(
    document_starts: NDArray, terms: NDArray, term_starts: NDArray, documents: NDArray, size: int, fewest: int
) -> tuple[NDArray, NDArray]:
    n_terms, n_documents = len(term_starts) - 1, len(document_starts) - 1
    members, degrees = np.zeros((n_terms, size), np.int32), np.zeros((n_terms, size), np.float32)
    together, met = np.zeros(n_terms, np.int32), np.empty(n_terms + 1, np.int32)
    for term in range(n_terms):
        n_met = 0
        for place in range(term_starts[term], term_starts[term + 1]):
            for entry in range(document_starts[documents[place]], document_starts[documents[place] + 1]):
                met[n_met] = other = terms[entry]
                n_met += together[other] == 0
                together[other] += 1
        for other in met[:n_met]:
            count, together[other] = together[other], 0
            if other == term or count < fewest or count == n_documents:
                continue
            by_chance = (term_starts[term + 1] - term_starts[term]) * (
                term_starts[other + 1] - term_starts[other]
            )
            degree = np.log(count * n_documents / by_chance) / np.log(n_documents / count)
            rank = size
            while rank > 0 and degree > degrees[term, rank - 1]:
                rank -= 1
                if rank + 1 < size:
                    members[term, rank + 1], degrees[term, rank + 1] = (
                        members[term, rank],
                        degrees[term, rank],
                    )
                members[term, rank], degrees[term, rank] = other, degree
    return members, degrees
