"""A prediction as Polars columns, with no Python object made for each row."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ghirbal.labels import of_one_type
from ghirbal.model.prediction import CERTAINTIES, Prediction


def answer_columns(prediction: Prediction) -> pl.DataFrame:
    topics = pl.Series([*of_one_type(prediction.topics), None])

    def named(ids: NDArray) -> pl.Series:
        return topics.gather(ids % len(topics))

    columns = {
        "predicted": named(prediction.topic_ids)
        if prediction.sets is None
        else _lists(prediction.sets, topics),
        "confidence": pl.Series(prediction.confidence),
        "certainty": pl.Series(CERTAINTIES).gather(prediction.certainty_ids),
    }
    if prediction.next_ids is not None and prediction.next_probabilities is not None:
        for place, ids in enumerate(prediction.next_ids.T):
            columns[f"predicted_{place + 2}"] = named(ids)
            columns[f"confidence_{place + 2}"] = pl.Series(prediction.next_probabilities[:, place])
    return pl.DataFrame(columns)


def _lists(sets: NDArray[np.bool_], topics: pl.Series) -> pl.Series:
    """Few sets of topics are distinct, so each is built once."""
    packed = np.ascontiguousarray(np.packbits(sets, axis=1))
    _, firsts, ids = np.unique(
        packed.view(f"S{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    names = np.array(topics.to_list()[:-1], object)
    return pl.Series([names[row].tolist() for row in sets[firsts]], dtype=pl.List(topics.dtype)).gather(ids)
