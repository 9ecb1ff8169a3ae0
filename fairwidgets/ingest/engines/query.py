"""A group-by written once, in narwhals, and run on whichever engine holds the rows."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from typing import Any, Literal, Self

import narwhals as nw
import pandas as pd

from fairwidgets.ingest.engines.sources import Source
from fairwidgets.ingest.frames import Frame

# Only what can be taken again over partial results.
Totals = Mapping[str, Literal["sum", "min", "max"]]
_Step = Callable[[Any], Any]
_PARTS_PER_MERGE = 8


@dataclass(frozen=True, eq=False)
class Query:
    source: Source
    native: Any
    steps: tuple[_Step, ...] = ()

    @property
    def engine(self) -> str:
        return self.source.engine

    @property
    def schema(self) -> nw.Schema:
        sample = self.native._meta if self.engine == "dask" else self.native
        schema: nw.Schema = nw.from_native(sample).collect_schema()
        return schema

    def with_columns(self, *columns: nw.Expr, **named: nw.Expr) -> Self:
        return replace(self, steps=(*self.steps, methodcaller("with_columns", *columns, **named)))

    def filter(self, test: nw.Expr) -> Self:
        return replace(self, steps=(*self.steps, methodcaller("filter", test)))

    def first(self, rows: int) -> Self:
        native = self.native.partitions[0] if self.engine == "dask" else self.native
        return replace(self, native=native, steps=(methodcaller("head", rows), *self.steps))

    def count(self, keys: list[str], totals: Totals, most: int) -> pd.DataFrame:
        """Up to `most` lines, each with its keys, its totals and its number of `rows`."""
        each = [getattr(nw.col(name), how)() for name, how in totals.items()]
        grouping = methodcaller("group_by", keys), methodcaller("agg", *each, rows=nw.len())
        run = partial(_run, (*self.steps, *grouping, methodcaller("head", most)))
        if self.engine == "dask":
            merge = partial(_merge, keys, {**totals, "rows": "sum"}, most)
            found = Frame(_by_partition(self.native, run, merge))
        elif self.engine == "duckdb":
            found = Frame(_on_a_thread(partial(run, self.native), self.source.stop))
        else:
            found = Frame(run(self.native))
        return pd.DataFrame({name: found.column(name) for name in found.names})


def _run(steps: Sequence[_Step], native: Any) -> Any:
    frame = nw.from_native(native).lazy()
    for step in steps:
        frame = step(frame)
    return frame.collect().to_native()


def _on_a_thread(run: Callable[[], Any], stop: Callable[[], None]) -> Any:
    """On the main thread, DuckDB holds back an interrupt until its query has run to the end."""
    pool = ThreadPoolExecutor(1)
    try:
        result = pool.submit(run)
        while wait([result], timeout=0.1).not_done:
            pass  # An endless wait cannot be interrupted on every system.
        return result.result()
    except KeyboardInterrupt:
        stop()
        raise
    finally:
        pool.shutdown(wait=False)


def _by_partition(frame: Any, run: _Step, merge: _Step) -> Any:
    """Given the expressions themselves, Dask takes seconds to plan them, however few the rows."""
    from dask.delayed import delayed

    parts = [delayed(run)(part) for part in frame.to_delayed()]
    while len(parts) > 1:
        starts = range(0, len(parts), _PARTS_PER_MERGE)
        parts = [delayed(merge)(parts[start : start + _PARTS_PER_MERGE]) for start in starts]
    return parts[0].compute().reset_index(drop=True)


def _merge(keys: list[str], totals: Totals, most: int, parts: list[pd.DataFrame]) -> pd.DataFrame:
    lines = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    groups = lines.groupby(keys, dropna=False, observed=True, sort=False, as_index=False)
    return groups.agg(dict(totals)).head(most)
