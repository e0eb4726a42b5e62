"""Test the difference between two methods that answered for the same rows."""

import numpy as np
from scipy.special import stdtr, stdtrit

from ghirbal.evaluation.scores import Difference
from ghirbal.evaluation.splits import Split
from ghirbal.evaluation.tally import Tally, jackknife_variance
from ghirbal.evaluation.wording import counted

ALPHA = 0.05


def paired_difference(one: Tally, other: Tally, against: str, split: Split, n_tests: int) -> Difference:
    """Nadeau and Bengio's corrected t-test, with Bonferroni's correction for `n_tests`.

    Macro-F1 is pooled over the folds and is no mean of theirs, so its variance comes from the jackknife.
    """
    difference = float((_macro_f1(one.total()) - _macro_f1(other.total()))[0])
    n_blocks = len(one)
    if n_blocks < 2:
        return Difference(against, difference, -1.0, 1.0, 1.0, 1.0)
    variance = jackknife_variance(_macro_f1(one.leaving_out_each()) - _macro_f1(other.leaving_out_each()))
    error = np.sqrt(variance * (1 + n_blocks * split.overlap))
    single = float(2 * stdtr(n_blocks - 1, -abs(difference) / max(error, 1e-12)))
    margin = stdtrit(n_blocks - 1, 1 - ALPHA / 2 / n_tests) * error
    low, high = np.clip([difference - margin, difference + margin], -1, 1).tolist()
    return Difference(against, difference, low, high, min(1.0, single * n_tests), single)


def describe_test(split: Split, n_tests: int) -> str:
    if len(split.parts) > 1:
        test = "Paired t-test over the folds, corrected for their overlap (Nadeau and Bengio)"
        return f"{test} and for {counted(n_tests, 'difference')} (Bonferroni)."
    return (
        f"Paired t-test over the tested rows, corrected for {counted(n_tests, 'difference')} (Bonferroni). "
        "One split cannot show what other training rows would change."
    )


def _macro_f1(tally: Tally) -> np.ndarray:
    return tally.averages()["macro_f1"]
