"""The tolerance model's inner loop."""

import numpy as np

from ghirbal.compiling import kernel

SparseRows = tuple[np.ndarray, np.ndarray, np.ndarray]


@kernel
def weigh_upper_approximations(
    documents: SparseRows, idf: np.ndarray, class_starts: np.ndarray, class_terms: np.ndarray, limit: int
) -> SparseRows:
    """Weights, terms and row starts. All are empty if there would be more than `limit` weights."""
    starts, terms, counts = documents
    n_documents = len(starts) - 1
    # Room for the most that can be written. Pages that stay untouched cost no memory.
    room = len(terms)
    for term in terms:
        room += class_starts[term + 1] - class_starts[term]
    room = min(room, limit + len(idf)) + 1
    weights, weighed = np.empty(room, np.float64), np.empty(room, np.int32)
    row_starts = np.zeros(n_documents + 1, np.int32)
    last_seen_in = np.full(len(idf), -1, np.int32)
    damping = np.empty(len(idf))
    for term in range(len(idf)):
        damping[term] = idf[term] / (1 + idf[term])

    end = 0
    for document in range(n_documents):
        first, smallest, squares = end, np.inf, 0.0
        for entry in range(starts[document], starts[document + 1]):
            term = terms[entry]
            weight = counts[entry] * idf[term]
            if weight > 0 and last_seen_in[term] != document:
                weighed[end], weights[end] = term, weight
                smallest = min(smallest, weight)
                squares += weight * weight
                end += 1
            last_seen_in[term] = document
        if end > first:
            first_added = end
            for entry in range(starts[document], starts[document + 1]):
                for member in range(class_starts[terms[entry]], class_starts[terms[entry] + 1]):
                    # No branch: whether a term is new cannot be predicted. Unsigned, it needs no wrapping.
                    added = np.uint32(class_terms[member])
                    weighed[np.uint32(end)] = added
                    end += last_seen_in[added] != document
                    last_seen_in[added] = document
            for place in range(first_added, end):
                weights[place] = smallest * damping[weighed[place]]
                squares += weights[place] ** 2
            scale = 1 / np.sqrt(squares) if squares > 0 else 0.0
            for place in range(first, end):
                weights[place] *= scale
        if end > limit:
            return weights[:0], weighed[:0], row_starts[:0]
        row_starts[document + 1] = end
    return weights[:end], weighed[:end], row_starts
