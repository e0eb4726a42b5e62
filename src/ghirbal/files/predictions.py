"""Add a model's answers to a table."""

import polars as pl

from ghirbal.files.table import free_name
from ghirbal.model.prediction import CERTAINTIES, Prediction

ADDED_COLUMNS = ("predicted", "confidence", "certainty")


def moved_aside(columns: list[str]) -> dict[str, str]:
    """New names for the input's columns whose names the answers need.

    >>> moved_aside(["text", "predicted", "confidence", "input_confidence"])
    {'predicted': 'input_predicted', 'confidence': 'input_confidence_2'}
    """
    return {name: free_name(f"input_{name}", set(columns)) for name in columns if name in ADDED_COLUMNS}


def with_predictions(frame: pl.DataFrame, prediction: Prediction) -> pl.DataFrame:
    """The frame's columns, then `predicted`, `confidence` and `certainty`."""
    one_type = len(set(map(type, prediction.topics))) == 1
    topics = pl.Series([topic if one_type else str(topic) for topic in prediction.topics] + [None])
    answers = [
        topics.gather(prediction.topic_ids % len(topics)),
        pl.Series(prediction.confidence),
        pl.Series(CERTAINTIES).gather(prediction.certainty_ids),
    ]
    named = [answer.alias(name) for name, answer in zip(ADDED_COLUMNS, answers, strict=True)]
    return frame.rename(moved_aside(frame.columns)).hstack(named)
