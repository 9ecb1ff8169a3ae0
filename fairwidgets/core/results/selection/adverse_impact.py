"""Adverse impact: how often each group gets the favourable decision, against a benchmark."""

import math
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import NOISE, Bools, Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.counts.withholding import has_withheld_groups
from fairwidgets.core.errors import one_of
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.gaps.disparities import exact_rate_gaps, rate_gaps
from fairwidgets.core.results.gaps.estimated import CANNOT_SEPARATE, rate_span
from fairwidgets.core.stats.correlation import correlation_of
from fairwidgets.core.stats.effective_size import Proportion
from fairwidgets.core.stats.intervals import shared_confidence, z_value
from fairwidgets.core.stats.significance import proportions_p
from fairwidgets.core.tables import count_column

FOUR_FIFTHS = 0.8
BENCHMARKS = ("highest", "reference")
ASSUMED = "{benefit} (assumed)"
UNKNOWN = "unknown: no ratio"
SOME_WITHHELD = "small categories were withheld"
ESTIMATES_DISAGREE = "one estimate is below four fifths, and the other is not"


def adverse_impact(comparison: Comparison, against: str = "highest") -> pd.DataFrame:
    return described(comparison, group_table(comparison, against), benefit(comparison), [])


def group_table(comparison: Comparison, against: str) -> pd.DataFrame:
    """The `selections` of the groups that are compared."""
    benchmark = None
    if one_of("benchmark to compare against named", against, BENCHMARKS) == "reference":
        benchmark = comparison.reference
    notes = []
    for group, codes in enumerate(comparison.groups):
        if comparison.is_withheld(group):
            notes.append(NOT_SHOWN)
        elif codes in comparison.grouping.unknown and group != benchmark:
            notes.append(UNKNOWN)
        else:
            notes.append("")
    table = selections(comparison, comparison.counts, notes, benchmark)
    return table.set_axis(comparison.index())


def benefit(comparison: Comparison) -> str:
    """The decision that is compared. Unless the user says otherwise, it is being flagged."""
    phrases = comparison.study.words.phrases
    return phrases["spared" if comparison.state.favorable is False else "acted"]


def described(
    comparison: Comparison, table: pd.DataFrame, benefit: str, remarks: list[str]
) -> pd.DataFrame:
    """With what holds for the whole table in every row, so that no row is read without it."""
    if has_withheld_groups(comparison.study):
        remarks = [*remarks, SOME_WITHHELD]
    if comparison.state.favorable is None:
        benefit = ASSUMED.format(benefit=benefit)
    notes = ["; ".join(filter(None, [own, *remarks])) for own in table["note"]]
    return table.drop(columns=["effective_size", "pulls"]).assign(note=notes, benefit=benefit)


def withheld_rows(table: pd.DataFrame) -> list[bool]:
    """For each row of a `described` table, whether its zeros stand for people who are withheld."""
    return [note.split("; ")[0] == NOT_SHOWN for note in table["note"]]


