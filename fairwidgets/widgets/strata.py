"""The gap among people who are alike in one covariate."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.charts.estimates import EstimateRow, by_stratum, estimates, ratio_axis
from fairwidgets.charts.figure import (
    PLAIN_TICKS,
    Axis,
    Figure,
    Series,
    metric_axis,
    series_of,
)
from fairwidgets.charts.palette import NEUTRAL_RANK
from fairwidgets.core import schema
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, true_or_false
from fairwidgets.core.metrics import MARGINS
from fairwidgets.core.results.explanations.adjusted import ADJUSTABLE
from fairwidgets.core.results.gaps.direction import is_benefit, metric_among
from fairwidgets.core.results.gaps.disparities import disparities, gaps
from fairwidgets.core.results.gaps.impact import deltas, impact, policy_range
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text import strata as strata_words
from fairwidgets.widgets.amounts import amount_option
from fairwidgets.widgets.options import Option
from fairwidgets.widgets.view import ChartView, View
from fairwidgets.wire import amounts
from fairwidgets.wire.catalogue import Listing, Need, Tab

if TYPE_CHECKING:
    from fairwidgets.charts.with_values import Chart

DELTA_SUBJECT = "Among {those}, the expected {stake}"
DELTA_TITLE = "Δ{unit}, {outcome}"
ODDS_TITLE = "Odds ratio"
COVARIATES_LABEL = "Covariates"


def _covariate(view: View, _: str, name: object) -> str | None:
    return None if name is None else view._coordinator.study.covariate(name).name


def _delta(view: View, name: str, given: object) -> bool:
    if true_or_false(name, given):
        view._coordinator.study.need_errors("Δ")
    return bool(given)


class Strata(ChartView):
    """The audit's metric within each stratum of the covariate `by`; or Δ, with `delta=True`.

    With amounts alone it shows the gap in the mean, and `amount` names one of several.

    Examples
    --------
    >>> fw.Strata(audit, by="priors_count")
    <Strata>
    """

    _listing = Listing(
        "Within strata",
        question="Does the gap remain among similar people?",
        tab=Tab.GAPS,
        place=2,
        needs=(Need.COVARIATE,),
        works_without_decision=True,
    )

    by = Option(None, schema.nullable(schema.TEXT), _covariate)
    delta = Option(False, schema.FLAG, _delta)
    amount = amount_option()

    def __init__(self, audit: Audit, **options: Any) -> None:
        # Not in the option's own check: a note's choices are shared, and may name an amount.
        if options.get("amount") is not None and self._coordinator_of(audit).study.has_decision:
            raise InputError(
                "Strata shows an amount only in an audit of amounts alone. Use "
                "audit.amounts(by=...), or set audit.where and see fw.Amounts."
            )
        super().__init__(audit, **options)

    def odds_ratio_chart(self, covariates: list[str] | None = None) -> "Chart":
        """`Audit.adjusted` for the audit's metric as an Altair chart; by default, all `covariates`.

        Examples
        --------
        >>> chart = fw.Strata(audit).odds_ratio_chart(["age", "sex", "priors_count"])
        """
        comparison = self._coordinator.shown
        comparison.study.need_decision("An odds ratio")
        if covariates is None:
            covariates = [factor.name for factor in comparison.study.covariates]
        table = self.audit.adjusted(metric_among(comparison, ADJUSTABLE), covariates).iloc[1:]
        everyone = series_of(comparison, range(len(comparison.groups)))
        groups = dict(zip(comparison.keys, everyone, strict=True))
        rows = [
            EstimateRow(groups[term].label, groups[term], estimate)
            if term in groups
            else EstimateRow(str(term), Series(COVARIATES_LABEL, NEUTRAL_RANK), estimate)
            for term, *estimate in table[["odds_ratio", "low", "high"]].itertuples()
        ]
        figure = estimates(rows, ratio_axis(ODDS_TITLE), numbers.ratio_format(1), centre=1)
        return self._drawn(comparison, [figure])

    @property
    def _by(self) -> str:
        return str(self.by or self._coordinator.study.covariates[0].name)

    def _of_amount(self, comparison: Comparison) -> amounts.Drawn:
        name = self.amount or amounts.usual_amount(comparison)
        return amounts.within_strata(self._coordinator, comparison, name, self._by)

    def _lead(self, comparison: Comparison) -> str:
        if not comparison.study.has_decision:
            return self._of_amount(comparison).lead
        if comparison.metric.why_unknowable:
            return sentences.unknowable(comparison.metric)
        differences = floats(
            [self._difference(part) for part in comparison.strata(self._by).values()]
        )
        if not strata_words.can_compare(comparison, differences):
            return strata_words.LEAD_UNDEFINED.format(by=self._by)
        outcome = int(is_benefit(comparison))
        subject = (
            sentences.say(
                comparison, DELTA_SUBJECT, those=sentences.those_with(comparison, outcome)
            )
            if self.delta
            else comparison.metric.title
        )
        lead = strata_words.lead(comparison, subject, self._by, differences)
        rests_on = (
            [MARGINS[sentences.OUTCOME_NAMES[outcome]]]
            if self.delta
            else comparison.metric.rests_on
        )
        return sentences.of_pair(comparison, lead, rests_on)

    def _difference(self, stratum: Comparison) -> float:
        if self.delta:
            return float(deltas(stratum)[stratum.focus, int(is_benefit(stratum))])
        values = stratum.values(stratum.state.metric)
        return float(values[stratum.focus] - values[stratum.reference])

    def _split_by(self, comparison: Comparison) -> str:
        return self._by

    def _named_table(self, comparison: Comparison) -> pd.DataFrame | None:
        if not comparison.study.has_decision:
            return self._of_amount(comparison).table.for_snapshot(comparison)
        return super()._named_table(comparison)

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        if self.delta:
            return comparison.table(impact, self._by)[["mean", "delta", "low", "high", "p_value"]]
        table = disparities(comparison, comparison.state.metric, self._by)
        return table[["value", "low", "high", "difference", "p_value"]]

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        if not comparison.study.has_decision:
            return self._of_amount(comparison).figures(groups)
        if self.delta:
            return [_deltas(comparison, groups, self._by, outcome) for outcome in (0, 1)]
        metric, strata = comparison.metric, {}
        for label, stratum in comparison.labelled_strata(self._by).items():
            found = gaps(stratum, metric.name)
            strata[label] = [
                [found[end][group] for end in ("value", "low", "high")] for group in groups
            ]
        series = series_of(comparison, groups)
        digits = rounding.shared_digits(self._side_by_side(comparison), metric.name)
        return [by_stratum(self._by, strata, series, metric_axis(metric), digits.value)]


def _deltas(comparison: Comparison, groups: list[int], by: str, outcome: int) -> Figure:
    strata = {
        label: impact(stratum)
        .xs(outcome, level="outcome")
        .iloc[groups][["delta", "low", "high"]]
        .to_numpy()
        .tolist()
        for label, stratum in comparison.labelled_strata(by).items()
    }
    low, high = policy_range(comparison)
    title = DELTA_TITLE.format(
        unit=sentences.unit_suffix(comparison), outcome=sentences.outcome_name(comparison, outcome)
    )
    axis = Axis(title, (low - high, high - low), PLAIN_TICKS)
    form = numbers.signed(rounding.amount_digits(comparison).size)
    return by_stratum(by, strata, series_of(comparison, groups), axis, form, has_key=outcome == 0)
