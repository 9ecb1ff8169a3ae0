"""Splitting a gap among covariates, beside one regression on the same rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm

from benchmarks.data import GROUPS, people
from benchmarks.measure import Row, case, fastest, within
from benchmarks.subjects import audit_of


@case()
def explain() -> Iterator[Row]:
    frame, rng = people(10**6), np.random.default_rng(1)
    is_first = frame["group"] == GROUPS[0]
    covariates = {
        "income": rng.lognormal(10 + 0.2 * is_first),
        "debt": rng.normal(frame["score"]),
        "age": rng.integers(18, 80, len(frame)),
        "loans": rng.poisson(2 + is_first),
        "region": rng.choice(["north", "south", "east", "west"], len(frame)),
    }
    frame = frame.assign(group=np.where(is_first, GROUPS[0], GROUPS[1]), **covariates)
    audit = audit_of(frame, reference=GROUPS[1])
    # The peer is handed its matrix ready made, while we read the columns each time.
    terms = pd.get_dummies(frame[list(covariates)], drop_first=True)
    design = np.column_stack([np.ones(len(frame)), is_first, terms.to_numpy(dtype=float)])

    def regression() -> float:
        return float(sm.OLS(frame["score"].to_numpy(), design).fit(cov_type="HC1").params[1])

    def split() -> float:
        return float(audit.explain(list(covariates), of="score")["gap"].iloc[-2])

    np.testing.assert_allclose(split(), regression())
    ours, theirs = fastest(split, regression, repeats=5)
    what = "`explain()`, 1e6 rows, two groups and five covariates"
    yield within(what, ours, "one statsmodels fit with robust errors", theirs, 2)
