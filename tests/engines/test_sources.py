"""Parquet paths, engines' own column types, changed data, progress and interrupts."""

import _thread
import importlib.util
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import fairwidgets as fw
from fairwidgets.ingest.engines import progress, sources
from fairwidgets.ingest.engines.adapters import DuckDB
from fairwidgets.ingest.engines.query import Query
from fairwidgets.ingest.engines.slot_totals import SlotTotals

COLUMNS = {"score": "s", "outcome": "y", "group": "g"}


@pytest.fixture
def uninstall(monkeypatch):
    find = importlib.util.find_spec

    def hide(*modules):
        monkeypatch.setattr(
            importlib.util, "find_spec", lambda name: None if name in modules else find(name)
        )

    return hide


@pytest.fixture
def file(scored, tmp_path):
    path = tmp_path / "people.parquet"
    scored.to_parquet(path)
    return path


def test_a_small_file_keeps_its_rows_and_a_large_one_is_scanned(scored, file, monkeypatch):
    small = fw.Audit(file, **COLUMNS)
    assert len(small.rows()) == len(scored)
    monkeypatch.setattr(sources, "SMALL_ROWS", 100)
    large = fw.Audit(str(file), **COLUMNS)
    assert "auc_error" in large.metrics()
    assert_frame_equal(large.confusion(), small.confusion())


@pytest.mark.parametrize("absent", [(), ("duckdb",)])
def test_a_partitioned_folder(scored, tmp_path, uninstall, absent):
    uninstall(*absent)
    scored.to_parquet(tmp_path / "table", partition_cols=["g"])
    (tmp_path / "table" / "_SUCCESS").touch()
    counted = fw.Audit(tmp_path / "table", **COLUMNS)
    assert_frame_equal(counted.confusion(), fw.Audit(scored, **COLUMNS).confusion())


def test_a_folder_with_other_files_is_refused(file):
    (file.parent / "more.csv").write_text("s,y,g\n")
    with pytest.raises(fw.InputError, match=r"more\.csv is not Parquet"):
        fw.Audit(file.parent, **COLUMNS)


def test_a_missing_engine_is_named(file, uninstall):
    uninstall("duckdb", "polars", "pyarrow")
    with pytest.raises(fw.InputError, match=r"fairwidgets\[duckdb\]"):
        fw.Audit(file.parent, **COLUMNS)
    with pytest.raises(fw.InputError, match=r"fairwidgets\[parquet\]"):
        fw.Audit(file, **COLUMNS)


@pytest.mark.parametrize(
    "edit",
    [
        lambda frame: frame[1:],
        lambda frame: frame.assign(y=frame.y.mask(frame.index == 3, 1 - frame.y)),
        lambda frame: frame.assign(g=frame.g.replace("c", "d")),
        lambda frame: frame.assign(s=frame.s.mask(frame.index == 3, frame.s + 1e-5)),
        lambda frame: pd.concat([frame, frame[:1].assign(s=np.nan)]),
    ],
)
def test_a_recount_notices_changed_data(scored, file, edit):
    audit = fw.Audit(file.parent, **COLUMNS)
    edit(scored).to_parquet(file)
    with pytest.raises(fw.InputError, match="has changed"):
        audit.cutoff = float(scored.s[1])
    assert audit.cutoff == 0.5


def test_a_recount_says_when_the_data_is_gone(scored, file):
    import polars as pl

    audit = fw.Audit(pl.scan_parquet(file), **COLUMNS)
    file.unlink()
    with pytest.raises(fw.InputError, match="can still be read"):
        audit.cutoff = float(scored.s[1])


def test_nullable_columns_and_dates(both):
    frame = pd.DataFrame(
        {
            "s": pd.array([1, 2, None, 4, 5, 3], dtype="Int64"),
            "y": pd.array([True, False, True, None, True, False], dtype="boolean"),
            "g": pd.array([True, False, True, True, None, False], dtype="boolean"),
            "day": pd.to_datetime(["2024-01-02", "2024-01-01", None] * 2).date,
        }
    ).assign(day=lambda frame: frame.day.where(frame.day.notna(), None))
    counted, held = both(frame, **COLUMNS, covariates="day")
    assert counted.confusion(by="day").to_numpy().tolist() == (
        held.confusion(by="day").to_numpy().tolist()
    )


def test_declared_order_is_kept(scored):
    import dask.dataframe as dd
    import duckdb
    import polars as pl

    order = ["c", "unused", "a", "b"]
    frame = scored.astype({"g": pd.CategoricalDtype(order)})
    for data in (
        pl.from_pandas(scored).cast({"g": pl.Enum(order)}).lazy(),
        duckdb.from_df(frame),
        dd.from_pandas(frame, npartitions=20),
    ):
        assert fw.Audit(data, **COLUMNS).groups == ["c", "a", "b"]


def test_a_long_count_shows_progress(file, monkeypatch):
    shown, count = threading.Event(), Query.count

    def slow(query, keys, *arguments):
        if "fault" in keys and "slot" in keys:
            assert shown.wait(60)
        return count(query, keys, *arguments)

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0.01)
    monkeypatch.setattr(
        progress, "print", lambda text, **_: "Counting 's'" in text and shown.set(), raising=False
    )
    monkeypatch.setattr(Query, "count", slow)
    fw.Audit(file.parent, **COLUMNS)
    assert shown.is_set()


def test_an_interrupt_returns_at_once_and_stops_duckdb(scored, request):
    import duckdb

    # A job that is started in the background ignores interrupts.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))

    stopped = threading.Event()

    def held_up(native):
        _thread.interrupt_main()
        stopped.wait(10)

    engine = DuckDB(lambda: duckdb.from_df(scored), stopped.set)
    with pytest.raises(KeyboardInterrupt):
        Query(engine, engine.open(), (held_up,)).count(["g"], {}, 10)
    assert stopped.is_set()


def test_a_duckdb_query_of_a_local_variable(scored):
    import duckdb

    counted = fw.Audit(duckdb.sql("SELECT * FROM scored WHERE g <> 'c'"), **COLUMNS)
    assert counted.groups == ["a", "b"]


def test_a_fault_of_our_own_is_not_blamed_on_the_engine(scored, lazy, monkeypatch):
    def broken(*_):
        raise ZeroDivisionError("ours")

    monkeypatch.setattr(SlotTotals, "splits", broken)
    with pytest.raises(ZeroDivisionError, match="ours"):
        fw.Audit(lazy(scored), **COLUMNS)


def test_a_fault_in_the_engine_is_named_as_its(scored):
    import polars as pl

    failing = pl.from_pandas(scored).lazy().with_columns(s=pl.col("g").cast(pl.Float64))
    with pytest.raises(fw.InputError, match="polars could not count the data"):
        fw.Audit(failing, **COLUMNS)
