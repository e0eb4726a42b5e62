import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from ghirbal import roughsets
from ghirbal.errors import InputError, LimitError

# Show, cinema, film and price.
COUNTS = [[1, 1, 0, 0], [2, 1, 1, 0], [0, 1, 1, 0], [1, 0, 0, 1]]


def sets(matrix):
    return [set(np.flatnonzero(row)) for row in sparse.csr_array(matrix).toarray()]


def slow_weights(row, upper, idf):
    weights = row * idf
    smallest = min(weights[weights > 0], default=0)
    for term in upper:
        if not row[term]:
            weights[term] = smallest * idf[term] / (1 + idf[term])
    return weights / (math.hypot(*weights) or 1)


def test_hand_worked_collection():
    classes = roughsets.tolerance_classes(COUNTS, 2)
    assert sets(classes) == [{0, 1}, {0, 1, 2}, {1, 2}, {3}]
    assert roughsets.tolerance_membership(COUNTS, classes).toarray()[3].tolist() == [1 / 2, 1 / 3, 0, 1]
    assert sets(roughsets.tolerance_lower_approximation(COUNTS, classes)) == [{0}, {0, 1, 2}, {2}, {3}]
    assert sets(roughsets.tolerance_upper_approximation(COUNTS, classes))[3] == {0, 1, 3}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    arrays(
        np.int8,
        array_shapes(min_dims=2, max_dims=2, max_side=7),
        elements=st.integers(0, 2),
        fill=st.nothing(),
    ),
    st.integers(1, 4),
    st.sampled_from([np.array, sparse.coo_matrix]),
)
def test_the_model_agrees_with_its_definitions(counts, theta, form):
    documents, terms = sets(counts), range(counts.shape[1])
    expected = [{t} | {u for u in terms if sum({t, u} <= d for d in documents) >= theta} for t in terms]
    classes = roughsets.tolerance_classes(form(counts), theta)
    assert sets(classes) == expected

    lower = sets(roughsets.tolerance_lower_approximation(form(counts), classes))
    upper = sets(roughsets.tolerance_upper_approximation(form(counts), classes))
    weights = roughsets.enriched_weights(form(counts), classes).toarray()
    idf = np.array([math.log10(len(counts) / df) if df else 0 for df in (counts > 0).sum(axis=0)])
    for row, document in enumerate(documents):
        assert lower[row] == {t for t in terms if expected[t] <= document}
        assert upper[row] == {t for t in terms if expected[t] & document}
        assert lower[row] <= document <= upper[row]
        np.testing.assert_allclose(weights[row], slow_weights(counts[row], upper[row], idf))


def test_cooccurrences_do_not_overflow_a_narrow_type():
    assert sets(roughsets.tolerance_classes(np.ones((300, 2), np.int8), 300)) == [{0, 1}, {0, 1}]


def test_a_threshold_that_relates_too_much_is_refused(monkeypatch):
    classes = roughsets.tolerance_classes(COUNTS, 1)
    monkeypatch.setattr("ghirbal.roughsets.tolerance.MAX_TOLERANCE_ENTRIES", 5)
    with pytest.raises(LimitError, match="higher θ"):
        roughsets.tolerance_classes(COUNTS, 1)
    with pytest.raises(LimitError, match="higher θ"):
        roughsets.enriched_weights(COUNTS, classes)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: roughsets.tolerance_classes(COUNTS, 0), "θ is 0"),
        (lambda: roughsets.tolerance_classes([[1, -1]], 1), "hold -1"),
        (lambda: roughsets.tolerance_classes([["many"]], 1), "matrix of numbers"),
        (lambda: roughsets.enriched_weights(COUNTS, np.eye(3)), "same vocabulary"),
        (lambda: roughsets.enriched_weights(COUNTS, np.eye(4), idf=[1]), "each of 4 terms"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
