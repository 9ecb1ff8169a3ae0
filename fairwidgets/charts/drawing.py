"""Fill a template with figures, and hand it to Altair."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fairwidgets.charts.templates import DATASETS, DEFAULTS, LOOK, TEMPLATES, Spec, fill, records
from fairwidgets.core.comparison import Comparison

if TYPE_CHECKING:
    import altair as alt

    Chart = alt.LayerChart | alt.VConcatChart

Rows = Iterable[Mapping[str, Any]]
NEUTRAL = 7  # The rank of the grey in the palette.
_AS_GIVEN = {"scale": None, "legend": None}


def series_of(comparison: Comparison, groups: Iterable[int] | None = None) -> dict[str, int]:
    """Each group's label, and the rank by size that fixes its colour."""
    ranks = {codes: rank for rank, codes in enumerate(comparison.grouping.by_size)}
    chosen = range(len(comparison.groups)) if groups is None else groups
    return {comparison.labels[group]: ranks[comparison.groups[group]] for group in chosen}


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
        "legend": {"title": None, "orient": "top", "columns": 3, "symbolOpacity": 1},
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
        layer["encoding"][channel] = {"field": channel, "type": "nominal"} | _AS_GIVEN
        for row in layer["data"]["values"]:
            row[channel] = styles[row["group"]]


def to_altair(panels: Sequence[Spec], title: str) -> "Chart":
    import altair as alt

    def layered(spec: Spec, **frame: Any) -> alt.LayerChart:
        # Rows go in last: `from_dict` would spend seconds checking each against the schema.
        layers = [alt.Chart.from_dict(each | {"data": {"values": []}}) for each in spec["layer"]]
        for layer, given in zip(layers, spec["layer"], strict=True):
            layer.data = given["data"]
        return alt.LayerChart(
            layer=layers, **{"width": spec["width"], "height": spec["height"]} | frame
        )

    if len(panels) == 1:
        return layered(panels[0], title=title)
    narrow = [
        layered(_with_legend(spec, not index), width=300) for index, spec in enumerate(panels)
    ]
    # Merged across panels, the legend would fade to the opacity of the intervals' bands.
    apart = alt.Resolve(scale=alt.ScaleResolveMap(color="independent", shape="independent"))
    # Not a wrapping ConcatChart: `chart | other` would put the other inside its grid.
    pairs = [narrow[start : start + 2] for start in range(0, len(narrow), 2)]
    rows = [alt.HConcatChart(hconcat=pair, resolve=apart) for pair in pairs]
    return alt.VConcatChart(vconcat=rows, title=title, resolve=apart)


def _with_legend(spec: Spec, is_shown: bool) -> Spec:
    for layer in () if is_shown else spec["layer"]:
        for channel in layer["encoding"].keys() & {"color", "shape"}:
            layer["encoding"][channel]["legend"] = None
    return spec


def score_axis(comparison: Comparison, title: str) -> Spec:
    return {"x_title": title, "x_domain": comparison.scale.stops[[0, -1]].tolist()}


def cutoff_rules(comparison: Comparison) -> list[Spec]:
    return (
        []
        if comparison.study.decided
        else [{"x": cutoff} for cutoff in sorted(set(comparison.cutoffs.tolist()))]
    )
