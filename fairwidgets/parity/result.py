"""What a parity function returns: R's table and plots, and the audit behind them."""

from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.charts.palette import style_of
from fairwidgets.core.arrays import divide, floats
from fairwidgets.core.results.gaps.metric_table import metrics
from fairwidgets.core.tables import flat_index
from fairwidgets.parity import plots
from fairwidgets.text import sentences, setting
from fairwidgets.text.blocks import Block, as_html, as_text, figure

if TYPE_CHECKING:
    import altair as alt

# For each function: our column, and R's names for the first two rows of its table.
_ROWS = {
    "dem_parity": ("flagged", "Positively classified", "Demographic Parity"),
    "prop_parity": ("selection_rate", "Proportion", "Proportional Parity"),
    "equal_odds": ("tpr", "Sensitivity", "Equalized odds"),
    "pred_rate_parity": ("ppv", "Precision", "Predictive Rate Parity"),
    "acc_parity": ("accuracy", "Accuracy", "Accuracy Parity"),
    "fnr_parity": ("fnr", "FNR", "FNR Parity"),
    "fpr_parity": ("fpr", "FPR", "FPR Parity"),
    "npv_parity": ("npv", "NPV", "NPV Parity"),
    "spec_parity": ("tnr", "Specificity", "Specificity Parity"),
    "mcc_parity": ("mcc", "MCC", "MCC Parity"),
    "roc_parity": ("auc", "ROC AUC", "ROC AUC Parity"),
}


class ParityResult:
    """One metric across groups. Moving the audit later does not change the table or the plots.

    Attributes
    ----------
    metric
        Three rows (the value, its ratio to the base group's, the group size) and a column per
        group, the base first. An undefined value is NaN.
    metric_plot
        An Altair bar chart of the ratios.
    probability_plot
        Each group's density of `probs`, with the cutoff marked. None for `preds`.
    roc_plot
        Each group's ROC curve. None except from `roc_parity`.
    audit
        The same data as an `Audit`. Display it to explore, or ask it for intervals.

    Examples
    --------
    >>> result = fw.parity.fpr_parity(fw.datasets.compas(), "two_year_recid", "sex",
    ...                               "decile_score", cutoff=4, base="Male")
    >>> result.metric.round(2)
                   Male   Female
    FPR            0.32     0.32
    FPR Parity     1.00     0.99
    Group size  5819.00  1395.00
    >>> result.audit.metric
    'fpr'
    """

    def __init__(self, audit: Audit, function: str) -> None:
        self._column, *titles = _ROWS[function]
        audit.metric = "selection_rate" if self._column == "flagged" else self._column
        self.audit, self._compared = audit, coordinator_of(audit).comparison
        table = metrics(self._compared)
        values = floats(table[self._column])
        self._ratios, self._title = divide(values, values[0]), titles[1]
        self.metric = pd.DataFrame(
            np.stack([values, self._ratios, floats(table["n"])]),
            index=[*titles, "Group size"],
            columns=flat_index(self._compared.keys, None),
        )

    @cached_property
    def metric_plot(self) -> "alt.LayerChart":
        return plots.ratio_bars(self._compared, self._ratios, self._title)

    @cached_property
    def probability_plot(self) -> "alt.LayerChart | None":
        if self._compared.study.decided:
            return None
        return plots.densities(self._compared, with_cutoff=self._column != "auc")

    @cached_property
    def roc_plot(self) -> "alt.LayerChart | None":
        return plots.roc_curves(self._compared) if self._column == "auc" else None

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks(), self._bars())

    def _blocks(self) -> list[Block]:
        comparison = self._compared
        forms = [",.0f" if self._column == "flagged" else ".3f", ".3f", ",.0f"]
        cells = [
            [figure(value, form) for value in row]
            for row, form in zip(self.metric.to_numpy(), forms, strict=True)
        ]
        rule = "" if self._column == "auc" else f"{setting.rule(comparison)}."
        heading = f"{self._title}, against {comparison.labels[0]}."
        blocks: list[Block] = [
            sentences.joined(heading, rule, setting.exclusions(comparison)),
            pd.DataFrame(cells, index=self.metric.index, columns=comparison.labels),
        ]
        if np.isnan(self._ratios).any():
            blocks.append("A dash is undefined: it would divide by zero.")
        return blocks

    def _bars(self) -> str:
        """The ratios in plain HTML, which needs neither scripts nor a network."""
        shown = np.nan_to_num(self._ratios)
        low, high = min(shown.min(), 0), max(shown.max(), 1)

        def share(length: float) -> str:
            return f"{length / (high - low):.1%}"

        parity = f"position:absolute;left:{share(1 - low)};height:100%;border-left:1px dashed"
        rows = [
            f'<span style="text-align:right">{escape(label)}</span>'
            f'<div style="position:relative;padding:3px 0"><div style="{parity}"></div>'
            f'<div style="margin-left:{share(min(length, 0) - low)};width:{share(abs(length))};'
            f'height:1.1em;background:{style_of(rank).color}"></div></div>'
            f"<span>{figure(ratio, '.2f')}</span>"
            for label, rank, ratio, length in zip(
                self._compared.labels, self._compared.ranks, self._ratios, shown, strict=True
            )
        ]
        grid = "display:grid;grid-template-columns:auto 1fr auto;column-gap:.7em;max-width:36em"
        return f'<div style="{grid};align-items:center">{"".join(rows)}</div>'
