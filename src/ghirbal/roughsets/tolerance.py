"""The tolerance rough set model. Rows are documents, columns are terms, and cells are counts.

Every result is sparse. `classes` is a terms × terms matrix from `tolerance_classes`.
"""

from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_TOLERANCE_ENTRIES
from ghirbal.messages import say
from ghirbal.roughsets.tables import count_matrix
from ghirbal.roughsets.tolerance_kernels import weigh_upper_approximations

_TERMS_AT_ONCE = 256


def tolerance_classes(counts: Any, min_cooccurrence: int) -> sparse.csr_array:
    """Row t marks t and each term that shares at least θ = `min_cooccurrence` documents with it.

    >>> tolerance_classes([[1, 1, 0], [2, 1, 1]], min_cooccurrence=2).toarray().astype(int).tolist()
    [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    """
    if not isinstance(min_cooccurrence, Integral) or min_cooccurrence < 1:
        raise InputError(say("roughsets.bad_theta", theta=repr(min_cooccurrence)))
    present = count_matrix(counts).astype(bool).astype(np.int32)
    n_terms = present.shape[1]
    # A term in fewer than θ documents cannot share θ of them.
    present.data[present.sum(axis=0)[present.indices] < min_cooccurrence] = 0
    present.eliminate_zeros()
    documents_of = present.T.tocsr()
    parts, n_pairs = [sparse.csr_array((0, n_terms), dtype=bool)], 0
    for first in range(0, n_terms, _TERMS_AT_ONCE):
        parts.append(documents_of[first : first + _TERMS_AT_ONCE] @ present >= min_cooccurrence)
        n_pairs += parts[-1].nnz
        if n_pairs > MAX_TOLERANCE_ENTRIES:
            raise LimitError(
                say("roughsets.too_many_pairs", theta=min_cooccurrence, limit=MAX_TOLERANCE_ENTRIES)
            )
    classes = sparse.vstack(parts, format="csr") + sparse.eye_array(n_terms, dtype=bool, format="csr")
    classes.sort_indices()
    return classes


def tolerance_membership(counts: Any, classes: Any) -> sparse.csr_array:
    """ν: for each document and term, the share of the term's tolerance class that the document holds."""
    documents, relation = _checked(counts, classes)
    shares = documents.sign() @ relation.T
    shares.data /= np.diff(relation.indptr)[shares.indices]
    return shares


def tolerance_lower_approximation(counts: Any, classes: Any) -> sparse.csr_array:
    """For each document, the terms whose whole tolerance class is in it."""
    return tolerance_membership(counts, classes) == 1


def tolerance_upper_approximation(counts: Any, classes: Any) -> sparse.csr_array:
    """For each document, the terms whose tolerance class meets it: its own, and those added to it."""
    return tolerance_membership(counts, classes) > 0


def inverse_document_frequency(counts: Any) -> np.ndarray:
    """log10(N / df) for each term, and 0 for a term in no document."""
    documents = count_matrix(counts)
    frequency = np.bincount(documents.indices, minlength=documents.shape[1])
    return np.log10(np.where(frequency > 0, documents.shape[0] / np.maximum(frequency, 1), 1))


def enriched_weights(counts: Any, classes: Any, idf: Any = None) -> sparse.csr_array:
    """TF-IDF weights over each document's upper approximation, in rows of length 1.

    A document's own term weighs tf·idf. An added term weighs the document's smallest positive weight
    times idf / (1 + idf). For new documents, pass the `idf` of those that gave the classes.

    >>> classes = [[1, 0, 1], [0, 1, 0], [1, 0, 1]]
    >>> idf = np.log10(100 / np.array([10, 50, 5]))
    >>> enriched_weights([[1, 1, 0]], classes, idf).toarray().round(4).tolist()
    [[0.9451, 0.2845, 0.1609]]
    """
    documents, relation = _checked(counts, classes)
    idf = inverse_document_frequency(documents) if idf is None else np.array(idf, dtype=np.float64)
    if idf.shape != documents.shape[1:] or not np.all(np.isfinite(idf) & (idf >= 0)):
        raise InputError(say("roughsets.bad_idf", terms=relation.shape[0]))
    added_by = relation.T.tocsr()
    return weigh(documents, idf, added_by.indptr.astype(np.int64), added_by.indices.astype(np.int32))


def weigh(
    counts: sparse.csr_array, idf: np.ndarray, starts: np.ndarray, added: np.ndarray
) -> sparse.csr_array:
    """`enriched_weights` on checked input. Term t brings the terms `added[starts[t]:starts[t + 1]]`."""
    documents = counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data
    weights, terms, row_starts = weigh_upper_approximations(
        documents, idf, starts, added, MAX_TOLERANCE_ENTRIES
    )
    if not len(row_starts):
        raise LimitError(
            say("roughsets.too_many_weights", count=counts.shape[0], limit=MAX_TOLERANCE_ENTRIES)
        )
    return sparse.csr_array((weights, terms, row_starts), shape=counts.shape)


def _checked(counts: Any, classes: Any) -> tuple[sparse.csr_array, sparse.csr_array]:
    documents, relation = count_matrix(counts), count_matrix(classes).sign()
    if relation.shape != (documents.shape[1],) * 2:
        raise InputError(say("roughsets.classes_shape", terms=documents.shape[1], shape=str(relation.shape)))
    return documents, relation
