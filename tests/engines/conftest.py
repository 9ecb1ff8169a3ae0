"""Every test that asks for `lazy` runs once on each engine."""

import importlib
import itertools
import os
import shutil
import warnings

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw

SPARK = pytest.param("spark", marks=pytest.mark.xdist_group("spark"))


def need(module):
    if os.environ.get("CI") == "true":
        return importlib.import_module(module)
    return pytest.importorskip(module)


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    if os.environ.get("CI") != "true" and not (shutil.which("java") or os.getenv("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.adaptive.enabled": "false",
            "spark.python.sql.dataFrameDebugging.enabled": "false",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
            # Optimising the JVM's own code costs more than it saves in a run this short.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        builder = need("pyspark.sql").SparkSession.builder.master("local[2]")
        session = builder.config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    yield session
    session.stop()


@pytest.fixture(params=["polars", "duckdb", "dask", "parquet", SPARK])
def engine(request):
    return request.param


@pytest.fixture
def lazy(engine, request, tmp_path):
    """Turns a pandas frame into the engine's own, in two parts."""
    pa, pq = need("pyarrow"), need("pyarrow.parquet")
    numbers = itertools.count()

    def convert(frame):
        # Floats go in as they are: NaN stays NaN, and does not become null.
        table = pa.table(
            {
                name: pa.array(column.to_numpy() if column.dtype == "float64" else column)
                for name, column in frame.items()
            }
        )
        if engine == "polars":
            return need("polars").from_arrow(table).lazy()
        if engine == "duckdb":
            return need("duckdb").from_arrow(table)
        if engine == "dask":
            return need("dask.dataframe").from_pandas(frame, npartitions=2)
        folder = (
            tmp_path / f"table [{next(numbers)}]'s"
            if engine == "parquet"
            else tmp_path / f"t{next(numbers)}"
        )
        folder.mkdir()
        half = len(table) // 2
        pq.write_table(table[:half], folder / "a.parquet")
        pq.write_table(table[half:], folder / "b.parquet")
        if engine == "parquet":
            need("duckdb")
            return folder
        return request.getfixturevalue("spark").read.parquet(str(folder))

    return convert


@pytest.fixture
def both(lazy):
    """The same audit from the engine and from memory. They must give the same warnings."""

    def build(frame, **arguments):
        audits, messages = [], []
        for data in (lazy(frame), frame):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", fw.DataWarning)
                audits.append(fw.Audit(data, **arguments))
            messages.append([str(w.message) for w in caught if w.category is fw.DataWarning])
        assert messages[0] == messages[1]
        assert audits[0].excluded == audits[1].excluded
        assert audits[0].groups == audits[1].groups
        assert audits[0].cutoff == audits[1].cutoff
        return audits

    return build


@pytest.fixture
def people():
    """Continuous scores, a fifth of which sit exactly on numbers that people type."""
    rng = np.random.default_rng(7)
    n = 6000
    score = rng.beta(2, 3, n)
    score[::5] = rng.integers(0, 1001, n // 5) / 1000
    return pd.DataFrame(
        {
            "s": score,
            "y": (rng.random(n) < score).astype("int64"),
            "g": rng.choice(["b", "a", "c"], n, p=[0.6, 0.3, 0.1]),
        }
    )


@pytest.fixture
def same_at_every_stop():
    def check(counted, held):
        found = counted.sweep()
        stops = found.index.get_level_values("cutoff").unique().tolist()
        pd.testing.assert_frame_equal(found, held.sweep(stops), rtol=1e-9, atol=1e-9)

    return check
