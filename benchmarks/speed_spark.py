"""Time ghirbal.spark, Parquet to Parquet, beside fastText in a pandas UDF on the same Spark."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import fasttext
import numpy as np
import pandas as pd
import polars as pl
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from timing import Bench, duration, heading, rate, row, run_tables, times, unseen_texts

import ghirbal
import ghirbal.spark

ROWS, CORES = 4_000_000, 2

Job = Callable[[DataFrame], DataFrame]


def write_posts(data: Path, folder: Path) -> None:
    texts = pl.Series(unseen_texts(data))
    folder.mkdir()
    for number, ids in enumerate(np.array_split(np.arange(ROWS), 4 * CORES)):
        pl.DataFrame({"id": ids, "text": texts.gather(ids % len(texts))}).write_parquet(
            folder / f"{number}.parquet"
        )


def fasttext_job(spark: SparkSession, path: str) -> Job:
    """fastText at its quickest: words only, raw text, whole batches, loaded once by each worker."""
    per_worker = spark.sparkContext.broadcast({})

    @sql.pandas_udf("predicted string, confidence double")
    def classify(batches: Iterator[pd.Series]) -> Iterator[pd.DataFrame]:
        if "model" not in per_worker.value:
            per_worker.value["model"] = fasttext.load_model(path)
        for texts in batches:
            labels, chances = per_worker.value["model"].predict(
                [text.replace("\n", " ") for text in texts.tolist()]
            )
            yield pd.DataFrame(
                {
                    "predicted": [label[0].removeprefix("__label__") for label in labels],
                    "confidence": np.concatenate(chances).astype(np.float64),
                }
            )

    return lambda frame: frame.withColumn("answer", classify("text")).select("id", "text", "answer.*")


def start_spark(folder: Path) -> SparkSession:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    return SparkSession.builder.master(f"local[{CORES}]").config(map=settings).getOrCreate()


def seconds_for(spark: SparkSession, job: Job, folder: Path) -> float:
    started = time.perf_counter()
    job(spark.read.parquet(str(folder / "posts"))).write.parquet(str(folder / "sorted"), mode="overwrite")
    seconds = time.perf_counter() - started
    written = pl.scan_parquet(folder / "sorted" / "*.parquet").select(pl.len()).collect().item()
    if written != ROWS:
        raise RuntimeError(f"{written:,} rows were written, of {ROWS:,}.")
    return seconds


def on_spark(bench: Bench) -> None:
    model = ghirbal.load(bench.model())
    with tempfile.TemporaryDirectory() as scratch:
        write_posts(bench.data, (folder := Path(scratch)) / "posts")
        with start_spark(folder) as spark:
            jobs: dict[str, Job] = {
                "fastText in a pandas UDF": fasttext_job(spark, str(bench.fasttext())),
                "`ghirbal.spark.predict`": lambda frame: ghirbal.spark.predict(frame, model),
                "Spark's plain copy, with no model": lambda frame: frame,
            }
            # A quarter of the files warms the JVM and starts the workers.
            few = spark.read.parquet(*(str(folder / f"posts/{number}.parquet") for number in range(CORES)))
            for job in jobs.values():
                job(few).write.parquet(str(folder / "sorted"), mode="overwrite")
            peer, *others = jobs.values()
            rounds = [[seconds_for(spark, job, folder) for job in others] for _ in range(bench.repeats)]
            # Last, so that the warmest JVM is the peer's.
            theirs = seconds_for(spark, peer, folder)
            heading("Spark", "Time", "Rows/s", "Times fastText")
            for name, seconds in zip(jobs, [theirs, *np.median(rounds, axis=0)], strict=True):
                row(name, duration(seconds), rate(ROWS, seconds), times(theirs / seconds))


if __name__ == "__main__":
    run_tables(__doc__, on_spark)
