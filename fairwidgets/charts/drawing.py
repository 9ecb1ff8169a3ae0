"""Fill a template with figures, and hand it to Altair."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fairwidgets.charts.templates import DATASETS, DEFAULTS, LOOK, TEMPLATES, Spec, fill, records
from fairwidgets.core.comparison import Comparison

if TYPE_CHECKING:
    import altair as alt

    Chart = alt.LayerChart | alt.ConcatChart

Rows = Iterable[Mapping[str, Any]]
NEUTRAL = 7  # The rank of the grey in the palette.


def series_of(c: Comparison, groups: Iterable[int] | None = None) -> dict[str, int]:
    """Each group's label, and the rank by size that fixes its colour."""
    ranks = {codes: rank for rank, codes in enumerate(c.grouping.by_size)}
    chosen = range(len(c.groups)) if groups is None else groups
    return {c.labels[group]: ranks[c.groups[group]] for group in chosen}


def panel(template: str, series: Mapping[str, int], data: Mapping[str, Rows], **given: Any) -> Spec:
    def cycled(name: str) -> list[Any]:
        return [LOOK[name][rank % len(LOOK[name])] for rank in series.values()]

    values = {name: {"values": records(data.get(name, ()))} for name in DATASETS}
    look = {
        "groups": list(series),
        "colors": cycled("light"),
        "shapes": cycled("shapes"),
        "dashes": cycled("dashes"),
        "ink": "#1c2128",
        "muted": "#59636e",
        "legend": {"title": None, "orient": "top", "columns": 4, "symbolOpacity": 1},
        "width": 420,
    }
    spec: Spec = fill(TEMPLATES[template], DEFAULTS | look | values | given)
    spec["layer"] = [layer for layer in spec["layer"] if layer["data"]["values"]] or spec["layer"]
    if "legend" in given and given["legend"] is None:
        for layer in spec["layer"]:
            _paint(layer, look)
    return spec


def _paint(layer: Spec, look: Spec) -> None:
    """Put colours and shapes in the rows, so that a chart placed beside this one keeps its own.

    Vega-Lite merges neighbours' scales, and one that has no legend would hide the other's.
    """
    layer["encoding"].pop("strokeDash", None)
    for channel in layer["encoding"].keys() & {"color", "shape"}:
        styles = dict(zip(look["groups"], look[f"{channel}s"], strict=True))
        layer["encoding"][channel] = {"field": channel, "type": "nominal", "scale": None}
        for row in layer["data"]["values"]:
            row[channel] = styles[row["group"]]


def to_altair(panels: Sequence[Spec], title: str) -> "Chart":
    import altair as alt

    if len(panels) == 1:
        single: alt.LayerChart = alt.LayerChart.from_dict(panels[0] | {"title": title})
        return single
    narrow = [spec | {"width": 300} for spec in panels]
    several: alt.ConcatChart = alt.ConcatChart.from_dict(
        {"concat": narrow, "columns": 2, "title": title}
    )
    return several


def score_axis(c: Comparison, title: str) -> Spec:
    return {"x_title": title, "x_domain": c.scale.stops[[0, -1]].tolist()}


def cutoff_rules(c: Comparison) -> list[Spec]:
    return [] if c.study.decided else [{"x": cutoff} for cutoff in sorted(set(c.cutoffs.tolist()))]
