"""One adapter for each engine: the few things it must do in its own words.

Everything else goes through narwhals. Only these methods touch the user's data, so only a failure
in one of them is reported as the engine's.
"""

import warnings
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from fairwidgets.core.errors import InputError

# One step of a query: it takes a frame, and returns another.
Step = Callable[[Any], Any]

# Dask's results are merged this many at a time, so that no worker must hold them all.
_RESULTS_PER_MERGE = 8


@dataclass(frozen=True, eq=False)
class Engine:
    """One source of rows, and the engine that holds it."""

    # Also the name of the extra that installs it, as in `pip install fairwidgets[duckdb]`.
    name: ClassVar[str]
    # What that extra installs.
    modules: ClassVar[tuple[str, ...]]
    # The package and the class of its lazy frames.
    frame_types: ClassVar[set[tuple[str, str]]]
    # Whether it divides by a constant exactly, and not by multiplying with its reciprocal.
    divides_exactly: ClassVar[bool] = True

    # Gives the engine's own frame. Each recount calls it again, so that a folder is listed afresh.
    open: Callable[[], Any]
    # Ends a running query, where an interrupt alone would not.
    stop: Callable[[], None] = lambda: None

    @contextmanager
    def reporting_failures(self) -> Iterator[None]:
        """Report what goes wrong in this block as the engine's failure."""
        try:
            yield
        except (InputError, Warning):
            raise
        except Exception as error:
            raise InputError(
                f"{self.name} could not count the data. Check that it can still be read. "
                f"It said: {error}"
            ) from error

    def column_names(self) -> list[Hashable]:
        with self.reporting_failures():
            return self.names_in(self.open())

    def names_in(self, frame: Any) -> list[Hashable]:
        return list(frame.columns)

    def select(self, frame: Any, positions: dict[str, int]) -> Any:
        """Take columns by position, under our names. The user's names never reach a query."""
        raise NotImplementedError

    def typed_like(self, frame: Any) -> Any:
        """Something with the frame's column types, which narwhals can read."""
        return frame

    def start_of(self, frame: Any) -> Any:
        """As much of the frame as a look at its first rows needs."""
        return frame

    def collect(self, frame: Any, query: Step, merge: Step) -> Any:
        """Run a query. An engine that runs it on each partition joins the results by `merge`."""
        return query(frame)


class Polars(Engine):
    name = "polars"
    modules = ("polars",)
    frame_types: ClassVar = {("polars", "LazyFrame")}
    divides_exactly = False

    def names_in(self, frame: Any) -> list[Hashable]:
        return list(frame.collect_schema())

    def select(self, frame: Any, positions: dict[str, int]) -> Any:
        import polars as pl

        return frame.select(pl.nth(at).alias(name) for name, at in positions.items())


class DuckDB(Engine):
    name = "duckdb"
    modules = ("duckdb", "pyarrow")
    frame_types: ClassVar = {("duckdb", "DuckDBPyRelation"), ("_duckdb", "DuckDBPyRelation")}

    def select(self, frame: Any, positions: dict[str, int]) -> Any:
        # In DuckDB's SQL, #1 is the first column.
        return frame.project(", ".join(f"#{at + 1} AS {name}" for name, at in positions.items()))

    def collect(self, frame: Any, query: Step, merge: Step) -> Any:
        # On the main thread, DuckDB holds back an interrupt until its query has run to the end.
        pool = ThreadPoolExecutor(1)
        try:
            result = pool.submit(query, frame)
            while wait([result], timeout=0.1).not_done:
                pass  # An endless wait cannot be interrupted on every system.
            return result.result()
        except KeyboardInterrupt:
            self.stop()
            raise
        finally:
            pool.shutdown(wait=False)


class Spark(Engine):
    name = "spark"
    modules = ("pyspark", "pyarrow")
    frame_types: ClassVar = {("pyspark", "DataFrame")}

    def select(self, frame: Any, positions: dict[str, int]) -> Any:
        frame = frame.toDF(*(f"column{at}" for at in range(len(frame.columns))))
        return frame.selectExpr(*(f"column{at} AS {name}" for name, at in positions.items()))


class Dask(Engine):
    name = "dask"
    modules = ("dask", "pyarrow")
    frame_types: ClassVar = {("dask", "DataFrame")}

    def select(self, frame: Any, positions: dict[str, int]) -> Any:
        columns = {name: frame.columns[at] for name, at in positions.items()}
        # Plain selection comes first, so that Dask reads no other column from a file.
        needed = list(dict.fromkeys(columns.values()))
        return frame[needed].map_partitions(_renamed, columns)

    def typed_like(self, frame: Any) -> Any:
        return frame._meta

    def start_of(self, frame: Any) -> Any:
        return frame.partitions[0]

    def collect(self, frame: Any, query: Step, merge: Step) -> Any:
        # Given the expressions themselves, Dask takes seconds to plan them, however few the rows.
        from dask.delayed import delayed

        results = [delayed(query)(partition) for partition in frame.to_delayed()]
        while len(results) > 1:
            results = [
                delayed(merge)(results[start : start + _RESULTS_PER_MERGE])
                for start in range(0, len(results), _RESULTS_PER_MERGE)
            ]
        # pandas changes the warning filters for a moment. Across threads that can last, and would
        # then silence our own warnings.
        with warnings.catch_warnings():
            return results[0].compute().reset_index(drop=True)


ENGINES = (Polars, DuckDB, Spark, Dask)


def _renamed(partition: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """`columns` gives the user's name for each of ours. One of theirs may play two roles."""
    return partition[list(columns.values())].set_axis(list(columns), axis=1).reset_index(drop=True)
