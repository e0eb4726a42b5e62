import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from ghirbal import roughsets
from ghirbal.errors import InputError

# Headache, muscle pain and temperature. The second and fifth patients contradict each other.
PATIENTS = [
    ["no", "yes", "high"],
    ["yes", "no", "high"],
    ["yes", "yes", "very high"],
    ["no", "yes", "normal"],
    ["yes", "no", "high"],
    ["no", "yes", "very high"],
]
FLU = [True, True, True, False, False, True]


def slow_class(table, row, attributes):
    return {other for other in range(len(table)) if all(table[other][a] == table[row][a] for a in attributes)}


def slow_region(table, decisions, attributes):
    blocks = {}
    for row, values in enumerate(table):
        blocks.setdefault(tuple(values[a] for a in attributes), []).append(row)
    return {row for rows in blocks.values() if len({decisions[row] for row in rows}) == 1 for row in rows}


def check_reduct(table, decisions, reduct):
    columns = range(len(table[0]))
    goal = slow_region(table, decisions, columns)
    assert len(set(reduct)) == len(reduct)
    assert slow_region(table, decisions, reduct) == goal
    for step, pick in enumerate(reduct):
        before = len(slow_region(table, decisions, reduct[:step]))
        assert before < len(goal)
        sizes = [len(slow_region(table, decisions, [*reduct[:step], column])) for column in columns]
        if max(sizes) > before:
            assert pick == sizes.index(max(sizes))


@st.composite
def decision_tables(draw):
    row = st.lists(
        st.sampled_from([0, 0, 1, -2]), min_size=(width := draw(st.integers(1, 5))), max_size=width
    )
    table = draw(st.lists(row, min_size=1, max_size=14))
    return table, draw(st.lists(st.sampled_from("abc"), min_size=len(table), max_size=len(table)))


def test_hand_worked_table():
    assert roughsets.indiscernibility_classes(PATIENTS).tolist() == [0, 1, 2, 3, 1, 4]
    assert roughsets.rough_membership(PATIENTS, FLU).tolist() == [1, 0.5, 1, 0, 0.5, 1]
    assert np.flatnonzero(roughsets.lower_approximation(PATIENTS, FLU)).tolist() == [0, 2, 5]
    assert np.flatnonzero(roughsets.upper_approximation(PATIENTS, {0, 1, 2, 5})).tolist() == [0, 1, 2, 4, 5]
    assert np.flatnonzero(roughsets.positive_region(PATIENTS, FLU)).tolist() == [0, 2, 3, 5]
    assert [roughsets.dependency(PATIENTS, FLU, columns) for columns in ([], [0], [2])] == [0, 0, 0.5]
    assert roughsets.quickreduct(PATIENTS, FLU) == [2, 0]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(decision_tables(), st.sampled_from([list, np.array, sparse.csr_array]))
def test_approximations_agree_with_their_definitions(case, form):
    table, decisions = case
    rows, attributes = range(len(table)), range(0, len(table[0]), 2)
    members = {row for row in rows if decisions[row] == "a"}
    classes = [slow_class(table, row, attributes) for row in rows]
    lower = set(np.flatnonzero(roughsets.lower_approximation(form(table), members, attributes)))
    upper = set(np.flatnonzero(roughsets.upper_approximation(form(table), members, attributes)))
    assert lower == {row for row in rows if classes[row] <= members}
    assert upper == {row for row in rows if classes[row] & members}
    assert lower <= members <= upper
    region = roughsets.positive_region(form(table), decisions, attributes)
    assert set(np.flatnonzero(region)) == slow_region(table, decisions, attributes)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(decision_tables())
def test_quickreduct_is_greedy_and_complete(case):
    table, decisions = case
    reduct = roughsets.quickreduct(table, decisions)
    check_reduct(table, decisions, reduct)
    assert roughsets.quickreduct(sparse.csc_matrix(table), decisions) == reduct


@pytest.mark.parametrize("seed", range(12))
def test_quickreduct_on_tables_shaped_like_text(seed):
    random = np.random.default_rng(seed)
    table = random.random((90, 30)) < 0.8 / np.arange(1, 31) ** 0.8
    decisions = np.where(random.random(90) < seed / 12, table[:, 0], random.integers(0, 3, 90))
    check_reduct(
        table.tolist(), decisions.tolist(), roughsets.quickreduct(sparse.csr_array(table), decisions)
    )


def test_parity_ends_although_no_single_attribute_helps():
    table = [[0, *bits] for bits in itertools.product([0, 1], repeat=4)]
    assert roughsets.quickreduct(table, [sum(row) % 2 for row in table]) == [1, 2, 3, 4]


def test_a_stalled_search_takes_the_attribute_that_parts_most_conflicts():
    table = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]] * 2 + [[1, 0, 0], [1, 0, 1]]
    assert roughsets.quickreduct(table, [row[1] ^ row[2] for row in table]) == [2, 1]


def test_nothing_to_decide_needs_no_attribute():
    assert roughsets.quickreduct([[1], [2]], ["same", "same"]) == []
    assert roughsets.quickreduct([[1], [1]], ["yes", "no"]) == []
    assert roughsets.quickreduct(np.empty((0, 3)), []) == []
    assert roughsets.quickreduct(np.empty((2, 0)), [0, 1]) == []


def test_stored_zeros_and_duplicates_mean_what_they_do_in_scipy():
    table = sparse.csr_array(([0, 1, 1, 2, 3, -3], [0, 1, 1, 1, 0, 0], [0, 3, 4, 6, 6]), shape=(4, 2))
    assert roughsets.indiscernibility_classes(table).tolist() == [0, 0, 1, 1]
    assert table.data.tolist() == [0, 1, 1, 2, 3, -3]


def test_values_of_any_kind():
    table = [[1], ["1"], [float("nan")], [float("nan")], [None], [-1]]
    assert roughsets.indiscernibility_classes(table).tolist() == [0, 1, 2, 2, 2, 3]
    assert roughsets.quickreduct(pd.DataFrame(PATIENTS), pd.Series(FLU)) == [2, 0]
    assert roughsets.quickreduct(pl.DataFrame(PATIENTS, orient="row"), pl.Series(FLU)) == [2, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: roughsets.quickreduct(PATIENTS, FLU[1:]), "one decision for each row"),
        (lambda: roughsets.quickreduct([[1, 2], [3]], [0, 1]), "same length"),
        (lambda: roughsets.dependency(PATIENTS, FLU, [3]), "3 columns"),
        (lambda: roughsets.lower_approximation(PATIENTS, [True]), "6 rows"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
