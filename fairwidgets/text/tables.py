"""A table of results as text, rounded as the sentences beside it are."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.formula import CELLS
from fairwidgets.core.results.gaps.impact import has_no_range
from fairwidgets.text import numbers, rounding

_RATIOS = ("ratio", "ratio_linear", "ratio_low", "ratio_high")
# In a table with a row for each metric, these hold the row's metric.
_OF_THE_METRIC = ("value", "value_linear", "low", "high", "observed", "corrected")
_GAPS = ("difference", "difference_linear", "observed_gap")
_COUNTS = ("n", "people", "flagged", "outcome_unknown", *CELLS)
_OTHERS: dict[str, numbers.Format] = {
    "vanishes_at": numbers.fine_share,
    "total_variation": numbers.percent,
    "cohens_d": numbers.decimal,
}


def written(table: pd.DataFrame, comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """Its rates, ratios and gaps become text. `comparisons` are those that its rows come from."""
    first = comparisons[0]

    @cache
    def digits_of(metric: str) -> numbers.Digits:
        return rounding.shared_digits(comparisons, metric)

    forms = _OTHERS | dict.fromkeys(_RATIOS, rounding.ratio_format(first))
    forms |= {name: digits_of(name).value for name in table.columns if name in first.study.metrics}
    if first.is_estimated:
        forms |= dict.fromkeys(_COUNTS, numbers.expected_count)
    if "rate" in table:  # Calibration, band by band.
        forms |= dict.fromkeys(("rate", "low", "high"), numbers.fine_share)
    if "delta" in table:
        table = _with_deltas(table, comparisons)
    if "metric" in table.index.names:
        table = _by_row(table, list(map(digits_of, table.index.get_level_values("metric"))))
    if "reference_value" in table:
        table = _with_criteria(table, first)
    elif "gap" in table and first.state.metric in table:  # Models side by side.
        digits = digits_of(first.state.metric)
        table = table.assign(gap=_gaps(table["gap"], [digits] * len(table)))
    return with_formats(table, forms)


def with_formats(table: pd.DataFrame, forms: dict[str, numbers.Format]) -> pd.DataFrame:
    """A cell that is text already, as a withheld one is, stays as it is."""
    columns = {
        name: [cell if isinstance(cell, str) else form(cell) for cell in table[name]]
        for name, form in forms.items()
        if name in table
    }
    return table.assign(**columns)


def _row_by_row(
    table: pd.DataFrame, names: Sequence[str], digits: list[numbers.Digits]
) -> dict[str, list[str]]:
    """Those of these columns that the table has, with each row's own digits."""
    return {
        name: [own.value(cell) for own, cell in zip(digits, table[name], strict=True)]
        for name in names
        if name in table
    }


def _by_row(table: pd.DataFrame, digits: list[numbers.Digits]) -> pd.DataFrame:
    columns = _row_by_row(table, _OF_THE_METRIC, digits)
    for name in _GAPS:
        if name in table:
            columns[name] = _gaps(table[name], digits)
    return table.assign(**columns)


def _with_criteria(table: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """Each row names its rate in a column. Calibration's row has none, and no figures for one."""
    named = {
        name: rounding.metric_digits(comparison, name)
        for name in set(table["metric"]) & set(comparison.study.metrics)
    }
    rows = [
        (named.get(name, numbers.in_percent(0)), own, base)
        for name, own, base in table[["metric", "value", "reference_value"]].to_numpy()
    ]
    return table.assign(
        value=[digits.value(own) for digits, own, _ in rows],
        reference_value=[digits.value(base) for digits, _, base in rows],
        gap=[_gap_format(digits)(abs(own - base)) for digits, own, base in rows],
    )


def written_subgroups(table: pd.DataFrame, of_groups: numbers.Digits) -> pd.DataFrame:
    """Each row has the digits of the groups' own rates, or more if its gap needs them."""
    errors = ((table["high"] - table["low"]) / 2 / numbers.ERRORS_IN_NOISE).tolist()
    pairs = map(numbers.Rates, table["value"], table["rest"], errors)
    digits = [numbers.finest([of_groups, numbers.rate_digits([pair])]) for pair in pairs]
    columns = _row_by_row(table, ("value", "rest", "low", "high"), digits)
    return table.assign(**columns, difference=_gaps(table["difference"], digits))


def _gaps(gaps: pd.Series, digits: list[numbers.Digits]) -> list[str]:
    return [numbers.signed(_gap_format(own))(gap) for own, gap in zip(digits, gaps, strict=True)]


def _gap_format(digits: numbers.Digits) -> numbers.Format:
    """In the figures' own unit, with the decimals that a sentence gives the gap."""
    if digits.size_decimals == digits.decimals:
        return digits.value
    return numbers.in_percent(digits.size_decimals - 2).value


def _with_deltas(table: pd.DataFrame, comparisons: Sequence[Comparison]) -> pd.DataFrame:
    by_outcome = [
        numbers.finest(rounding.delta_digits(each, outcome) for each in comparisons)
        for outcome in (0, 1)
    ]
    digits = [by_outcome[outcome] for outcome in table.index.get_level_values("outcome")]
    columns = _row_by_row(table, ("mean", "reference_mean", "bound", "low", "high"), digits)
    if has_no_range(comparisons[0]):
        return table.assign(**columns, delta=_gaps(table["delta"], digits))
    size = by_outcome[0].size  # Amounts are written alike for both outcomes.
    gaps = with_formats(table, {"delta": numbers.signed(size), "low": size, "high": size})
    return gaps.assign(**_row_by_row(table, ("mean", "reference_mean", "bound"), digits))
