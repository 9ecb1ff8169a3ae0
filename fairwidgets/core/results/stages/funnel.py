"""Each stage's own rate and the running one, looked up from the counts of a score of bands.

To pass a stage is to have its band or a higher one. Everyone has at least the lowest band, so that
is no stage. Tiers, such as release, supervise and detain, are read in the same way.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.gaps.disparities import Columns, exact_rate_gaps, rate_gaps
from fairwidgets.core.stats.intervals import shared_confidence, verdict, z_value
from fairwidgets.core.tables import count_column, interleaved

# With two bands there is one decision, and nothing to add up.
FEWEST_BANDS = 3
# What findings and checks have under `metric`, for the share who pass every stage.
WHOLE = "all stages"
_SHARE_PASSING = METRICS["selection_rate"]


class Stage(NamedTuple):
    name: str
    # The cutoff that flags those who passed it.
    cutoff: float
    # A table for each group, in which those who passed are flagged. The first is among those who
    # entered this stage, and the second among everyone.
    own: Counts
    overall: Counts


class Costliest(NamedTuple):
    """The stage that adds most to a group's gap from end to end."""

    place: int
    ratio: float
    # Whether it adds more than each other stage by more than chance explains.
    is_sure: bool


def name_alone(stage: str) -> str:
    """What they have there for one stage. It may have any name, "fpr" too."""
    return f"stage: {stage}"


def has_funnel(study: Study, model: str) -> bool:
    return len(study.bands_of(model)) >= FEWEST_BANDS


def stages_of(comparison: Comparison) -> list[Stage]:
    comparison.need_known_groups("A funnel")
    study, model = comparison.study, comparison.state.model
    if not has_funnel(study, model):
        raise InputError(
            f"A funnel needs stages, and {model!r} has none. Build the audit with stages=[...], or "
            "with a score of three or more ordered bands."
        )
    levels, names = zip(*sorted(study.bands_of(model).items()), strict=True)
    edges = [*levels, levels[-1] + 1] if study.inclusive else [levels[0] - 1, *levels]
    by_group = comparison.bands_across(floats(edges)).among(None)
    by_band = Totals.stack([by_group[:, band] for band in range(len(levels))])
    stages = []
    for band in range(1, len(levels)):
        passed = by_band[band:].pooled()
        own = _as_table(passed, stopped=by_band[band - 1])
        overall = _as_table(passed, stopped=by_band[:band].pooled())
        stages.append(Stage(names[band], edges[band], own, overall))
    return stages


def _as_table(passed: Totals, stopped: Totals) -> Counts:
    """Outcomes play no part, so everyone counts as a negative, as in an audit that has none."""
    nobody = passed - passed
    return Counts(tp=nobody, fp=passed, fn=nobody, tn=stopped)


def stage_in_force(comparison: Comparison, stages: list[Stage]) -> int | None:
    """The place of the stage whose passing flags people, if it is the same for every group."""
    for place, stage in enumerate(stages):
        if (comparison.cutoffs == stage.cutoff).all():
            return place
    return None


def gaps_in(comparison: Comparison, counts: Counts, together: int = 0) -> Columns:
    """As `disparities` gives a selection rate. The intervals hold for `together` gaps at once."""
    reference = comparison.reference
    z = z_value(shared_confidence(comparison.state.confidence, together))
    compare = exact_rate_gaps if together > 1 else rate_gaps
    correlation = _SHARE_PASSING.correlation(counts, counts[reference])
    columns = compare(_SHARE_PASSING.proportion(counts), reference, z, correlation)
    for column in ("difference_low", "difference_high", "ratio_low", "ratio_high"):
        columns[column][reference] = np.nan
    return columns


def ratio_in(gaps: Columns, group: int) -> Floats:
    """A group's ratio, and the ends of its interval."""
    return floats([gaps[column][group] for column in ("ratio", "ratio_low", "ratio_high")])


def verdicts_of(comparison: Comparison, gaps: Columns) -> NDArray[np.str_]:
    return verdict(gaps["ratio_low"], gaps["ratio_high"], comparison.state.tolerance)


def funnel(comparison: Comparison) -> pd.DataFrame:
    stages = stages_of(comparison)
    columns = interleaved([_figures(comparison, stage) for stage in stages])
    counts = {
        name: count_column(columns[name], comparison.study.weighted)
        for name in ("entered", "passed")
    }
    index = comparison.index(stage=[stage.name for stage in stages])
    return pd.DataFrame(columns | counts, index=index)


def _figures(comparison: Comparison, stage: Stage) -> Columns:
    figures = {"entered": stage.own.weight.total(), "passed": stage.own.weight.flagged}
    for prefix, counts in (("", stage.own), ("overall_", stage.overall)):
        gaps = gaps_in(comparison, counts)
        figures[f"{prefix}rate"] = gaps["value"]
        figures |= {prefix + name: gaps[name] for name in ("ratio", "ratio_low", "ratio_high")}
    return figures


def costliest(ratios: Floats, is_lower: bool) -> Costliest | None:
    """`ratios` has a row for each stage, from `ratio_in`. `is_lower` tells which way the gap runs.

    The stages' ratios multiply, so their logarithms are their parts of the gap. Each stage is a new
    draw among those who entered it, so the errors of those parts are independent.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        parts = -np.log(ratios) if is_lower else np.log(ratios)
        part, least, most = parts[:, 0], parts[:, 1:].min(axis=1), parts[:, 1:].max(axis=1)
        defined = np.flatnonzero(~np.isnan(part)).tolist()
        if not defined:
            return None
        first = max(defined, key=lambda place: round(float(part[place]), 9))
        # Where nobody passed, the part is infinite, and only its interval's end can be used.
        is_sure = all(
            least[first] > most[other]
            or part[first] - part[other]
            > math.hypot(part[first] - least[first], most[other] - part[other])
            for other in defined
            if other != first
        )
    return Costliest(first, float(ratios[first, 0]), is_sure)
