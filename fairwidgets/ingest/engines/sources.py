"""Find the engine for a lazy frame, or for Parquet that is too large for memory."""

import glob
import importlib.util
import os
from pathlib import Path
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.engines.adapters import ENGINES, DuckDB, Engine, Polars
from fairwidgets.ingest.files.formats import is_parquet

# A Parquet file within both limits is read into memory, where rows() works and AUC is exact.
SMALL_ROWS = 5_000_000
SMALL_BYTES = 100_000_000

# What each extra installs.
_MODULES = {engine.name: engine.modules for engine in ENGINES} | {"parquet": ("pyarrow",)}


def engine_for(data: Any) -> Engine | None:
    """None for data that is counted in memory."""
    if isinstance(data, str | os.PathLike):
        return _parquet_source(Path(data).expanduser())
    for kind in type(data).__mro__:
        if kind.__module__.startswith("pyspark.pandas"):
            return engine_for(data.to_spark()) if kind.__name__ == "DataFrame" else None
        for engine in ENGINES:
            if (kind.__module__.partition(".")[0], kind.__name__) in engine.frame_types:
                if not _installed(engine.name):
                    raise _missing(f"Counting a {engine.name} frame", engine.name)
                return engine(lambda: data)
    return None


def _parquet_source(path: Path) -> Engine | None:
    if not path.is_dir():
        if not is_parquet(path):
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
    other = next((file for file in files if not is_parquet(file)), None)
    if other or not files:
        found = f"{other.relative_to(path)} is not Parquet" if other else "it has no files"
        raise InputError(
            f"The folder {path} is read as one Parquet table, but {found}. Give one file, or a "
            "folder that holds only Parquet."
        )
    return [str(file) for file in files]


def _duckdb_scan(path: Path) -> Engine:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    # The cache would keep the whole file in memory.
    connection.execute("SET enable_external_file_cache = false")

    def scan() -> Any:
        files = [glob.escape(file) for file in _parquet_files(path)]
        return connection.read_parquet(files, union_by_name=True, hive_partitioning=_is_hive(path))

    return DuckDB(scan, connection.interrupt)


def _polars_scan(path: Path) -> Engine:
    import polars as pl

    def scan() -> Any:
        return pl.scan_parquet(_parquet_files(path), glob=False, hive_partitioning=_is_hive(path))

    return Polars(scan)


def _is_hive(path: Path) -> bool:
    """Whether the folder keeps columns in the names of its subfolders, as in `year=2024`."""
    return path.is_dir() and any(child.is_dir() for child in path.glob("*=*"))


def _installed(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in _MODULES[extra])


def _missing(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the {extra} extra: pip install "fairwidgets[{extra}]".')
