"""The work that several cases time: our full audit, and the group-by that it replaces."""

from typing import Any

import pandas as pd

import fairwidgets as fw
from benchmarks.data import CUTOFF


def audit_of(data: Any, **changes: Any) -> fw.Audit:
    return fw.Audit(data, **({"score": "score", "outcome": "outcome", "group": "group"} | changes))


def full_audit(data: Any, **changes: Any) -> fw.Audit:
    audit = audit_of(data, **changes)
    audit.metrics()
    audit.disparities()
    audit.sweep()
    return audit


def pandas_groupby(frame: pd.DataFrame) -> pd.DataFrame:
    """Confusion counts and their rates at one cutoff, as one would write them by hand."""
    flagged, actual = frame["score"] > CUTOFF, frame["outcome"] == 1
    cells = {
        "tp": flagged & actual,
        "fp": flagged & ~actual,
        "fn": ~flagged & actual,
        "tn": ~flagged & ~actual,
    }
    counts = pd.DataFrame(cells).groupby(frame["group"]).sum()
    tp, fp, fn, tn = (counts[name] for name in cells)
    n = tp + fp + fn + tn
    return counts.assign(
        selection_rate=(tp + fp) / n,
        tpr=tp / (tp + fn),
        fpr=fp / (fp + tn),
        fnr=fn / (tp + fn),
        tnr=tn / (fp + tn),
        ppv=tp / (tp + fp),
        accuracy=(tp + tn) / n,
    )
