"""A group-by written once, in narwhals, and run on whichever engine holds the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller
from typing import Any, Literal, Self

import narwhals as nw
import pandas as pd

from fairwidgets.ingest.engines.adapters import Engine, Step
from fairwidgets.ingest.frames import Frame

# How to aggregate each column. These three can be applied again, to merge the results for several
# partitions. A mean could not.
Aggregates = Mapping[str, Literal["sum", "min", "max"]]


@dataclass(frozen=True, eq=False)
class Query:
    """An engine's frame, and steps to apply to it. Nothing runs until `count`.

    The steps are kept as a list, so that Dask can be sent them for each partition in turn.
    """

    engine: Engine
    # The engine's own frame.
    native: Any
    steps: tuple[Step, ...] = ()

    @property
    def schema(self) -> nw.Schema:
        """The types of the columns before any step."""
        with self.engine.reporting_failures():
            schema: nw.Schema = nw.from_native(self.engine.typed_like(self.native)).collect_schema()
        return schema

    def with_columns(self, *columns: nw.Expr, **named: nw.Expr) -> Self:
        return replace(self, steps=(*self.steps, methodcaller("with_columns", *columns, **named)))

    def filter(self, test: nw.Expr) -> Self:
        return replace(self, steps=(*self.steps, methodcaller("filter", test)))

    def first(self, rows: int) -> Self:
        """The same steps, applied to the first rows alone."""
        native = self.engine.start_of(self.native)
        return replace(self, native=native, steps=(methodcaller("head", rows), *self.steps))

    def count(self, keys: list[str], aggregates: Aggregates, most: int) -> pd.DataFrame:
        """Group by the keys. Gives up to `most` lines, each with its aggregates and its `rows`."""
        expressions = [getattr(nw.col(name), how)() for name, how in aggregates.items()]
        steps: tuple[Step, ...] = (
            *self.steps,
            methodcaller("group_by", keys),
            methodcaller("agg", *expressions, rows=nw.len()),
            methodcaller("head", most),
        )
        run = partial(_run, steps)
        merge = partial(_merge, keys, {**aggregates, "rows": "sum"}, most)
        with self.engine.reporting_failures():
            collected = self.engine.collect(self.native, run, merge)
        result = Frame(collected)
        return pd.DataFrame({name: result.column(name) for name in result.names})


def _run(steps: Sequence[Step], native: Any) -> Any:
    frame = nw.from_native(native).lazy()
    for step in steps:
        frame = step(frame)
    return frame.collect().to_native()


def _merge(
    keys: list[str], aggregates: Aggregates, most: int, results: list[pd.DataFrame]
) -> pd.DataFrame:
    """One result from those of several partitions."""
    # Empty results are left out where possible, since they can change the columns' types.
    filled = [result for result in results if len(result)]
    lines = pd.concat(filled or results, ignore_index=True)
    groups = lines.groupby(keys, dropna=False, observed=True, sort=False, as_index=False)
    return groups.agg(dict(aggregates)).head(most)
