"""Time ghirbal.spark, Parquet to Parquet, beside fastText in a pandas UDF on the same Spark.

    python benchmarks/speed_spark.py DATA [--rows 5000000]

DATA holds sanad/train.csv and unlabelled.txt.gz, whose lines are repeated to make the rows.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import fasttext
import numpy as np
import pandas as pd
import polars as pl
from peers import train_fasttext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from shared_sets import read_unlabelled

import ghirbal
import ghirbal.spark

Job = Callable[[DataFrame], DataFrame]


def write_posts(data: Path, rows: int, files: int, folder: Path) -> None:
    texts = pl.Series(read_unlabelled(data))
    folder.mkdir()
    for number, ids in enumerate(np.array_split(np.arange(rows), files)):
        pl.DataFrame({"id": ids, "text": texts.gather(ids % len(texts))}).write_parquet(
            folder / f"{number}.parquet"
        )


def fasttext_job(spark: SparkSession, training: pl.DataFrame, folder: Path) -> Job:
    """fastText at its quickest: words only, raw text, whole batches, loaded once by each worker."""
    path = str(folder / "fasttext.bin")
    train_fasttext(training["text"].to_list(), training["label"].to_list()).save_model(path)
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

    return lambda posts: posts.withColumn("answer", classify("text")).select("id", "text", "answer.*")


def start_spark(cores: int, folder: Path) -> SparkSession:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    return SparkSession.builder.master(f"local[{cores}]").config(map=settings).getOrCreate()


def seconds_for(spark: SparkSession, job: Job, folder: Path, rows: int) -> float:
    started = time.perf_counter()
    job(spark.read.parquet(str(folder / "posts"))).write.parquet(str(folder / "sorted"), mode="overwrite")
    seconds = time.perf_counter() - started
    written = pl.scan_parquet(folder / "sorted" / "*.parquet").select(pl.len()).collect().item()
    if written != rows:
        raise RuntimeError(f"{written:,} rows were written, of {rows:,}.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="runs after the first; their median is given")
    arguments = parser.parse_args()
    rows, cores = arguments.rows, arguments.cores

    training = pl.read_csv(arguments.data / "sanad" / "train.csv")
    model = ghirbal.train(training["text"], training["label"])
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_posts(arguments.data, rows, 4 * cores, folder / "posts")
        with start_spark(cores, folder) as spark:
            jobs: dict[str, Job] = {
                "copy, no model": lambda posts: posts,
                "fastText": fasttext_job(spark, training, folder),
                "ghirbal": lambda posts: ghirbal.spark.predict(posts, model),
            }
            # In turns, so that a warming JVM favours no one.
            rounds = [
                {name: seconds_for(spark, job, folder, rows) for name, job in jobs.items()}
                for _ in range(1 + arguments.repeats)
            ]
            print(f"{rows:,} rows, Spark {spark.version}, {cores} cores")

    medians = {name: statistics.median(one[name] for one in rounds[1:] or rounds) for name in jobs}
    print(f"{'':16}{'first run':>11}{'median':>10}{'rows/s':>12}{'x fastText':>12}")
    for name, seconds in medians.items():
        ratio = medians["fastText"] / seconds
        print(f"{name:16}{rounds[0][name]:9.1f} s{seconds:8.1f} s{rows / seconds:12,.0f}{ratio:12.2f}")
    core_hours = medians["ghirbal"] * cores * 1e9 / rows / 3600
    print(f"A billion posts at that rate, an estimate: {core_hours:.2f} core-hours")


if __name__ == "__main__":
    main()
