"""Adverse impact on estimated groups. A group is called below the line only if both say so."""

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.selection.adverse_impact import FOUR_FIFTHS, benefit
from fairwidgets.text import numbers, sentences
from fairwidgets.text.estimated import words

_BELOW = "By both estimates, {groups} {verb} below four fifths of {benchmark}."
_NONE_BELOW = "By neither estimate is a group below four fifths of {benchmark}."
_DISAGREE = "For {groups}, only one of the two estimates is below four fifths of {benchmark}."
_DISAGREE_TOO = "For {groups}, only one estimate is below it."
_MAY_BE_CHANCE = "For {groups} that may be chance."
_NOT_RULED_OUT = "A ratio under four fifths cannot be ruled out for {groups}."
_SMALLER_GAP = "Passing that line is no clearance: the gap for {groups} is beyond chance."
_NO_RATIOS = "No two groups can be compared, so there are no impact ratios."
_NOBODY = "Nobody is {selected}, so there are no impact ratios."
_MOST_NAMED = 3


def benchmark_of(table: pd.DataFrame) -> int | None:
    """In a table of adverse impact, the row that the others are set against."""
    is_benchmark = (table["impact_ratio"] == 1) & table["p_value"].isna()
    return int(is_benchmark.argmax()) if is_benchmark.any() else None


def under_the_rule(comparison: Comparison, table: pd.DataFrame, benchmark_name: str) -> str:
    """`table` has a row for each group, as `group_table` gives it."""
    top = benchmark_of(table)
    rows = table.reset_index(drop=True).dropna(subset="impact_ratio_linear")
    rows = rows[rows.index != top].sort_values("impact_ratio")
    if table["selection_rate"].max() == 0:
        return _NOBODY.format(selected=benefit(comparison))
    if top is None or rows.empty:
        return _NO_RATIOS
    benchmark = f"{benchmark_name} ({comparison.labels[top]})"
    verdicts = rows["below_four_fifths"]
    below, disputed = rows[verdicts.fillna(False)], rows[verdicts.isna()]
    above = rows[~verdicts.fillna(True)]
    is_sure = (rows["p_value"] < 1 - comparison.state.confidence) & (rows["ratio_high"] < 1)

    def of(wording: str, some: pd.DataFrame, with_ratios: bool = False) -> str:
        if some.empty:
            return ""
        names = [_named(comparison, table, group, with_ratios) for group in some.index]
        groups = sentences.first_few_phrases(names, _MOST_NAMED)
        verb = "are" if len(some) > 1 else "is"
        return wording.format(groups=groups, verb=verb, benchmark=benchmark)

    has_no_shortfall = below.empty and disputed.empty
    return sentences.joined(
        _NONE_BELOW.format(benchmark=benchmark) if has_no_shortfall else "",
        of(_BELOW, below, with_ratios=True),
        of(_MAY_BE_CHANCE, below[~is_sure[below.index]]),
        of(_DISAGREE if below.empty else _DISAGREE_TOO, disputed, with_ratios=True),
        of(_NOT_RULED_OUT, above[above["ratio_low"] < FOUR_FIFTHS]),
        of(_SMALLER_GAP, above[is_sure[above.index]]) if has_no_shortfall else "",
    )


def _named(comparison: Comparison, table: pd.DataFrame, group: int, with_ratios: bool) -> str:
    name = sentences.first_few([comparison.labels[group]])
    if not with_ratios:
        return name
    row, form = table.iloc[group], numbers.ratio_format(FOUR_FIFTHS)
    return f"{name} ({words.either(row['impact_ratio'], row['impact_ratio_linear'], form)})"
