"""An audit of an amount, beside a group-by."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import fairwidgets as fw
from benchmarks.data import people
from benchmarks.measure import Row, case, fastest, within


@case()
def amounts() -> Iterator[Row]:
    frame = people(10**6)[["group"]]
    frame["price"] = np.random.default_rng(1).normal(100, 15, len(frame))

    def ours() -> pd.DataFrame:
        return fw.Audit(frame, amount="price", group="group").amounts()

    def theirs() -> pd.DataFrame:
        return frame.groupby("group", observed=True)["price"].agg(["mean", "var"])

    np.testing.assert_allclose(ours()["value"], theirs()["mean"])
    audit, groupby = fastest(ours, theirs, repeats=15)
    peer = "pandas groupby of mean and variance"
    yield within("An audit and `amounts()`, 1e6 rows", audit, peer, groupby, 3)
