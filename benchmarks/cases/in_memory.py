"""Audits of a pandas frame, beside a group-by and beside themselves at ten times the size."""

import itertools
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import people
from benchmarks.measure import Row, at_most, case, faster, fastest, within, within_memory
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
    yield within("Full audit, 1e6 rows", full, "pandas groupby, one cutoff", theirs, 1.5, ceiling=4)
    yield faster("New cutoff, then `confusion()`, 1e6 rows", moved, "that groupby", theirs, 20)


@case()
def calibration_test() -> Iterator[Row]:
    frame = people(10**6)
    test, full = fastest(audit_of(frame).calibration_test, lambda: full_audit(frame))
    yield within("`calibration_test()`, 1e6 rows", test, "a full audit", full, 3)


@case()
def report() -> Iterator[Row]:
    frame = people(10**5)
    frame["branch"] = np.random.default_rng(1).integers(50, size=len(frame))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        many, six = fastest(
            lambda: audit_of(frame, group="branch").to_html(path),
            lambda: audit_of(frame).to_html(path),
            repeats=3,
        )
    yield within("`to_html`, 1e5 rows and 50 groups", many, "6 groups", six, 3)


@case()
def findings() -> Iterator[Row]:
    def search_of(groups: int) -> Callable[[], object]:
        """A third of the groups are scored too high, so the findings grow in number too."""
        frame = people(100 * groups)
        frame["branch"] = np.random.default_rng(1).integers(groups, size=len(frame))
        frame["half"] = np.arange(len(frame)) % 2
        frame["score"] = frame["score"] ** np.where(frame["branch"] % 3, 1, 0.2)

        def search() -> object:
            audit = audit_of(frame, group="branch", covariates="half")
            return audit.findings(), audit.scan()

        return search

    many, few = fastest(search_of(2000), search_of(200), repeats=3, clock=time.process_time)
    yield within("`findings()` and `scan()`, 2,000 groups of 100", many, "200 groups", few, 13)


@case()
def scaling() -> Iterator[Row]:
    small, large = people(10**6), people(10**7)
    times = fastest(lambda: full_audit(large), lambda: full_audit(small), repeats=5)
    yield within("Full audit, 1e7 rows", times[0], "1e6 rows", times[1], 13)
    per_row = _peak_memory(lambda: full_audit(large)) / len(large)
    ours = f"{per_row:.0f} bytes a row"
    yield Row("Peak extra memory, 1e7 rows", ours, goal=at_most(per_row, 60, " bytes"))


@case()
def clusters() -> Iterator[Row]:
    frame = people(500_000)
    frame["patient"] = np.random.default_rng(1).integers(100_000, size=len(frame))

    def usual_results(**changes: str) -> None:
        audit = full_audit(frame, **changes)
        audit.criteria()
        audit.impact()
        audit.findings()

    usual_results()  # So that what it imports is not counted.
    plain = _peak_memory(usual_results)
    clustered = _peak_memory(lambda: usual_results(cluster="patient"))
    what = "Peak extra memory with `cluster=`, 5e5 rows"
    yield within_memory(what, clustered, "an audit without it", plain, 3)


def _peak_memory(job: Callable[[], object]) -> int:
    """In bytes, beyond what was held before."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak
