"""The few things that each engine must do in its own words. The rest goes through narwhals."""

import glob
import importlib.util
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairwidgets.core.errors import InputError

# A Parquet file within both limits is read into memory, where rows() works and AUC is exact.
SMALL_ROWS = 5_000_000
SMALL_BYTES = 100_000_000

_FRAME_TYPES = {
    ("polars", "LazyFrame"): "polars",
    ("duckdb", "DuckDBPyRelation"): "duckdb",
    ("_duckdb", "DuckDBPyRelation"): "duckdb",
    ("dask", "DataFrame"): "dask",
    ("pyspark", "DataFrame"): "spark",
}
# What each extra installs. DuckDB and Spark hand their results over as Arrow.
_MODULES = {
    "polars": ("polars",),
    "duckdb": ("duckdb", "pyarrow"),
    "dask": ("dask", "pyarrow"),
    "spark": ("pyspark", "pyarrow"),
    "parquet": ("pyarrow",),
}


@dataclass(frozen=True, eq=False)
class Source:
    engine: str
    # Called again for each recount, so that a folder is listed afresh.
    open: Callable[[], Any]
    # Ends a running query, where an interrupt alone would not.
    stop: Callable[[], None] = lambda: None

    def names(self, frame: Any) -> list[Hashable]:
        return list(frame.collect_schema() if self.engine == "polars" else frame.columns)

    def select(self, frame: Any, positions: dict[str, int]) -> Any:
        """Take columns by position, under our names. The user's names never reach a query."""
        if self.engine == "polars":
            import polars as pl

            return frame.select(pl.nth(at).alias(name) for name, at in positions.items())
        if self.engine == "duckdb":
            return frame.project(", ".join(f"#{at + 1} AS {n}" for n, at in positions.items()))
        if self.engine == "spark":
            frame = frame.toDF(*(f"column{at}" for at in range(len(frame.columns))))
            return frame.selectExpr(*(f"column{at} AS {name}" for name, at in positions.items()))
        columns = {name: frame.columns[at] for name, at in positions.items()}
        # Plain selection comes first, so that Dask reads no other column from a file.
        return frame[list(dict.fromkeys(columns.values()))].map_partitions(_renamed, columns)


def _renamed(part: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    return part[list(columns.values())].set_axis(list(columns), axis=1).reset_index(drop=True)


def lazy_source(data: Any) -> Source | None:
    """The engine behind a lazy frame or a large Parquet path; None for anything else."""
    if isinstance(data, str | os.PathLike):
        return _parquet_source(Path(data).expanduser())
    for kind in type(data).__mro__:
        if kind.__module__.startswith("pyspark.pandas"):
            return lazy_source(data.to_spark()) if kind.__name__ == "DataFrame" else None
        engine = _FRAME_TYPES.get((kind.__module__.partition(".")[0], kind.__name__))
        if engine:
            if not _installed(engine):
                raise _missing(f"Counting a {engine} frame", engine)
            return Source(engine, lambda: data)
    return None


def _parquet_source(path: Path) -> Source | None:
    if not path.is_dir():
        if not _is_parquet(path):
            return None
        if _installed("parquet") and _is_small(path):
            return None
    path = path.resolve()
    if _installed("duckdb"):
        return _duckdb_scan(path)
    if _installed("polars"):
        return _polars_scan(path)
    if path.is_file() and path.stat().st_size <= SMALL_BYTES and not _installed("parquet"):
        raise _missing("Reading a Parquet file", "parquet")
    raise _missing("Scanning a folder or a large file of Parquet", "duckdb")


def _is_parquet(path: Path) -> bool:
    try:
        if not path.is_file():  # Peeking into a pipe would use up its first bytes.
            return False
        with path.open("rb") as file:
            return file.read(4) == b"PAR1"
    except OSError:
        return False  # The file reader words the error.


def _is_small(path: Path) -> bool:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        rows: int = pq.read_metadata(path).num_rows
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is damaged or unfinished. Write it again. {error}") from None
    return rows <= SMALL_ROWS and path.stat().st_size <= SMALL_BYTES


def _parquet_files(path: Path) -> list[str]:
    if not path.is_dir():
        return [str(path)]
    # Writers keep their markers and unfinished parts under names that start with _ or a dot.
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part[0] in "_." for part in file.relative_to(path).parts)
    ]
    other = next((file for file in files if not _is_parquet(file)), None)
    if other or not files:
        found = f"{other.relative_to(path)} is not Parquet" if other else "it has no files"
        raise InputError(
            f"The folder {path} is read as one Parquet table, but {found}. Give one file, or a "
            "folder that holds only Parquet."
        )
    return [str(file) for file in files]


def _duckdb_scan(path: Path) -> Source:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    # The cache would keep the whole file in memory.
    connection.execute("SET enable_external_file_cache = false")

    def scan() -> Any:
        files = [glob.escape(file) for file in _parquet_files(path)]
        return connection.read_parquet(files, union_by_name=True, hive_partitioning=_is_hive(path))

    return Source("duckdb", scan, connection.interrupt)


def _polars_scan(path: Path) -> Source:
    import polars as pl

    def scan() -> Any:
        return pl.scan_parquet(_parquet_files(path), glob=False, hive_partitioning=_is_hive(path))

    return Source("polars", scan)


def _is_hive(path: Path) -> bool:
    """Whether the folder keeps columns in the names of its subfolders, as in `year=2024`."""
    return path.is_dir() and any(child.is_dir() for child in path.glob("*=*"))


def _installed(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in _MODULES[extra])


def _missing(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the {extra} extra: pip install "fairwidgets[{extra}]".')
