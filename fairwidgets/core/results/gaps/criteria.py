"""The paper's four criteria, each judged against the reference and a stated tolerance."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.core.results.gaps.disparities import UNKNOWABLE, Columns, rate_gaps
from fairwidgets.core.stats import intervals

# The rates that each criterion asks to be equal. Calibration compares within score bands instead.
CRITERIA = {
    "calibration": (),
    "predictive_parity": ("ppv",),
    "error_rate_balance": ("fpr", "fnr"),
    "statistical_parity": ("selection_rate",),
}
NO_VERDICT = "cannot be known"


class _Row(NamedTuple):
    verdict: str
    metric: str
    value: float
    reference_value: float
    gap: float
    ratio: float
    ratio_low: float
    ratio_high: float


def criterion_names(comparison: Comparison) -> list[str]:
    return ["statistical_parity"] if comparison.study.outcome is None else list(CRITERIA)


def criteria(comparison: Comparison) -> pd.DataFrame:
    comparison.need_known_groups("A verdict on each criterion")
    names = criterion_names(comparison)
    found = {
        name: _rows(comparison, name) if CRITERIA[name] else _calibration_rows(comparison)
        for name in names
    }
    rows = [found[name][group] for group in comparison.others for name in names]
    index = comparison.index(comparison.others, criterion=names)
    table = pd.DataFrame(rows, index=index, columns=list(_Row._fields))
    if reason := comparison.study.why_errors_unknowable:
        unknowable = unknowable_criteria(comparison)
        notes = [UNKNOWABLE.format(reason=reason) if name in unknowable else "" for name in names]
        table["note"] = notes * len(comparison.others)
    return table


def as_read(comparison: Comparison, table: pd.DataFrame) -> pd.DataFrame:
    """`criteria` for people. To them "inconclusive" would suggest that more rows could help."""
    names = table.index.get_level_values("criterion")
    is_unknowable = names.isin(unknowable_criteria(comparison))
    return table.assign(verdict=table["verdict"].mask(is_unknowable, NO_VERDICT))


def unknowable_criteria(comparison: Comparison) -> list[str]:
    """Those that ask about a rate which cannot be known. Programs read them as inconclusive."""
    can_know = comparison.study.can_know
    return [name for name in criterion_names(comparison) if not all(map(can_know, CRITERIA[name]))]


def judge(
    comparison: Comparison, name: str, counts: Counts
) -> tuple[NDArray[np.str_], list[Columns]]:
    """A criterion's verdict for each group, and the gaps behind it. `counts` may be by cutoff."""
    reference, gaps = comparison.reference, []
    for rate in CRITERIA[name]:
        metric = comparison.study.metrics[rate]
        correlation = metric.correlation(counts, counts[reference])
        gaps.append(rate_gaps(metric.proportion(counts), reference, comparison.z, correlation))
    tolerance = comparison.state.tolerance
    each = [intervals.verdict(gap["ratio_low"], gap["ratio_high"], tolerance) for gap in gaps]
    return intervals.worst_verdict(each), gaps


def _rows(comparison: Comparison, name: str) -> list[_Row]:
    verdicts, gaps = judge(comparison, name, comparison.counts)
    rows = []
    for group, verdict in enumerate(verdicts.tolist()):
        # Two rates' gaps do not cancel, so the row shows the wider one.
        sizes = np.abs([gap["difference"][group] for gap in gaps])
        widest = int(np.nan_to_num(sizes, nan=-1).argmax())
        shown = gaps[widest]
        rows.append(
            _Row(
                verdict=verdict,
                metric=CRITERIA[name][widest],
                value=shown["value"][group],
                reference_value=shown["value"][comparison.reference],
                gap=sizes.max(),  # Undefined if either is.
                ratio=shown["ratio"][group],
                ratio_low=shown["ratio_low"][group],
                ratio_high=shown["ratio_high"][group],
            )
        )
    return rows


def _calibration_rows(comparison: Comparison) -> list[_Row]:
    gaps = (calibration_gap(comparison, group) for group in range(len(comparison.groups)))
    return [
        _Row(
            verdict=gap.verdict,
            metric="outcome rate by score",
            value=np.nan,
            reference_value=np.nan,
            gap=np.nan,
            ratio=gap.ratio,
            ratio_low=gap.low,
            ratio_high=gap.high,
        )
        for gap in gaps
    ]
