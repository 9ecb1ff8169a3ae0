"""Adverse impact: how often each group gets the favourable decision, against a benchmark."""

import math

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import PEOPLE, WEIGHT
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.counts.withholding import has_withheld_groups
from fairwidgets.core.errors import one_of
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.gaps.disparities import exact_rate_gaps, rate_gaps
from fairwidgets.core.stats.intervals import shared_confidence, z_value
from fairwidgets.core.stats.significance import proportions_p
from fairwidgets.core.tables import amounts

FOUR_FIFTHS = 0.8
BENCHMARKS = ("highest", "reference")
ASSUMED = "{benefit} (assumed)"
UNKNOWN = "unknown: no ratio"
SOME_WITHHELD = "small categories were withheld"


def adverse_impact(comparison: Comparison, against: str = "highest") -> pd.DataFrame:
    notes = [UNKNOWN if codes in comparison.grouping.unknown else "" for codes in comparison.groups]
    benchmark = None
    if one_of("benchmark to compare against named", against, BENCHMARKS) == "reference":
        benchmark, notes[comparison.reference] = comparison.reference, ""
    notes = [NOT_SHOWN if comparison.is_withheld(at) else note for at, note in enumerate(notes)]
    table = selections(comparison, comparison.counts, notes, benchmark)
    table = described(comparison, table, benefit(comparison), [])
    return table.set_axis(comparison.index())


def benefit(comparison: Comparison) -> str:
    """The decision that is compared. Unless the user says otherwise, it is being flagged."""
    phrases = comparison.study.words.phrases
    return phrases["spared" if comparison.state.favorable is False else "acted"]


def described(
    comparison: Comparison, table: pd.DataFrame, benefit: str, remarks: list[str]
) -> pd.DataFrame:
    """With what holds for the whole table in every row, so that no row is read without it."""
    remarks = [*remarks, *[SOME_WITHHELD] * has_withheld_groups(comparison.study)]
    if comparison.state.favorable is None:
        benefit = ASSUMED.format(benefit=benefit)
    notes = ["; ".join(filter(None, [own, *remarks])) for own in table["note"]]
    return table.assign(note=notes, benefit=benefit)


def selections(
    comparison: Comparison, counts: Floats, notes: list[str], benchmark: int | None = None
) -> pd.DataFrame:
    """A row with a note has no ratio. The benchmark is by default the highest of the others."""
    weighted = comparison.study.weighted
    if comparison.state.favorable is False:
        counts = counts[:, ::-1]  # Those not flagged are then the ones selected.
    rate, size = METRICS["selection_rate"].proportion(counts)
    n, selected = counts[WEIGHT].sum(axis=0), counts[WEIGHT, 0] + counts[WEIGHT, 1]
    compared = np.where([not note for note in notes], rate, np.nan)
    pairs = 1
    if benchmark is None:
        # Of groups tied for the highest rate, the largest gives the strongest test.
        benchmark = int(np.lexsort((-n, -np.nan_to_num(compared, nan=-1)))[0])
        # The highest is partly the luckiest, so allow for every pair that could have been met.
        pairs = max(math.comb(np.isfinite(compared).sum(), 2), 1)
    z, base = z_value(shared_confidence(comparison.state.confidence, pairs)), compared[benchmark]
    gaps = (exact_rate_gaps if pairs > 1 else rate_gaps)(compared, size, benchmark, z)
    ratio, low, high = gaps["ratio"], gaps["ratio_low"], gaps["ratio_high"]
    rates = zip(compared, size, strict=True)
    tests = floats(
        [
            proportions_p(*own, base, size[benchmark], comparison.study.has_effective_sizes)
            for own in rates
        ]
    )
    low[benchmark] = high[benchmark] = tests[benchmark] = np.nan

    def more_needed(share: float) -> Floats:
        missing = np.where(np.isnan(ratio), np.nan, (share * base - rate) * n)
        return np.maximum(missing if weighted else np.ceil(missing - 1e-7), 0) + 0.0

    columns = {
        "n": amounts(n, weighted),
        "selected": amounts(selected, weighted),
        "selection_rate": rate,
        "impact_ratio": ratio,
        "ratio_low": low,
        "ratio_high": high,
        "p_value": np.minimum(tests * pairs, 1),
        "below_four_fifths": pd.arrays.BooleanArray(ratio < FOUR_FIFTHS - 1e-12, np.isnan(ratio)),
        "to_four_fifths": more_needed(FOUR_FIFTHS),
        "to_parity": more_needed(1),
    }
    if weighted:
        columns["people"] = amounts(counts[PEOPLE].sum(axis=0), False)
    return pd.DataFrame(columns | {"note": notes})
