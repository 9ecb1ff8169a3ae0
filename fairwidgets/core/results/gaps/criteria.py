"""The paper's four criteria, each judged against the reference and a stated tolerance."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.core.results.gaps.disparities import Columns, rate_gaps
from fairwidgets.core.stats import intervals

# The rates that each criterion asks to be equal. Calibration compares within score bands instead.
CRITERIA = {
    "calibration": (),
    "predictive_parity": ("ppv",),
    "error_rate_balance": ("fpr", "fnr"),
    "statistical_parity": ("selection_rate",),
}
_COLUMNS = ["verdict", "metric", "value", "reference_value", "gap"]
_RATIO = ["ratio", "ratio_low", "ratio_high"]


def criterion_names(comparison: Comparison) -> list[str]:
    return ["statistical_parity"] if comparison.study.outcome is None else list(CRITERIA)


def criteria(comparison: Comparison) -> pd.DataFrame:
    names = criterion_names(comparison)
    found = {
        name: _rows(comparison, name) if CRITERIA[name] else _calibration_rows(comparison)
        for name in names
    }
    rows = [found[name][group] for group in comparison.others for name in names]
    return pd.DataFrame(
        rows, index=comparison.index(comparison.others, criterion=names), columns=_COLUMNS + _RATIO
    )


def judge(
    comparison: Comparison, name: str, counts: Floats
) -> tuple[NDArray[np.str_], list[Columns]]:
    """Verdicts for counts with shape (3, 4, groups, ...), and the gaps behind them."""
    gaps = [
        rate_gaps(*METRICS[m].proportion(counts), comparison.reference, comparison.z)
        for m in CRITERIA[name]
    ]
    tolerance = comparison.state.tolerance
    each = [intervals.verdict(gap["ratio_low"], gap["ratio_high"], tolerance) for gap in gaps]
    return intervals.worst_verdict(each), gaps


def _rows(comparison: Comparison, name: str) -> list[list[Any]]:
    verdicts, gaps = judge(comparison, name, comparison.counts)
    sizes = np.abs([gap["difference"] for gap in gaps])
    rows = []
    for group, verdict in enumerate(verdicts.tolist()):
        # Gaps do not cancel: the larger one speaks, and an undefined one leaves the gap undefined.
        widest = int(np.nan_to_num(sizes[:, group], nan=-1).argmax())
        gap = gaps[widest]
        values = gap["value"][group], gap["value"][comparison.reference], sizes[:, group].max()
        rows.append([verdict, CRITERIA[name][widest], *values, *(gap[k][group] for k in _RATIO)])
    return rows


def _calibration_rows(comparison: Comparison) -> list[list[Any]]:
    gaps = (calibration_gap(comparison, group) for group in range(len(comparison.groups)))
    return [
        [gap.verdict, "outcome rate by score", np.nan, np.nan, np.nan, gap.ratio, gap.low, gap.high]
        for gap in gaps
    ]
