"""A lender's year, in which a model may drift."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import fairwidgets as fw

STEADY = [1.0] * 12
# The share of B who are approved, over the share of A, in each month.
DRIFT = [1.0] * 8 + [0.8, 0.75, 0.7, 0.65]


def year_of_loans(
    ratios: Sequence[float] = DRIFT, monthly: int = 1000, seed: int = 0
) -> pd.DataFrame:
    """A score above 0.5 is approved, as half of A and of C are."""
    rng = np.random.default_rng(seed)
    size = 3 * monthly * len(ratios)
    month = np.repeat(np.arange(len(ratios)), 3 * monthly)
    starts = pd.date_range("2024-01-01", periods=len(ratios) + 1, freq="MS")
    group = np.tile(["A", "B", "C"], size // 3)
    # Evenly spread in each month and group, so that the ratios are just those given.
    evenly = np.tile((np.arange(monthly) + 0.5) / monthly, (len(ratios), 3, 1))
    merit = rng.permuted(evenly, axis=2).transpose(0, 2, 1).ravel()
    approved = 0.5 * np.where(group == "B", np.array(ratios)[month], 1)
    return pd.DataFrame(
        {
            "date": starts[month] + (starts[month + 1] - starts[month]) * rng.random(size),
            "group": group,
            "region": rng.choice(["north", "south"], size),
            "score": (merit + approved - 0.5).round(4),
            "repaid": (rng.random(size) < 0.3 + 0.6 * merit).astype(float),
        }
    )


def awaiting_outcomes(loans: pd.DataFrame, since: str) -> pd.DataFrame:
    return loans.assign(repaid=loans["repaid"].where(loans["date"] < since))


def monitored(data: Any, **more: Any) -> fw.Audit:
    usual = {"score": "score", "cutoff": 0.5, "group": "group", "period": "date", "reference": "A"}
    labels = {"decision": "approved", "people": "applicants"}
    if "outcome" in more:
        labels["outcome"] = "who repaid"
    return fw.Audit(data, **usual | {"favorable": True, "labels": labels} | more)
