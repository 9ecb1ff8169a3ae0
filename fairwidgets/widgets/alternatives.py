"""Views of what another cutoff, or another model, would do."""

from collections.abc import Sequence

import pandas as pd

from fairwidgets.charts import curves
from fairwidgets.charts.templates import Spec
from fairwidgets.core.arrays import thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, number, one_of
from fairwidgets.core.metrics import CUTOFF_METRICS
from fairwidgets.text import sentences
from fairwidgets.widgets.view import ChartView, Option, choice

_SWEPT = [name for name in CUTOFF_METRICS if name != "prevalence"]


def _metrics(_: object, name: str, metrics: str | Sequence[str]) -> list[str]:
    given = [metrics] if isinstance(metrics, str) else metrics
    if not isinstance(given, Sequence) or not given:
        raise InputError(f"{name} must be a list of metrics, such as ['fpr', 'fnr'].")
    return [one_of("metric that follows the cutoff named", each, _SWEPT) for each in given]


class CutoffSweep(ChartView):
    """`metrics` across all cutoffs, and the expected cost. Dragging in a chart sets the cutoff.

    `cost_ratio` is the cost of a false positive, where a false negative costs 1.

    Examples
    --------
    >>> fw.CutoffSweep(audit, metrics=["fpr", "fnr"], cost_ratio=2.6)
    <CutoffSweep>
    """

    metrics = Option(("ppv", "fpr", "fnr"), _metrics)
    cost_ratio = Option(1.0, lambda _, name, value: number(name, value, 0))

    @property
    def _names(self) -> list[str]:
        return ["selection_rate"] if self.audit._now.study.outcome is None else list(self.metrics)

    def _table(self) -> pd.DataFrame:
        return self.audit.sweep(thin(self.audit._now.scale.stops, 11).tolist())[self._names]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        panels = [curves.by_cutoff(comparison, name) for name in self._names]
        return (
            panels
            if comparison.study.outcome is None
            else [*panels, curves.cost(comparison, self.cost_ratio)]
        )


class TradeOff(ChartView):
    """The impossibility result, the three strategies, and per-group cutoffs that equalize.

    Examples
    --------
    >>> fw.TradeOff(audit)
    <TradeOff>
    """

    def _lead(self, comparison: Comparison) -> str:
        return (
            f"{sentences.metric_lead(comparison, 'prevalence')} Unless those are equal, a score that makes "
            "mistakes cannot give both the same PPV, FPR and FNR."
        )

    def _table(self) -> pd.DataFrame:
        return self.audit.trade_off()[["gives_up", "fpr", "fnr", "ppv", "possible", "reached"]]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [curves.plane(comparison)]


class RocCurves(ChartView):
    """A curve per group with its operating point and AUC. `curve` is "roc" or "precision_recall".

    Examples
    --------
    >>> fw.RocCurves(audit, curve="precision_recall")
    <RocCurves>
    """

    curve = choice("roc", "precision_recall")

    def _lead(self, comparison: Comparison) -> str:
        return sentences.metric_lead(comparison, "auc")

    def _table(self) -> pd.DataFrame:
        return self.audit.disparities("auc")[["value", "low", "high", "note"]]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [curves.roc(comparison, self.curve)]


class ModelComparison(ChartView):
    """Several models side by side, and their accuracy against disparity at every cutoff.

    Examples
    --------
    >>> both = fw.Audit(fw.datasets.compas(), score=["decile_score", "priors_count"],
    ...                 outcome="two_year_recid", group="race")
    >>> fw.ModelComparison(both)
    <ModelComparison>
    """

    def _lead(self, comparison: Comparison) -> str:
        return f"With {comparison.state.model}: {sentences.metric_lead(comparison, comparison.state.metric)}"

    def _table(self) -> pd.DataFrame:
        return self.audit.compare_models()[
            ["cutoff", "accuracy", "auc", "fpr", "fnr", "ppv", "gap"]
        ]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [
            curves.models(
                comparison, comparison.state.metric if comparison.state.metric in _SWEPT else "fpr"
            )
        ]
