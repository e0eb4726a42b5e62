"""Add a model's answers to a table."""

from collections.abc import Collection

import polars as pl

from ghirbal.files.table import free_name
from ghirbal.model.prediction import Prediction

ADDED_COLUMNS = ("predicted", "confidence", "certainty")


def moved_aside(columns: list[str], added: Collection[str] = ADDED_COLUMNS) -> dict[str, str]:
    """New names for the input's columns whose names the answers need.

    >>> moved_aside(["text", "predicted", "confidence", "input_confidence"])
    {'predicted': 'input_predicted', 'confidence': 'input_confidence_2'}
    """
    return {name: free_name(f"input_{name}", set(columns)) for name in columns if name in added}


def with_predictions(frame: pl.DataFrame, prediction: Prediction) -> pl.DataFrame:
    """The frame's columns, then `predicted`, `confidence`, `certainty` and any runners-up."""
    answers = prediction.to_polars()
    return frame.rename(moved_aside(frame.columns, answers.columns)).hstack(answers)
