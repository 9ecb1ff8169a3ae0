"""An audit with periods and its trend, beside an audit with none."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.data import people
from benchmarks.measure import Row, case, fastest, within
from benchmarks.subjects import audit_of, full_audit


@case()
def trend() -> Iterator[Row]:
    frame = people(10**6)
    start, end = pd.Timestamp("2022-01-01"), pd.Timestamp("2025-01-01")
    frame["date"] = start + (end - start) * np.random.default_rng(1).random(len(frame))

    def ours() -> pd.DataFrame:
        return audit_of(frame, period="date").trend()

    assert len(ours().index.unique("period")) == 36
    with_trend, full = fastest(ours, lambda: full_audit(frame), repeats=9)
    yield within("An audit and `trend()`, 36 months, 1e6 rows", with_trend, "a full audit", full, 4)
