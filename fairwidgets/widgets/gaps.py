"""Views of how large the gaps are, and how far they can be trusted."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairwidgets.charts import estimates
from fairwidgets.charts.drawing import to_altair
from fairwidgets.charts.templates import Spec
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import number
from fairwidgets.core.metrics import metric_names
from fairwidgets.core.results.label_bias import AFFECTED
from fairwidgets.text import sentences
from fairwidgets.widgets.view import ChartView, Option, View, choice, switch

if TYPE_CHECKING:
    from fairwidgets.charts.drawing import Chart


class Disparities(ChartView):
    """The audit's metric by group, with intervals and the tolerance band.

    `mode` is "ratio", "difference" or "value". `overview=True` shows every metric in one grid, and
    `holm=True` adds p-values with Holm's correction.

    Examples
    --------
    >>> audit.metric = "ppv"
    >>> fw.Disparities(audit, mode="difference")
    <Disparities>
    """

    mode = choice("ratio", "difference", "value")
    overview = switch()
    holm = switch()

    def _table(self) -> pd.DataFrame:
        metrics = None if self.overview else self.audit.metric
        table = self.audit.disparities(metrics, correction="holm" if self.holm else None)
        return table[
            ["value", "difference", "ratio", "ratio_low", "ratio_high", "p_value", "verdict"]
        ]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        names = (
            metric_names(comparison.study.outcome is not None)
            if self.overview
            else [comparison.state.metric]
        )
        return [estimates.disparities(comparison.at(metric=name), self.mode) for name in names]


def _covariate(view: View, _: str, name: object) -> str | None:
    return None if name is None else view.audit._now.study.covariate(name)[0].name


def _delta(view: View, name: str, value: object) -> bool:
    if switch().check(view, name, value):
        view.audit._now.study.need_outcome("Δ")
    return bool(value)


class Strata(ChartView):
    """The audit's metric within each stratum of the covariate `by`; or Δ, with `delta=True`.

    Examples
    --------
    >>> fw.Strata(audit, by="priors_count")
    <Strata>
    """

    by = Option(None, _covariate)
    delta = Option(False, _delta)

    def odds_ratio_chart(self, covariates: list[str] | None = None) -> "Chart":
        """`Audit.adjusted` for the audit's metric as an Altair chart; by default, all covariates.

        Examples
        --------
        >>> chart = fw.Strata(audit).odds_ratio_chart(["age", "sex", "priors_count"])
        """
        comparison = self.audit._now
        names = (
            [factor.name for factor in comparison.study.covariates]
            if covariates is None
            else covariates
        )
        table = self.audit.adjusted(comparison.state.metric, names)
        return to_altair([estimates.odds_ratios(comparison, table)], self._title(comparison))

    @property
    def _by(self) -> str:
        return str(self.by or self.audit._now.study.covariates[0].name)

    def _lead(self, comparison: Comparison) -> str:
        return sentences.impact_lead(comparison) if self.delta else super()._lead(comparison)

    def _table(self) -> pd.DataFrame:
        if self.delta:
            return self.audit.impact(by=self._by)[["mean", "delta", "low", "high", "p_value"]]
        table = self.audit.disparities(self.audit.metric, by=self._by)
        return table[["value", "low", "high", "difference", "p_value"]]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return (
            estimates.stratum_deltas(comparison, self._by)
            if self.delta
            else [estimates.strata(comparison, self._by)]
        )


def _shares(view: View, name: str, hidden: Any) -> Any:
    if not isinstance(hidden, Mapping):
        return number(name, hidden, 0, 0.99)
    grouping = view.audit._now.grouping
    return {grouping.key(grouping.find(g)): number(name, s, 0, 0.99) for g, s in hidden.items()}


def _shares_to_json(hidden: Any, view: View) -> Any:
    if not isinstance(hidden, Mapping):
        return hidden
    comparison = view.audit._now
    known = {
        comparison.grouping.key(codes): comparison.grouping.labels(codes)
        for codes in comparison.grouping.buckets
    }
    return [[known[group], share] for group, share in hidden.items() if group in known]


def _shares_from_json(hidden: Any, view: View) -> Any:
    if not isinstance(hidden, list):
        return hidden
    grouping = view.audit._now.grouping
    return {grouping.key(grouping.find_labels(labels)): share for labels, share in hidden}


class LabelBias(ChartView):
    """The rates if some recorded negatives were really positive.

    `hidden` is that share: one number, or a dict by group.

    Examples
    --------
    >>> fw.LabelBias(audit, hidden={"Caucasian": 0.2, "African-American": 0.1})
    <LabelBias>
    """

    hidden = Option(0.1, _shares, to_json=_shares_to_json, from_json=_shares_from_json)

    @property
    def _metric(self) -> str:
        return str(self.audit.metric if self.audit.metric in AFFECTED else AFFECTED[0])

    def _lead(self, comparison: Comparison) -> str:
        return f"As recorded: {sentences.metric_lead(comparison, self._metric)}"

    def _table(self) -> pd.DataFrame:
        # Through JSON, to leave out the groups of a grouping that is no longer in force.
        return self.audit.label_bias(_shares_from_json(_shares_to_json(self.hidden, self), self))

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [estimates.label_bias(comparison, self._table(), self._metric)]
