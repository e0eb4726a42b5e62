"""What a job of the scorecard reports."""

from typing import NamedTuple

import numpy as np


class Figure(NamedTuple):
    name: str
    values: list[float]
    """One for each seed or sample, in the same order in every run, so that two runs pair up."""
    target: str = ""
    """Such as "≥ 75"."""


def with_noise(values: list[float], sign: str = "") -> str:
    """The mean and its standard error.

    >>> with_noise([70.0, 72.0]), with_noise([0.5], "+")
    ('71.0 ± 1.0', '+0.5')
    """
    mean = f"{np.mean(values):{sign}.1f}"
    return f"{mean} ± {standard_error(values):.1f}" if len(values) > 1 else mean


def standard_error(values: list[float]) -> float:
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))
