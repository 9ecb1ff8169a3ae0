"""The impossibility result, on the audit's own rates."""

from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.charts.figure import Figure, Row, direct_labels, metric_axis, series_of
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.alternatives.trade_off import (
    STRATEGIES,
    TIED,
    forced,
    slope,
    trade_off,
)
from fairwidgets.text import rounding, sentences
from fairwidgets.widgets.options import switch
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Need, Tab

LEAD = (
    "{own} of {focus} {were_positive}, against {base} of {reference}. Unless those are equal, a "
    "score that flags anyone wrongly cannot give both the same PPV, FPR and FNR."
)
LEAD_ALONE = "The trade-off is between two groups, and only one is chosen."
HEIGHT = 330
LABEL = "False positive rate against false negative rate"
TIP = "{group}: FNR {fnr}, FPR {fpr}, PPV {ppv}"
# The shaded wedges hold the rates at which PPV is this close to the reference's.
WEDGES = (0.125, 0.1, 0.05)


class TradeOff(ChartView):
    """The impossibility result, the three strategies, and per-group cutoffs that equalize.

    With `show_impact=False` it leaves out Δ, for a class that has not met it yet.

    Examples
    --------
    >>> fw.TradeOff(audit)
    <TradeOff>
    """

    _listing = Listing(
        "The trade-off",
        question="Why the criteria cannot all hold",
        tab=Tab.ALTERNATIVES,
        place=1,
        needs=(Need.OUTCOME, Need.ERRORS),
    )

    show_impact = switch(True)

    def _lead(self, comparison: Comparison) -> str:
        if comparison.focus == comparison.reference:
            return LEAD_ALONE
        digits = rounding.metric_digits(comparison, "prevalence")
        own, base = map(digits.value, comparison.values("prevalence")[comparison.pair])
        return sentences.of_pair(comparison, sentences.say(comparison, LEAD, own=own, base=base))

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        table = trade_off(comparison)[["gives_up", *TIED, "possible", "reached"]]
        return table.assign(**{name: table[name].where(table[name].between(0, 1)) for name in TIED})

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        prevalences, labels = comparison.values("prevalence").tolist(), comparison.labels
        rates = {
            group: {name: float(comparison.values(name)[group]) for name in TIED}
            for group in comparison.pair
        }
        kept, prevalence = rates[comparison.reference], prevalences[comparison.focus]
        regions = [
            {"group": labels[comparison.focus], "delta": delta, "x": fnr}
            | {"low": _fpr_at(fnr, prevalence, kept["ppv"] + delta)}
            | {"high": _fpr_at(fnr, prevalence, kept["ppv"] - delta)}
            for delta in WEDGES
            for fnr in (0, 1)
        ]
        rows: list[Row] = [
            {"group": labels[group], "order": fnr, "x": fnr}
            | {"y": _fpr_at(fnr, prevalences[group], kept["ppv"])}
            for group in comparison.pair
            for fnr in (0, 1)
        ]
        forms = {name: rounding.metric_digits(comparison, name).value for name in TIED}
        points = [
            {"group": labels[group], "x": own["fnr"], "y": own["fpr"]}
            | {
                "tip": TIP.format(
                    group=labels[group], **{name: forms[name](own[name]) for name in TIED}
                )
            }
            for group, own in rates.items()
        ]
        targets = []
        for strategy, given_up in STRATEGIES.items():
            target = kept | {given_up: forced(given_up, prevalence, **kept)}
            if 0 <= target[given_up] <= 1:
                targets.append({"text": strategy, "x": target["fnr"], "y": target["fpr"]})
        data: dict[str, list[Any]] = {
            "regions": regions,
            "rows": rows,
            "points": points,
            "targets": targets,
        }
        x, y = metric_axis(METRICS["fnr"]), metric_axis(METRICS["fpr"])
        # Each line is named where it enters the plot.
        starts = [
            {"group": row["group"], "x": 1 - 1 / max(row["y"], 1), "y": min(row["y"], 1)}
            for row in rows[::2]
        ]
        data["labels"] = direct_labels(starts, x, y)
        series = series_of(comparison, comparison.pair)
        return [Figure("plane", LABEL, series, x, y, data, height=HEIGHT, has_key=False)]


def _fpr_at(fnr: float, prevalence: float, ppv: float) -> float:
    """Equation 2.6. What rises above the plot is clipped, and so need only be finite."""
    return float(np.minimum(slope(prevalence, float(np.clip(ppv, 1e-6, 1))), 1e4)) * (1 - fnr)
