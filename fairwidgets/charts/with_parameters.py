"""Each family over named data sets and parameters, as the build hands it to the page."""

from dataclasses import replace
from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from fairwidgets.charts.families import FAMILIES, AxisInputs, Inputs, RowInputs
from fairwidgets.core.counts.percentile_axis import MOST_BARS
from fairwidgets.core.schema import Json

# Vega-Lite takes a range as a list of expressions, but not as one. No live key is longer than this.
MOST_SERIES = 20
_ALONG_SCORE = ("curves", "histograms")


def vega_lite_specs() -> dict[str, Json]:
    # Vega-Lite compiles a parameter as an axis's title, though its schema does not say so.
    with debug_mode(False):
        return {name: _spec(name) for name in FAMILIES}


def _spec(family: Any) -> Json:
    parameters: dict[str, Any] = {}

    def parameter(name: str, value: Any = None) -> alt.ExprRef:
        parameters[name] = alt.param(name=name, value=value)
        return alt.ExprRef(name)

    def each_of(name: str) -> list[alt.ExprRef]:
        parameter(name, [])
        return [alt.ExprRef(f"{name}[{position}]") for position in range(MOST_SERIES)]

    def axis(name: str) -> AxisInputs:
        title, domain, values, tick_count, form = (
            parameter(f"{name}_{part}")
            for part in ("title", "domain", "values", "tick_count", "format")
        )
        return AxisInputs(title, domain, values, tick_count, form.expr)

    # The numbers of the domain are evenly spaced. Vega ignores the places that are left over.
    places = [
        alt.ExprRef(f"width * min(1, {position} / (length(x_domain) - 1))")
        for position in range(MOST_BARS + 1)
    ]
    inputs = Inputs(
        data=lambda name: alt.NamedData(name),
        x=replace(axis("x"), range=places) if family in _ALONG_SCORE else axis("x"),
        y=axis("y"),
        groups=parameter("groups"),
        colors=each_of("colors"),
        shapes=each_of("shapes"),
        dashes=each_of("dashes"),
        key={
            "columns": parameter("key_columns"),
            "values": parameter("key_labels"),
            "labelLimit": parameter("key_label_limit"),
            # A long name loses its middle, since its end may say that the group is small.
            "labelExpr": f"truncate(datum.label, {parameter('key_letters').expr}, 'center')",
        },
        palette=parameter("palette").expr,
        rows=RowInputs(
            parameter("is_stacked").expr,
            *map(parameter, ["name_dy", "figures_dx", "figures_dy", "figures_align", "name_limit"]),
        ),
        stratum_labels={
            "labelAngle": parameter("stratum_angle"),
            "labelAlign": parameter("stratum_align"),
            "labelBaseline": parameter("stratum_baseline"),
            "labelLimit": parameter("stratum_limit"),
        },
        paper=parameter("paper"),
        ink=parameter("ink"),
        muted=parameter("muted"),
        line=parameter("line"),
    )
    # The page sets the size, and a fixed margin, so that nothing moves when the data does.
    chart = alt.LayerChart(
        layer=FAMILIES[family](inputs),
        width=1,
        height=1,
        autosize="none",
        background="transparent",
        view=alt.ViewBackground(stroke=None),
        # The chart is labelled as a whole, and has a table.
        config=alt.Config(aria=False),
    )
    with alt.theme.enable("none"):
        spec: Json = chart.add_params(*parameters.values()).to_dict(validate=False)
    return spec
