"""The R package's three plots, as Altair charts that hold aggregates and no rows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fairwidgets.charts.palette import style_of
from fairwidgets.core.arrays import Floats, floats, thin
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import merge
from fairwidgets.core.metrics import METRICS

if TYPE_CHECKING:
    import altair as alt

_POINTS = 200
_WIDTH = 420


def ratio_bars(comparison: Comparison, ratios: Floats, title: str) -> "alt.LayerChart":
    import altair as alt

    rows = [
        {"group": label, "ratio": ratio}
        for label, ratio in zip(comparison.labels, ratios.tolist(), strict=True)
        if not np.isnan(ratio)
    ]
    bars = (
        _chart(rows)
        .mark_bar()
        .encode(
            alt.X("ratio:Q", title=title),
            alt.Y("group:N", title=None, scale=alt.Scale(domain=comparison.labels)),
            alt.Color("group:N", scale=_scale(comparison, "color"), legend=None),
            tooltip=["group:N", alt.Tooltip("ratio:Q", format=".3f")],
        )
    )
    return alt.LayerChart(layer=[bars, _rule("ratio", 1)], width=_WIDTH)


def densities(comparison: Comparison, with_cutoff: bool) -> "alt.LayerChart":
    """Gaussian kernel densities with Silverman's bandwidth, folded back at the scale's ends."""
    import altair as alt
    from scipy import ndimage

    low, high = comparison.scale.span
    edges = np.linspace(low, high if high > low else low + 1, _POINTS + 1)
    step, middles = edges[1] - edges[0], (edges[:-1] + edges[1:]) / 2
    rows = []
    for label, split in zip(comparison.labels, comparison.splits, strict=True):
        everyone = merge([split.negatives, split.positives])
        counts = floats(np.histogram(everyone.scores.clip(low, high), edges)[0])
        deviation = np.sqrt(everyone.moments[1])
        quartile_range = np.ptp(everyone.quantiles(floats([0.25, 0.75])))
        bandwidth = (
            0.9 * (min(deviation, quartile_range / 1.34) or deviation) * counts.sum() ** -0.2
        )
        smooth = ndimage.gaussian_filter1d(counts, max(bandwidth / step, 1), mode="reflect")
        rows += _points(label, score=middles, density=smooth / (counts.sum() * step))
    lines = _lines(comparison, rows).encode(
        alt.X("score:Q", title=comparison.state.model, scale=alt.Scale(zero=False)),
        alt.Y("density:Q", title="Density"),
    )
    marks = [_rule("score", float(comparison.cutoffs[0]))] if with_cutoff else []
    return alt.LayerChart(layer=[lines, *marks], width=_WIDTH, height=240)


def roc_curves(comparison: Comparison) -> "alt.LayerChart":
    import altair as alt

    cells = comparison.counts_across(thin(comparison.scale.stops, _POINTS)[::-1]).weight
    rows = []
    for label, fpr, tpr in zip(
        comparison.labels, *(METRICS[name].value(cells) for name in ("fpr", "tpr")), strict=True
    ):
        if not np.isnan(fpr + tpr).any():
            rows += _points(label, fpr=fpr, tpr=tpr, step=floats(range(len(fpr))))
    axes = alt.X("fpr:Q", title="False positive rate"), alt.Y("tpr:Q", title="True positive rate")
    chance = _chart([{"fpr": 0, "tpr": 0}, {"fpr": 1, "tpr": 1}]).mark_line(color="#bbb", size=1)
    curves = _lines(comparison, rows).encode(*axes, order="step:Q")
    return alt.LayerChart(layer=[curves, chance.encode(*axes)], width=320, height=320)


def _points(label: str, **columns: Floats) -> list[dict[str, Any]]:
    rows = floats(list(columns.values())).T.tolist()
    return [{"group": label, **dict(zip(columns, row, strict=True))} for row in rows]


def _chart(rows: list[dict[str, Any]]) -> "alt.Chart":
    import altair as alt

    # A plain dict skips Altair's row limit, and its check of every row against the schema.
    return alt.Chart({"values": rows})


def _lines(comparison: Comparison, rows: list[dict[str, Any]]) -> "alt.Chart":
    import altair as alt

    lines: alt.Chart = _chart(rows).mark_line()
    return lines.encode(
        alt.Color("group:N", title=None, scale=_scale(comparison, "color")),
        alt.StrokeDash("group:N", title=None, scale=_scale(comparison, "dash")),
        tooltip="group:N",
    )


def _scale(comparison: Comparison, look: str) -> "alt.Scale":
    """Each group in the colour, or the dash, that it has in every view."""
    import altair as alt

    styles = [getattr(style_of(rank), look) for rank in comparison.ranks]
    return alt.Scale(domain=comparison.labels, range=styles)


def _rule(field: str, value: float) -> "alt.Chart":
    rule: alt.Chart = _chart([{field: value}]).mark_rule(strokeDash=[4, 3])
    return rule.encode(x=f"{field}:Q")
