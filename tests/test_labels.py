import numpy as np
import pandas as pd
import pytest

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
