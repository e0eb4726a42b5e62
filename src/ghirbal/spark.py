"""Sort the rows of a Spark DataFrame, with the same scorer as everywhere else."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ghirbal.arabic.words import starts_from
from ghirbal.errors import InputError
from ghirbal.files.predictions import ADDED_COLUMNS
from ghirbal.labels import Topic, of_one_type
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.prediction import CERTAINTIES, Prediction
from ghirbal.model.storage import load

try:
    import pandas as pd
    import pyarrow as pa
    from pyspark.errors import AnalysisException
    from pyspark.sql import Column, DataFrame
    from pyspark.sql import functions as sql
    from pyspark.sql.types import NullType, StringType
except ImportError as error:
    raise ImportError(say("spark.missing_extra")) from error


def predict(
    dataframe: DataFrame,
    model: Model | str | os.PathLike[str] | None = None,
    text: str = "text",
    always: bool = False,
) -> DataFrame:
    """Add `predicted`, `confidence` and `certainty` to `dataframe`. Like any transformation, it is lazy.

    `model` is a `Model`, the path of one on the driver, or None for the built-in topics. With `always`,
    every text with a known word gets a topic.
    """
    texts = _text_column(dataframe, text)
    if taken := [name for name in dataframe.columns if name.lower() in ADDED_COLUMNS]:
        raise InputError(say("spark.column_taken", name=taken[0]))
    model = model if isinstance(model, Model) else load(model)
    # Spark Connect has no broadcast variables, so the model travels with the function.
    pickled = pickle.dumps(model)

    def answer(batches: Iterator[Any]) -> Iterator[pa.StructArray]:
        model = _unpickled(pickled)
        # Spark already runs one task on each core.
        return (_as_numbers(model.predict(batch, threads=1, always=always)) for batch in batches)

    # Only the text goes to Python, and only numbers come back: the JVM turns them into names.
    schema = f"topic {'array<int>' if model.several else 'int'}, confidence double, certainty tinyint"
    topic, name_topic = sql.col("predicted.topic"), _naming(of_one_type(model.topics))
    return dataframe.withColumn("predicted", _vectorised(answer, schema)(texts)).withColumns(
        {
            "predicted": sql.transform(topic, name_topic) if model.several else name_topic(topic),
            "confidence": sql.col("predicted.confidence"),
            "certainty": _naming(CERTAINTIES)(sql.col("predicted.certainty")),
        }
    )


def _as_numbers(found: Prediction) -> pa.StructArray:
    topics = found.topic_ids
    if found.sets is not None:
        starts, ids = starts_from(found.sets.sum(axis=1)), found.sets.nonzero()[1]
        topics = pa.ListArray.from_arrays(starts, pa.array(ids, pa.int32()))
    columns = [topics, found.confidence, found.certainty_ids]
    return pa.StructArray.from_arrays(columns, ["topic", "confidence", "certainty"])


@lru_cache(maxsize=4)
def _unpickled(pickled: bytes) -> Model:
    """A worker outlives its task, and so loads a model once."""
    return pickle.loads(pickled)


def _vectorised(answer: Callable[[Iterator[Any]], Iterator[pa.StructArray]], schema: str) -> Any:
    """A Spark function of one column. Arrow's arrays reach one directly only from Spark 4.1 on."""

    def by_arrow(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        return answer(batches)

    def by_pandas(batches: Iterator[pd.Series]) -> Iterator[pd.DataFrame]:
        return (pa.RecordBatch.from_struct_array(part).to_pandas() for part in answer(batches))

    return sql.arrow_udf(by_arrow, schema) if hasattr(sql, "arrow_udf") else sql.pandas_udf(by_pandas, schema)


def _text_column(dataframe: DataFrame, name: str) -> Column:
    """A top-level column of that very name, or else a path into a struct, such as `tweet.text`."""
    quoted = "`" + name.replace("`", "``") + "`"
    try:
        column = sql.col(quoted if name in dataframe.columns else name)
        (field,) = dataframe.select(column).schema.fields
    except (AnalysisException, ValueError) as error:
        raise InputError(say("spark.no_such_column", name=name, columns=dataframe.columns)) from error
    if not isinstance(field.dataType, StringType | NullType):
        raise InputError(say("spark.not_strings", name=name, type=field.dataType.simpleString()))
    return column.cast("string")


def _naming(names: Sequence[Topic]) -> Callable[[Column], Column]:
    """From a place in `names` to the name there, or null for -1."""
    return lambda place: sql.get(sql.array(*map(sql.lit, names)), place.cast("int"))
