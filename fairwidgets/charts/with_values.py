"""Figures as one plain Altair chart, which holds its own data."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from fairwidgets.charts.families import FAMILIES, AxisInputs, Inputs, RowInputs
from fairwidgets.charts.figure import LETTER_WIDTH, Axis, Figure
from fairwidgets.charts.palette import COLORS, INKS, style_of
from fairwidgets.core.tables import records

Chart = alt.LayerChart | alt.VConcatChart

_WIDTH_ALONE, _WIDTH_IN_PAIRS = 420, 300


def draw(figures: Sequence[Figure], title: str) -> Chart:
    if len(figures) == 1:
        return _panel(figures[0], width=_WIDTH_ALONE, title=title)
    panels = [_panel(figure, width=_WIDTH_IN_PAIRS) for figure in figures]
    # Merged across panels, the key would fade to the opacity of the intervals' bands.
    looks: dict[str, Any] = dict.fromkeys(["color", "shape", "strokeDash"], "independent")
    apart = alt.Resolve(scale=alt.ScaleResolveMap(**looks))
    # Not a wrapping ConcatChart: `chart | other` would put the other inside its grid.
    pairs = [panels[start : start + 2] for start in range(0, len(panels), 2)]
    rows = [alt.HConcatChart(hconcat=pair, resolve=apart) for pair in pairs]
    return alt.VConcatChart(vconcat=rows, title=title, resolve=apart)


def _panel(figure: Figure, width: int, **frame: Any) -> alt.LayerChart:
    styles, inks = [style_of(series.rank) for series in figure.series], INKS["light"]
    x = _axis(figure.x)
    if figure.family != "strata" and len(figure.x.domain) > 2:
        x = replace(x, range=np.linspace(0, width, len(figure.x.domain)).tolist())
    inputs = Inputs(
        data=lambda name: alt.NamedData(name),
        x=x,
        y=_axis(figure.y),
        groups=[series.label for series in figure.series],
        colors=[style.color for style in styles],
        shapes=[style.shape for style in styles],
        dashes=[style.dash for style in styles],
        key={"columns": 3} if figure.has_key else None,
        palette=json.dumps(COLORS["light"]),
        rows=RowInputs(),
        stratum_labels=_stratum_labels(figure, width),
        **inks,
    )
    layers = FAMILIES[figure.family](inputs)
    layers = [layer for layer in layers if figure.data.get(layer.data.name)] or layers
    # Rows go in last, and as plain dicts: Altair would spend seconds checking each one.
    rows = {name: {"values": records(rows)} for name, rows in figure.data.items()}
    for layer in layers:
        layer.data = rows.get(layer.data.name, {"values": []})
    view = alt.ViewBackground(stroke=None)
    return alt.LayerChart(layer=layers, width=width, height=figure.height, view=view, **frame)


def _stratum_labels(figure: Figure, width: int) -> dict[str, Any]:
    longest = max((len(str(name)) for name in figure.x.domain), default=0)
    is_crowded = LETTER_WIDTH * (longest + 1) * len(figure.x.domain) > width
    return {"labelAngle": -90 if is_crowded else 0}


def _axis(axis: Axis) -> AxisInputs:
    values = list(axis.values) if axis.values else alt.Undefined
    return AxisInputs(
        axis.title, list(axis.domain), values, axis.tick_count, json.dumps(axis.format)
    )
