import numpy as np
import pytest
from scipy import stats

from ghirbal.evaluation.cases import gather_cases
from ghirbal.evaluation.significance import BootstrappedScore, paired_difference
from ghirbal.evaluation.splits import split_cases
from ghirbal.evaluation.tally import Tally, marks_of
from ghirbal.labels import Labels


def split_of(sizes, test_size=None, seeds=(0,)):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    cases = gather_cases([f"w{row}" for row in range(len(labels))], Labels.of(labels), None)
    return split_cases(cases, 10, test_size, seeds)


def guess(split, accuracy, random):
    truth, n_topics = split.cases.strata[split.tested], len(split.cases.topics)
    wrong = (truth + random.integers(1, n_topics, len(truth))) % n_topics
    answers = np.where(random.random(len(truth)) < accuracy, truth, wrong)
    return Tally.of(marks_of(truth, n_topics), marks_of(answers, n_topics), split.blocks)


@pytest.mark.parametrize("seeds", [[0], [0, 1, 2]])
def test_with_large_folds_it_is_the_textbook_corrected_t_test(seeds):
    split, random = split_of([1000] * 3, seeds=seeds), np.random.default_rng(0)
    one, other = guess(split, 0.8, random), guess(split, 0.78, random)
    gaps = one.averages()["macro_f1"] - other.averages()["macro_f1"]
    error = np.sqrt((1 / len(gaps) + 1 / 9) * gaps.var(ddof=1))
    found = paired_difference(
        BootstrappedScore.of(one), BootstrappedScore.of(other), "other", split, n_tests=3
    )
    assert found.single_p_value == pytest.approx(
        2 * stats.t.sf(abs(gaps.mean()) / error, len(gaps) - 1), rel=0.15
    )
    assert found.p_value == pytest.approx(min(1, 3 * found.single_p_value))
    expected = stats.t.interval(1 - 0.05 / 3, len(gaps) - 1, gaps.mean(), error)
    assert (found.low, found.high) == pytest.approx(expected, abs=0.002)


def test_on_one_split_equal_methods_differ_about_one_time_in_twenty():
    split, random = split_of([150, 100, 50], test_size=0.3), np.random.default_rng(0)

    def share_significant(accuracy):
        pairs = ((guess(split, 0.7, random), guess(split, accuracy, random)) for _ in range(120))
        return np.mean(
            [
                paired_difference(*map(BootstrappedScore.of, pair), "", split, 1).is_significant
                for pair in pairs
            ]
        )

    assert 0.01 < share_significant(0.7) < 0.1
    assert share_significant(0.4) > 0.9


def test_a_method_does_not_differ_from_itself():
    split = split_of([20, 20])
    estimate = BootstrappedScore.of(guess(split, 0.7, np.random.default_rng(0)))
    found = paired_difference(estimate, estimate, "", split, 5)
    assert (found.low, found.high, found.p_value, found.is_significant) == (0, 0, 1, False)
