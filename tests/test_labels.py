from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import ghirbal
from ghirbal.labels import Labels, Verbatim

NONE = ghirbal.NO_TOPIC


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["Sport", "sport", "econ", "nan", float("nan"), pd.NA],
            ["Sport", "Sport", "econ", None, None, None],
        ),
        ([1, 1.0, "1", np.int64(2)], [1, 1, 1, 2]),
        (["N/A", Verbatim("N/A"), Verbatim("a|b")], [None, "N/A", "a|b"]),
        (["بلا موضوع", "NO_TOPIC", [], "a"], [NONE, NONE, NONE, "a"]),
        (["Arts, Culture", "Arts", "Sports", "C#"], ["Arts, Culture", "Arts", "Sports", "C#"]),
        (["Sports|Football", "Sports|Tennis"], [["Football", "Sports"], ["Sports", "Tennis"]]),
        (["a|b", "", None, "no topic"], [["a", "b"], [], None, []]),
        (["صحة، رياضة", "صحة", "رياضة"], [["رياضة", "صحة"], ["صحة"], ["رياضة"]]),
        (["a; b", "b;c", "a"], [["a", "b"], ["b", "c"], ["a"]]),
        (["#a #b", "#b", "#a"], [["a", "b"], ["b"], ["a"]]),
        (["['a', 'b']", '["b"]', "['a' 'c']", "[]"], [["a", "b"], ["b"], ["a", "c"], []]),
        (["['top 10 films', 'b']", "[1 2]"], [["b", "top 10 films"], [1, 2]]),
        (["[draft]", "(a, b)"], ["[draft]", "(a, b)"]),
        ([["b", "a"], ("a",), np.array(["B"])], [["a", "b"], ["a"], ["b"]]),
    ],
)
def test_labels_are_read_as_meant(cells, expected):
    labels = Labels.of(cells)
    assert labels.tolist() == expected
    assert Labels.of(labels.tolist()).tolist() == expected


def test_a_separator_overrules_the_guess():
    assert Labels.of(["a|b", "a"], separator="none").tolist() == ["a|b", "a"]
    assert Labels.of(["a/b", "c"], separator="/").tolist() == [["a", "b"], ["c"]]


def test_labels_find_a_models_topics_by_any_spelling():
    labels = Labels.of(["3.0", "SPORTS", "صحة", "new"]).among([3, "sports", "health"], {"health": "صحة"})
    assert labels.tolist() == [3, "sports", "health", "new"]


def test_train_follows_the_same_rule():
    model = ghirbal.train(["مباراة", "دوري", "بنك", "سؤال"], ["Sport", "sport", "econ", "nan"])
    assert model.topics == ["Sport", "econ"]


@pytest.mark.parametrize(("blanks", "expected"), [(4, []), (40, None)])
def test_empty_cells_have_no_topic_only_where_they_are_few(blanks, expected):
    labels = Labels.of(["a|b", "[]", NONE, *["a"] * 40, *[""] * blanks]).tolist()
    assert labels[1:3] == [[], []]
    assert labels[-blanks:] == [expected] * blanks


MARKS = [[1, 1], [0, 1], [0, 0]]


@pytest.mark.parametrize("form", [list, np.array, sparse.csr_array, lambda rows: np.array(rows, bool)])
def test_a_matrix_has_a_numbered_topic_for_each_column(form):
    assert Labels.of(form(MARKS)).tolist() == [[0, 1], [1], []]


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, partial(pd.DataFrame, dtype="Int64")])
def test_a_data_frame_names_its_topics(form):
    marks = form({"sport": [1, 0, 0, None], "money": [1, 1, 0, None]})
    assert Labels.of(marks).tolist() == [["money", "sport"], ["money"], [], None]
    assert ghirbal.train(["صفقة لاعب", "بنك", "صباح", "سؤال"], marks).topics == ["money", "sport"]


def test_other_tables_are_not_taken_for_marks():
    assert Labels.of([[1, 2], [0, 1]]).tolist() == [[1, 2], [0, 1]]
    with pytest.raises(ghirbal.GhirbalError, match="Pass the column"):
        Labels.of(pd.DataFrame({"text": ["نص"], "label": [1]}))
