import numpy as np
import pytest

from ghirbal.errors import InputError
from ghirbal.evaluation.cases import gather_cases
from ghirbal.evaluation.splits import hold_out, split_cases
from ghirbal.labels import Labels


def parts_of(texts, labels, folds=10, test_size=None, seed=0):
    return [
        part.rows
        for part in split_cases(gather_cases(texts, Labels.of(labels), None), folds, test_size, [seed]).parts
    ]


def test_ten_folds_test_each_row_once_and_are_stratified(labelled):
    parts = parts_of(labelled.texts, labelled.labels)
    assert len(parts) == 10
    assert sorted(np.concatenate(parts)) == list(range(len(labelled.texts)))
    labels = np.array(labelled.labels)
    for topic in set(labels):
        counts = [np.sum(labels[part] == topic) for part in parts]
        assert max(counts) - min(counts) <= 1


def test_a_single_split_takes_thirty_percent_of_each_topic():
    targets = np.repeat([0, 1, 2], [100, 10, 40])
    held = hold_out(targets, np.arange(150), 0.3, seed=0)
    assert np.bincount(targets[held]).tolist() == [30, 3, 12]


@pytest.mark.parametrize("share", [0.01, 0.3, 0.99])
def test_a_topic_of_two_texts_is_on_both_sides_and_one_of_one_is_learnt(share):
    targets = np.array([0, 0, 1])
    assert np.bincount(targets[hold_out(targets, np.arange(3), share, seed=0)], minlength=2).tolist() == [
        1,
        0,
    ]


@pytest.mark.parametrize("test_size", [None, 0.3])
def test_retweets_and_other_links_stay_with_their_original(labelled, test_size):
    count = len(labelled.texts)
    retweets = [f"RT @someone: {text} https://example.com/{row}" for row, text in enumerate(labelled.texts)]
    for part in parts_of(labelled.texts + retweets, labelled.labels * 2, test_size=test_size):
        assert set(part[part < count]) == set(part[part >= count] - count) != set()


def test_the_seed_decides_the_folds(labelled):
    first, again, other = (parts_of(labelled.texts, labelled.labels, seed=seed)[0] for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_with_several_labels_a_rare_topic_is_spread_over_the_folds(labelled):
    labels = [[label, "rare"] if row % 30 == 0 else [label] for row, label in enumerate(labelled.labels)]
    assert [np.sum(part % 30 == 0) for part in parts_of(labelled.texts, labels, folds=5)] == [1] * 5


def test_there_are_no_more_folds_than_texts():
    assert [len(part) for part in parts_of(["كرة", "هدف", "بنك", "سوق"], list("aabb"))] == [1] * 4


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("a b c d", {}, "No topic has two different texts"),
        ("a a a b", {}, 'class "b" is too small to split'),
        ("a a b b", {"folds": 1}, "number of folds is 1"),
        ("a a b b", {"seed": -1}, "seed is -1"),
        ("a a b b", {"test_size": 30}, "test size is 30"),
        ("a a b b", {"test_size": float("nan")}, "test size is nan"),
    ],
)
def test_what_cannot_be_split_names_the_cause(labels, options, message):
    with pytest.raises(InputError, match=message):
        parts_of(["كرة", "هدف", "بنك", "سوق"], labels.split(), **options)
