"""Add a model's answers to a table."""

from typing import Any

import polars as pl


def with_predictions(frame: pl.DataFrame, prediction: Any) -> pl.DataFrame:
    return frame.with_columns(
        pl.Series("predicted", prediction.labels),
        pl.Series("confidence", prediction.confidence),
        pl.Series("certainty", prediction.certainty),
    )
