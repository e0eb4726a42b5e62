"""Sort the rows of a Spark DataFrame, with the same scorer as everywhere else."""

import os
from collections.abc import Iterator

import pyarrow as pa

from ghirbal.errors import InputError
from ghirbal.files.predictions import ADDED_COLUMNS
from ghirbal.model.model import Model
from ghirbal.model.prediction import CERTAINTIES
from ghirbal.model.storage import load

try:
    from pyspark.errors import AnalysisException
    from pyspark.sql import Column, DataFrame
    from pyspark.sql import functions as sql
    from pyspark.sql.functions import arrow_udf
    from pyspark.sql.types import NullType, StringType
except ImportError as error:
    raise ImportError(
        'ghirbal.spark needs the extra ghirbal[spark]. Install it with: pip install "pyspark[sql]>=4.1"'
    ) from error

_ANSWER = "topic int, confidence double, certainty tinyint"


def predict(
    dataframe: DataFrame, model: Model | str | os.PathLike[str] | None = None, text: str = "text"
) -> DataFrame:
    """Add `predicted`, `confidence` and `certainty` to `dataframe`. Like any transformation, it is lazy.

    `model` is a `Model`, the path of one on the driver, or None for the built-in topics.
    """
    texts = _text_column(dataframe, text)
    if taken := [name for name in dataframe.columns if name.lower() in ADDED_COLUMNS]:
        raise InputError(
            f'The DataFrame already has a column "{taken[0]}", which a result would replace. '
            "Rename it with withColumnRenamed, or drop it."
        )
    model = model if isinstance(model, Model) else load(model)
    # A worker unpickles a broadcast when it first reads `value`, and keeps it for its later tasks.
    sent = dataframe.sparkSession.sparkContext.broadcast(model)

    def answer(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        for batch in batches:
            # Spark already runs one task on each core.
            found = sent.value.predict(batch, threads=1)
            columns = [found.topic_ids, found.confidence, found.certainty_ids]
            yield pa.StructArray.from_arrays(columns, ["topic", "confidence", "certainty"])

    # Only the text goes to Python, and only numbers come back: the JVM turns them into names.
    answers = arrow_udf(answer, _ANSWER)(texts)
    return dataframe.select(
        "*",
        sql.get(_literals(model.topics), answers["topic"]).alias("predicted"),
        answers["confidence"].alias("confidence"),
        sql.get(_literals(list(CERTAINTIES)), answers["certainty"].cast("int")).alias("certainty"),
    )


def _text_column(dataframe: DataFrame, name: str) -> Column:
    """A top-level column of that very name, or else a path into a struct, such as `tweet.text`."""
    quoted = "`" + name.replace("`", "``") + "`"
    try:
        column = sql.col(quoted if name in dataframe.columns else name)
        (field,) = dataframe.select(column).schema.fields
    except (AnalysisException, ValueError) as error:
        raise InputError(
            f'The DataFrame has no single column "{name}". Found: {", ".join(dataframe.columns)}. '
            "Choose one with text=."
        ) from error
    if not isinstance(field.dataType, StringType | NullType):
        raise InputError(
            f'The column "{name}" holds {field.dataType.simpleString()}, not strings. Choose one with text=.'
        )
    return column.cast("string")


def _literals(names: list) -> Column:
    """A Spark array has one type, so names of several types become strings."""
    mixed = len({type(name) for name in names}) > 1
    return sql.array(*(sql.lit(str(name) if mixed else name) for name in names))
