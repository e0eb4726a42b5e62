"""What the page gives to take away."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.files import with_predictions
from ghirbal.files.table import free_name
from ghirbal.labels import NO_TOPIC
from ghirbal.review.changes import Label
from ghirbal.web.snapshot import Snapshot


def sorted_table(now: Snapshot, rows: NDArray[np.int64] | None = None) -> pl.DataFrame:
    """As `predict` writes it, with the reviewer's topics in place of the model's."""
    timeline = now.require_timeline()
    names = [[now.names[key] for key in label if key in now.names] for label in timeline.labels]
    predicted = _label_column(names, now.model.several).gather(timeline.label_ids)
    reviewed = pl.Series(timeline.reviewed)
    has_topic = pl.Series(np.array([bool(label) for label in names])[timeline.label_ids])
    table = with_predictions(timeline.posts.frame, timeline.sorting.prediction)
    table = table.with_columns(
        predicted.alias("predicted"),
        pl.when(reviewed).then(has_topic.cast(pl.Float64)).otherwise("confidence").alias("confidence"),
        pl.when(~reviewed)
        .then("certainty")
        .when(has_topic)
        .then(pl.lit("sure"))
        .otherwise(pl.lit("unknown"))
        .alias("certainty"),
        reviewed.alias(free_name("reviewed", set(table.columns))),
    )
    return table if rows is None else table[rows]


def labels_table(now: Snapshot, labels: Mapping[str, Label]) -> pl.DataFrame:
    """The column `reviewed` tells `ghirbal train` to take the names as they stand, even one like N/A."""
    known = now.review.topic_names([*now.names, *(key for label in labels.values() for key in label)])
    names = [[known[key] for key in label] or [NO_TOPIC] for label in labels.values()]
    return pl.DataFrame(
        {
            "text": pl.Series(list(labels), dtype=pl.String),
            "label": _label_column(names, now.model.several),
            "reviewed": np.ones(len(labels), np.bool_),
        }
    )


def _label_column(names: list[list[str]], several: bool) -> pl.Series:
    lists = pl.Series(names, dtype=pl.List(pl.String))
    return lists if several or any(len(label) > 1 for label in names) else lists.list.first()
