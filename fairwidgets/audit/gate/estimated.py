"""What a check adds where the groups are known only as probabilities."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.text import rounding
from fairwidgets.text.estimated.words import method

_DISAGREE = (
    "For {count} {gaps} the regression's ratio is beyond the tolerance and the weighted one is "
    "not. To fail on such gaps, give require='within' (--require within)."
)


def linear_ratios(comparison: Comparison, gaps: pd.DataFrame) -> dict[str, list[str]]:
    """A column to print beside the weighted ratios. Known groups have none."""
    if "ratio_linear" not in gaps:
        return {}
    return {"ratio_linear": list(map(rounding.ratio_format(comparison), gaps["ratio_linear"]))}


def with_method(comparison: Comparison, legend: str) -> str:
    """The legend, and under it what the two estimates assume."""
    return f"{legend}\n{method(comparison)}" if comparison.is_estimated else legend


def disagreement(comparison: Comparison, gaps: pd.DataFrame) -> str:
    """Such a gap is inconclusive and so passes, though one estimate says that it should not."""
    if "ratio_linear" not in gaps:
        return ""
    low, high = comparison.state.tolerance, 1 / comparison.state.tolerance
    is_beyond = (gaps["ratio_linear"] < low) | (gaps["ratio_linear"] > high)
    count = (is_beyond & gaps["ratio"].between(low, high)).sum()
    return _DISAGREE.format(count=count, gaps="gap" if count == 1 else "gaps") if count else ""
