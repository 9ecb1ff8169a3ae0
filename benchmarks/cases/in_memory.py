"""Audits of a pandas frame, beside a group-by and beside themselves at ten times the size."""

import itertools
import tracemalloc
from collections.abc import Iterator

import numpy as np

from benchmarks.data import people
from benchmarks.measure import Row, case, faster, fastest, within
from benchmarks.subjects import audit_of, full_audit, pandas_groupby


@case()
def groupby() -> Iterator[Row]:
    frame = people(10**6)
    audit, cutoffs = audit_of(frame), itertools.cycle(np.linspace(0.2, 0.8, 97).tolist())
    found = audit.confusion()
    np.testing.assert_array_equal(found, pandas_groupby(frame).loc[found.index, found.columns])

    def new_cutoff() -> None:
        audit.cutoff = next(cutoffs)
        audit.confusion()

    full, moved, theirs = fastest(
        lambda: full_audit(frame), new_cutoff, lambda: pandas_groupby(frame), repeats=15
    )
    yield within("Full audit, 1e6 rows", full, "pandas groupby, one cutoff", theirs, 2)
    yield faster("New cutoff, then `confusion()`, 1e6 rows", moved, "that groupby", theirs, 20)


@case()
def scaling() -> Iterator[Row]:
    small, large = people(10**6), people(10**7)
    times = fastest(lambda: full_audit(large), lambda: full_audit(small), repeats=5)
    yield within("Full audit, 1e7 rows", times[0], "1e6 rows", times[1], 13)
    tracemalloc.start()
    full_audit(large)
    per_row = tracemalloc.get_traced_memory()[1] / len(large)
    tracemalloc.stop()
    ours = f"{per_row:.0f} bytes a row"
    yield Row("Peak extra memory, 1e7 rows", ours, target="under 60", holds=per_row < 60)
