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

# Only what can be taken again over partial results.
Totals = Mapping[str, Literal["sum", "min", "max"]]


@dataclass(frozen=True, eq=False)
class Query:
    engine: Engine
    native: Any
    steps: tuple[Step, ...] = ()

    @property
    def schema(self) -> nw.Schema:
        with self.engine.answerable():
            schema: nw.Schema = nw.from_native(self.engine.typed_like(self.native)).collect_schema()
        return schema

    def with_columns(self, *columns: nw.Expr, **named: nw.Expr) -> Self:
        return replace(self, steps=(*self.steps, methodcaller("with_columns", *columns, **named)))

    def filter(self, test: nw.Expr) -> Self:
        return replace(self, steps=(*self.steps, methodcaller("filter", test)))

    def first(self, rows: int) -> Self:
        native = self.engine.start_of(self.native)
        return replace(self, native=native, steps=(methodcaller("head", rows), *self.steps))

    def count(self, keys: list[str], totals: Totals, most: int) -> pd.DataFrame:
        """Up to `most` lines, each with its keys, its totals and its number of `rows`."""
        each = [getattr(nw.col(name), how)() for name, how in totals.items()]
        grouping = methodcaller("group_by", keys), methodcaller("agg", *each, rows=nw.len())
        run = partial(_run, (*self.steps, *grouping, methodcaller("head", most)))
        merge = partial(_merge, keys, {**totals, "rows": "sum"}, most)
        with self.engine.answerable():
            collected = self.engine.collect(self.native, run, merge)
        found = Frame(collected)
        return pd.DataFrame({name: found.column(name) for name in found.names})


def _run(steps: Sequence[Step], native: Any) -> Any:
    frame = nw.from_native(native).lazy()
    for step in steps:
        frame = step(frame)
    return frame.collect().to_native()


def _merge(keys: list[str], totals: Totals, most: int, parts: list[pd.DataFrame]) -> pd.DataFrame:
    lines = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    groups = lines.groupby(keys, dropna=False, observed=True, sort=False, as_index=False)
    return groups.agg(dict(totals)).head(most)
