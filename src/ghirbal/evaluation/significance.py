"""Test the difference between two methods that answered for the same rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from ghirbal.evaluation.scores import Difference
from ghirbal.evaluation.splits import Split
from ghirbal.evaluation.tally import Tally
from ghirbal.evaluation.wording import counted

ALPHA = 0.05


class BootstrappedScore(NamedTuple):
    """A method's macro-F1, and its values in bootstrap samples of the split's blocks."""

    macro_f1: float
    samples: NDArray[np.float64]

    @classmethod
    def of(cls, tally: Tally) -> "BootstrappedScore":
        return cls(float(tally.total().averages()["macro_f1"][0]), tally.resampled().averages()["macro_f1"])


def paired_difference(
    one: BootstrappedScore, other: BootstrappedScore, against: str, split: Split, n_tests: int
) -> Difference:
    """Nadeau and Bengio's corrected t-test, with Bonferroni's correction for `n_tests`.

    Macro-F1 is pooled over the folds and is no mean of theirs, so its variance comes from the bootstrap.
    """
    difference = one.macro_f1 - other.macro_f1
    n_blocks = int(split.blocks.max()) + 1
    if n_blocks < 2:
        return Difference(against, difference, -1.0, 1.0, 1.0, 1.0)
    variance = np.var(one.samples - other.samples) * n_blocks / (n_blocks - 1)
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
