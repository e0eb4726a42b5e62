"""Add a model's answers to a table."""

import re

import polars as pl

from ghirbal.files.table import free_name
from ghirbal.model.prediction import Prediction

ADDED_COLUMNS = ("predicted", "confidence", "certainty")
_RUNNER_UP = re.compile(r"(?:predicted|confidence)_(?:[2-9]|[1-9]\d+)")


def moved_aside(columns: list[str]) -> dict[str, str]:
    """New names for the input's columns that would pass for answers, such as an earlier run's runners-up.

    >>> moved_aside(["text", "predicted", "confidence", "input_confidence"])
    {'predicted': 'input_predicted', 'confidence': 'input_confidence_2'}
    """
    taken, moved = set(columns), {}
    for name in columns:
        if name in ADDED_COLUMNS or _RUNNER_UP.fullmatch(name):
            moved[name] = free_name(f"input_{name}", taken)
            taken.add(moved[name])
    return moved


def with_predictions(frame: pl.DataFrame, prediction: Prediction) -> pl.DataFrame:
    """The frame's columns, then `predicted`, `confidence`, `certainty` and any runners-up."""
    return frame.rename(moved_aside(frame.columns)).hstack(prediction.to_polars())
