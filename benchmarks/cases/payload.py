"""What the browser is sent, and what the kernel keeps."""

import gc
import itertools
import json
import tracemalloc
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import fairwidgets as fw
from benchmarks.data import people, wide_people
from benchmarks.measure import Row, at_most, case, duration, fastest
from benchmarks.subjects import audit_of, full_audit
from fairwidgets.wire.counts import pack


def sent(audit: fw.Audit) -> int:
    packed = pack(audit._comparison.study)
    return len(packed.as_base64()) + len(json.dumps(packed.layout))


def size_row(what: str, size: int, beside: str = "") -> Row:
    return Row(what, f"{size / 1000:,.0f} kB", beside, at_most(size / 1e6, 1, " MB"))


@case()
def payload() -> Iterator[Row]:
    small, middle, large = (sent(audit_of(people(10**power))) for power in (4, 6, 7))
    beside = f"1e4 rows: {small / 1000:,.0f} kB; 1e6 rows: {middle / 1000:,.0f} kB"
    yield size_row("Counts sent to the browser, 1e7 rows", large, beside)
    rng, frame = np.random.default_rng(1), people(10**6)
    frame["site"], frame["weight"] = rng.integers(90, size=10**6), rng.uniform(0.5, 3, 10**6)
    for kind, scores in (
        ("continuous", frame["score"]),
        ("of two decimals", frame["score"].round(2)),
    ):
        audit = audit_of(frame.assign(score=scores), covariates="site", weight="weight")
        yield size_row(f"With weights and 540 buckets, scores {kind}", sent(audit))


@case()
def wide() -> Iterator[Row]:
    frame = wide_people(10**6)
    shapes: dict[str, dict[str, Any]] = {
        "500 groups": {"group": "branch"},
        "3 covariates and 3 models": {
            "score": ["score", "second", "third"],
            "covariates": ["age", "sex", "region"],
            "bins": {"age": 5},
        },
    }
    for name, arguments in shapes.items():
        yield from _rows_of(name, frame, arguments)


def _rows_of(name: str, frame: pd.DataFrame, arguments: dict[str, Any]) -> Iterator[Row]:
    audit, cutoffs = audit_of(frame, **arguments), itertools.cycle([0.3, 0.4, 0.6])

    def new_cutoff() -> None:
        audit.cutoff = next(cutoffs)
        audit.confusion()

    full, moved = fastest(lambda: full_audit(frame, **arguments), new_cutoff, repeats=3)
    yield Row(f"{name}, 1e6 rows: full audit", duration(full))
    yield Row(f"{name}: new cutoff, then `confusion()`", duration(moved))
    yield size_row(f"{name}: counts sent", sent(audit))


@case()
def closing() -> Iterator[Row]:
    frame = people(10**4)

    def held_after(audits: int) -> int:
        for _ in range(audits):
            audit = audit_of(frame)
            fw.Explorer(audit)
            audit.close()
        del audit
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before = held_after(5)
    growth = held_after(200) - before
    tracemalloc.stop()
    what = "Kernel memory after opening and closing 200 Explorers"
    yield Row(what, f"{growth / 1000:+,.0f} kB", goal=at_most(growth / 1e6, 1, " MB"))
