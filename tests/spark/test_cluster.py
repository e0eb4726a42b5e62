"""ghirbal.spark on real executor processes, directly and through Spark Connect. All listen on loopback."""

import importlib.util
import os
import re
import shutil
import socket
import sys
from pathlib import Path

import pytest

import ghirbal
from ghirbal.errors import InputError

RESULTS = ["predicted", "confidence", "certainty"]

# Executors import this, so it cannot live in the test module.
COUNTING_MODULE = """
import os
from ghirbal.model.model import Model
from ghirbal.model.model import from_bytes

def load_and_count(data, log):
    with open(log, "a") as file:
        print(os.getpid(), file=file)
    return from_bytes(data)

class CountedModel(Model):
    def __reduce__(self):
        return load_and_count, (self.to_bytes(), self.summary["log"])
"""


def require(present, message):
    if not present:
        (pytest.fail if "CI" in os.environ else pytest.skip)(message)


def has_connect_server():
    import pyspark

    return any(Path(pyspark.__file__).parent.glob("jars/spark-connect_*"))


@pytest.fixture(scope="module")
def connect_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture(scope="module")
def spark(tmp_path_factory, connect_port):
    has_java = shutil.which("java") or os.environ.get("JAVA_HOME")
    require(
        importlib.util.find_spec("pyspark") and has_java,
        "Spark tests need Java and PySpark: make test EXTRAS=dev,spark",
    )
    import pyspark
    from pyspark.sql import SparkSession

    # Executors keep their files under SPARK_HOME, which would otherwise be the installed package.
    home = tmp_path_factory.mktemp("spark")
    for folder in ("bin", "jars", "python"):
        (home / folder).symlink_to(Path(pyspark.__file__).parent / folder)
    (home / "RELEASE").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.12" if pyspark.__version__ < "4" else "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        settings = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.extraJavaOptions": quick_start,
            "spark.executor.extraJavaOptions": quick_start,
            "spark.sql.warehouse.dir": str(home / "warehouse"),
            "spark.sql.execution.arrow.maxRecordsPerBatch": "7",
        }
        if has_connect_server():
            settings |= {
                "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
                "spark.connect.grpc.binding.address": "127.0.0.1",
                "spark.connect.grpc.binding.port": str(connect_port),
            }
        session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        yield session
        session.stop()


@pytest.fixture(params=["direct", "connect"])
def session(request, spark, connect_port, monkeypatch):
    if request.param == "direct":
        yield spark
        return
    if not has_connect_server():
        pytest.skip("PySpark ships a Spark Connect server from 4.0 on.")
    require(importlib.util.find_spec("grpc"), "Spark Connect tests need: make test EXTRAS=dev,spark,connect")
    from pyspark.sql.connect.session import SparkSession

    # As `builder.remote` does. It sends `pyspark.sql.functions` to their Connect forms.
    monkeypatch.setenv("SPARK_CONNECT_MODE_ENABLED", "1")
    remote = SparkSession.builder.remote(f"sc://127.0.0.1:{connect_port}").create()
    yield remote
    remote.stop()


@pytest.fixture(scope="module")
def model(auto_model):
    return auto_model


@pytest.fixture(scope="module")
def texts(labelled_posts):
    return [None, "", "!!!", *labelled_posts[0][::3], None]


def numbered(spark, texts):
    return spark.createDataFrame(list(enumerate(texts)), "id long, text string")


def answers(frame):
    return [tuple(row[name] for name in RESULTS) for row in sorted(frame.collect(), key=lambda row: row.id)]


def expected(model, texts, **options):
    found = model.predict(texts, **options)
    return list(zip(found.labels, found.confidence.tolist(), found.certainty, strict=True))


def test_answers_equal_one_process_with_nulls_and_empty_partitions(session, model, texts):
    # Two keys cannot fill five partitions.
    frame = numbered(session, texts).selectExpr("*", "id % 2 as side").repartition(5, "side")
    result = ghirbal.spark.predict(frame, model)
    assert result.columns == ["id", "text", "side", *RESULTS]
    assert answers(result) == expected(model, texts)
    assert answers(result)[0] == (None, 0.0, "unknown")
    assert ghirbal.spark.predict(frame.where("id < 0"), model).collect() == []


def test_always_gives_a_topic_to_texts_of_none(spark, model):
    texts = ["صباح الخير يا جماعة", "والله مش عارف اقول ايه", "تصبحون على خير", ""]
    assert model.predict(texts).no_topic.any()
    for always in (False, True):
        result = ghirbal.spark.predict(numbered(spark, texts), model, always=always)
        assert answers(result) == expected(model, texts, always=always)


def test_several_topics_are_an_array(session, labelled_posts, texts):
    posts, labels = labelled_posts
    pairs = [(row, (row * 7 + 30) % len(posts)) for row in range(len(posts))]
    joined = [f"{posts[one]} {posts[other]}" for one, other in pairs]
    model = ghirbal.train(
        posts + joined, [[label] for label in labels] + [[labels[row] for row in pair] for pair in pairs]
    )
    texts = texts + joined[::5]
    result = ghirbal.spark.predict(numbered(session, texts), model)
    assert dict(result.dtypes)["predicted"] == "array<string>"
    assert answers(result) == expected(model, texts)
    assert {0, 1, 2} <= {len(topics) for topics in model.predict(texts).labels}


def test_each_worker_loads_the_model_once(spark, model, texts, tmp_path, monkeypatch):
    (tmp_path / "counting.py").write_text(COUNTING_MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    spark.sparkContext.addPyFile(str(tmp_path / "counting.py"))
    log = tmp_path / "loads"
    fields = vars(model) | {"summary": model.summary | {"log": str(log)}}
    counted = importlib.import_module("counting").CountedModel(**fields)

    result = ghirbal.spark.predict(numbered(spark, texts).repartition(8), counted)
    assert not log.exists()
    assert answers(result) == expected(model, texts)
    workers = [int(line) for line in log.read_text().split()]
    assert 1 <= len(workers) == len(set(workers)) < 8
    assert os.getpid() not in workers


def test_a_task_that_fails_once_is_retried_with_the_same_answers(spark, model, texts, tmp_path):
    failed = tmp_path / "failed"

    def fail_partway_once(batches):
        from pyspark import TaskContext

        task = TaskContext.get()
        for batch in batches:
            yield batch
            if task.partitionId() == 0 and task.attemptNumber() == 0:
                failed.touch()
                raise RuntimeError("This task fails on purpose.")

    result = ghirbal.spark.predict(numbered(spark, texts).repartition(2), model)
    assert answers(result.mapInArrow(fail_partway_once, result.schema)) == expected(model, texts)
    assert failed.exists()


def test_odd_names_nested_texts_and_topics_that_are_not_strings(spark, model, texts, tmp_path):
    by_number = model.renamed({topic: 10 + place for place, topic in enumerate(model.topics)})
    by_number.save(tmp_path / "model")
    name = "نص.`the` post"
    frame = numbered(spark, texts).selectExpr("*", "named_struct('c', 1)").toDF("id", name, "a.b")
    result = ghirbal.spark.predict(frame, tmp_path / "model", text=name)
    assert result.columns == ["id", name, "a.b", *RESULTS]
    assert answers(result) == expected(by_number, texts)

    nested = numbered(spark, texts).selectExpr("id", "struct(text as body) as tweet")
    mixed, as_strings = (model.renamed({model.topics[0]: new}) for new in (7, "7"))
    assert answers(ghirbal.spark.predict(nested, mixed, text="tweet.body")) == expected(as_strings, texts)


def test_the_model_runs_once_and_is_sent_only_the_text(session, model, texts, capsys):
    ghirbal.spark.predict(numbered(session, texts).repartition(2), model).explain()
    (step,) = [line for line in capsys.readouterr().out.splitlines() if "EvalPython" in line]
    assert re.findall(r"(\w+)#", step) == ["text", "pythonUDF0"]


@pytest.mark.parametrize(
    ("columns", "text", "message"),
    [
        (["'a' as text", "1 as Confidence"], "text", 'already has a column "Confidence"'),
        (["'a' as body"], "text", 'no single column "text". Found: body'),
        (["'a' as text", "'b' as text"], "text", "no single column"),
        (["'a' as body"], "bo`dy", "no single column"),
        (["1 as text"], "text", "holds int, not strings"),
    ],
)
def test_unusable_columns_are_refused_on_the_driver(session, model, columns, text, message):
    with pytest.raises(InputError, match=message):
        ghirbal.spark.predict(session.range(1).selectExpr(*columns), model, text=text)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "ghirbal.spark", raising=False)
    for name in ("pyspark", "pyspark.errors", "pyspark.sql"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match=r'ghirbal\[spark\].*pip install "pyspark'):
        importlib.import_module("ghirbal.spark")