def selections(
    comparison: Comparison, counts: Counts, notes: list[str], benchmark: int | None = None
) -> pd.DataFrame:
    """A row for each table. One with a note has no ratio.

    The benchmark is by default the highest rate among the others.
    """
    has_fractions = comparison.has_fractions
    counts = counts.by_decision
    if comparison.state.favorable is False:  # Those not flagged are then the ones selected.
        counts = Counts(tp=counts.tn, fp=counts.fn, fn=counts.fp, tn=counts.tp)
    rate, size = METRICS["selection_rate"].proportion(counts)
    n = counts.weight.total()
    compared = Proportion(np.where([not note for note in notes], rate, np.nan), size)
    pairs = 1
    if benchmark is None:
        benchmark = _highest(compared.rate, n)
        # The highest is partly the luckiest, so allow for every pair that could have been met.
        pairs = max(math.comb(np.isfinite(compared.rate).sum(), 2), 1)
    z = z_value(shared_confidence(comparison.state.confidence, pairs))
    compare = exact_rate_gaps if pairs > 1 else rate_gaps
    pulls = METRICS["selection_rate"].pulls(counts)
    correlation = correlation_of(pulls, pulls[benchmark])
    gaps = compare(compared, benchmark, z, correlation)
    tests = _tests(compared, benchmark, comparison.study.has_effective_sizes, correlation)
    for column in (gaps["ratio_low"], gaps["ratio_high"], tests):
        column[benchmark] = np.nan
    has_no_ratio = np.isnan(gaps["ratio"])

    def more_needed(ratio: float) -> Floats:
        """How many more each group must have selected to reach this impact ratio."""
        shortfall = np.where(has_no_ratio, np.nan, (ratio * compared.rate[benchmark] - rate) * n)
        if not has_fractions:
            shortfall = np.ceil(shortfall - 1e-7)  # Rounding error must not ask for one more.
        return np.maximum(shortfall, 0) + 0.0  # Adding zero turns -0.0 into 0.0.

    is_below = gaps["ratio"] < FOUR_FIFTHS - NOISE
    columns: dict[str, Any] = {
        "n": count_column(n, has_fractions),
        "selected": count_column(counts.weight.flagged, has_fractions),
        "selection_rate": rate,
        "impact_ratio": gaps["ratio"],
        "ratio_low": gaps["ratio_low"],
        "ratio_high": gaps["ratio_high"],
        "p_value": np.minimum(tests * pairs, 1),
        "below_four_fifths": pd.arrays.BooleanArray(is_below, mask=has_no_ratio),
        "to_four_fifths": more_needed(FOUR_FIFTHS),
        "to_parity": more_needed(1),
    }
    if comparison.is_estimated:
        columns |= _spanning(comparison, has_no_ratio, benchmark, z, pairs)
        notes = [note or own for note, own in zip(notes, columns.pop("note"), strict=True)]
    if comparison.study.weighted:
        columns["people"] = count_column(counts.people.total(), comparison.is_estimated)
    # With these, a sentence can test any two rows against each other.
    for_tests = {"effective_size": size, "pulls": [tuple(row) for row in pulls.tolist()]}
    return pd.DataFrame(columns | for_tests | {"note": notes})


def _spanning(
    comparison: Comparison, has_no_ratio: Bools, benchmark: int, z: float, pairs: int
) -> dict[str, Any]:
    """For estimated groups: the columns that must allow for both estimators."""
    is_harm = comparison.state.favorable is False
    span = rate_span(
        comparison, METRICS["selection_rate"], z, benchmark, exact=pairs > 1, opposite=is_harm
    )
    both, linear = span.both, np.where(has_no_ratio, np.nan, span.linear.ratio.value)
    is_tested = ~has_no_ratio & (np.arange(len(linear)) != benchmark)
    is_below = both.ratio.value < FOUR_FIFTHS - NOISE
    is_inseparable = is_tested & np.isnan(span.linear.gap.value)
    disagree = is_tested & (is_below != (linear < FOUR_FIFTHS - NOISE))
    # Weighting would understate how many more must be selected.
    not_known = np.full(len(linear), np.nan)
    return {
        "impact_ratio_linear": linear,
        "ratio_low": np.where(is_tested, both.ratio.low, np.nan),
        "ratio_high": np.where(is_tested, both.ratio.high, np.nan),
        "p_value": np.where(is_tested, np.minimum(both.p_value * pairs, 1), np.nan),
        "below_four_fifths": pd.arrays.BooleanArray(
            is_below, mask=has_no_ratio | is_inseparable | disagree
        ),
        "to_four_fifths": not_known,
        "to_parity": not_known,
        "note": np.select(
            [is_inseparable, disagree], [CANNOT_SEPARATE, ESTIMATES_DISAGREE], ""
        ).tolist(),
    }


def _highest(rates: Floats, sizes: Floats) -> int:
    """Of groups tied for the highest rate, the largest, which gives the strongest test."""
    defined = np.nan_to_num(rates, nan=-1)
    return max(range(len(rates)), key=lambda group: (defined[group], sizes[group]))


def _tests(rates: Proportion, benchmark: int, weighted: bool, correlation: Floats) -> Floats:
    base, base_size = rates.rate[benchmark], rates.size[benchmark]
    return floats(
        [
            proportions_p(p, n, base, base_size, weighted, correlation[row])
            for row, (p, n) in enumerate(zip(*rates, strict=True))
        ]
    )
