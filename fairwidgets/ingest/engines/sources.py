"""Find the engine for a lazy frame, or for Parquet that is too large for memory."""

import glob
import importlib.util
import os
from pathlib import Path
from typing import Any

from fairwidgets.core.errors import InputError
from fairwidgets.ingest.engines.adapters import ENGINES, DuckDB, Engine, Polars
from fairwidgets.ingest.files.formats import is_parquet
from fairwidgets.ingest.files.typed_formats import NOT_PARQUET

# A Parquet file within both limits is read into memory, where rows() works and AUC is exact.
SMALL_ROWS = 5_000_000
SMALL_BYTES = 100_000_000

# What each extra installs.
_MODULES = {engine.name: engine.modules for engine in ENGINES} | {"parquet": ("pyarrow",)}


def engine_for(data: Any) -> Engine | None:
    """The engine that will count this data, or None if it is to be counted in memory."""
    if isinstance(data, str | os.PathLike):
        return _parquet_source(Path(data).expanduser())
    # Types are known by name, so that no engine is imported just to rule it out.
    for kind in type(data).__mro__:
        if kind.__module__.startswith("pyspark.pandas"):
            return engine_for(data.to_spark()) if kind.__name__ == "DataFrame" else None
        package = kind.__module__.partition(".")[0]
        for engine in ENGINES:
            if (package, kind.__name__) in engine.frame_types:
                if not _installed(engine.name):
                    raise _extra_needed(f"Counting a {engine.name} frame", engine.name)
                return engine(open=lambda: data)
    return None


def _parquet_source(path: Path) -> Engine | None:
    """An engine for a folder or a large file of Parquet, and None for any other file."""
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
        raise _extra_needed("Reading a Parquet file", "parquet")
    raise _extra_needed("Scanning a folder or a large file of Parquet", "duckdb")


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
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not _is_hidden(file.relative_to(path))
    ]
    other = next((file for file in files if not is_parquet(file)), None)
    if other or not files:
        found = f"{other.relative_to(path)} is not Parquet" if other else "it has no files"
        raise InputError(
            f"The folder {path} is read as one Parquet table, but {found}. Give one file, or a "
            "folder that holds only Parquet."
        )
    return [str(file) for file in files]


def _is_hidden(path: Path) -> bool:
    return any(name.startswith(NOT_PARQUET) for name in path.parts)


def _duckdb_scan(path: Path) -> Engine:
    import duckdb

    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    # The cache would keep the whole file in memory.
    connection.execute("SET enable_external_file_cache = false")

    def scan() -> Any:
        files = [glob.escape(file) for file in _parquet_files(path)]
        return connection.read_parquet(files, union_by_name=True, hive_partitioning=_is_hive(path))

    return DuckDB(open=scan, stop=connection.interrupt)


def _polars_scan(path: Path) -> Engine:
    import polars as pl

    def scan() -> Any:
        return pl.scan_parquet(_parquet_files(path), glob=False, hive_partitioning=_is_hive(path))

    return Polars(open=scan)


def _is_hive(path: Path) -> bool:
    """Whether the folder keeps columns in the names of its subfolders, as in `year=2024`."""
    return path.is_dir() and any(child.is_dir() for child in path.glob("*=*"))


def _installed(extra: str) -> bool:
    return all(importlib.util.find_spec(module) for module in _MODULES[extra])


def _extra_needed(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the {extra} extra: pip install "fairwidgets[{extra}]".')
