"""Every chart, written once in Altair.

A family is a function of its `Inputs`. `.chart()` gives it a figure's values. The build gives it
named data sets and parameters, which the page then fills. Users' text only ever enters data,
domains and titles, and never an expression.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import altair as alt

from fairwidgets.charts.figure import Family
from fairwidgets.charts.palette import SHAPES

_KEY_LOOK: dict[str, Any] = {
    "orient": "top",
    "offset": 10,
    "rowPadding": 4,
    "columnPadding": 14,
    "labelFontSize": 12.5,
    "labelLimit": 400,
    "symbolOpacity": 1,
    "symbolStrokeWidth": 0,
}
_LINES_IN_KEY = {
    "symbolType": "stroke",
    "symbolStrokeWidth": 2,
    "symbolSize": 500,
    "clipHeight": 13,
}


@dataclass(frozen=True)
class AxisInputs:
    title: Any
    domain: Any
    values: Any
    tick_count: Any
    # An expression for the format of the ticks.
    format: str
    # Where each of the domain's numbers is drawn, if there may be more than two.
    range: Any = alt.Undefined


@dataclass(frozen=True)
class RowInputs:
    """Where the text of a row of estimates goes. With little room it is stacked above the line."""

    # An expression.
    is_stacked: str = "false"
    name_dy: Any = 0
    figures_dx: Any = 12
    figures_dy: Any = 0
    figures_align: Any = "left"
    name_limit: Any = 0


@dataclass(frozen=True)
class Inputs:
    """Each is a value, or a reference to the parameter that will hold it."""

    data: Callable[[str], Any]
    x: AxisInputs
    y: AxisInputs
    # The series' labels, and the colour, shape and dash of each.
    groups: Any
    colors: Any
    shapes: Any
    dashes: Any
    # Properties of the key; None for no key.
    key: dict[str, Any] | None
    # An expression for the colours that ranks pick from.
    palette: str
    rows: RowInputs
    # How the names of strata are turned, so that every one has room.
    stratum_labels: dict[str, Any]
    paper: Any
    ink: Any
    muted: Any
    line: Any

    def layer(self, data: str) -> alt.Chart:
        return alt.Chart(self.data(data))

    @property
    def color(self) -> alt.Color:
        scale = alt.Scale(domain=self.groups, range=self.colors)
        return alt.Color("group:N", scale=scale, legend=self._legend)

    @property
    def shape(self) -> alt.Shape:
        scale = alt.Scale(domain=self.groups, range=self.shapes)
        return alt.Shape("group:N", scale=scale, legend=self._legend)

    @property
    def dash(self) -> alt.StrokeDash:
        scale = alt.Scale(domain=self.groups, range=self.dashes)
        return alt.StrokeDash("group:N", scale=scale, legend=self._legend)

    def across(self, field: str, **scale: Any) -> alt.X:
        return alt.X(f"{field}:Q", **self._numbers(self.x, scale))

    def up(self, field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", **self._numbers(self.y, {}))

    def names(self, inputs: AxisInputs, **axis: Any) -> dict[str, Any]:
        look: dict[str, Any] = self._axis_look | {
            "labelColor": self.ink,
            "labelFontSize": 12.5,
            "labelPadding": 8,
        }
        return {
            "scale": alt.Scale(domain=inputs.domain),
            "axis": alt.Axis(ticks=False, domain=False, **look, **axis),
        }

    @property
    def _legend(self) -> alt.Legend | None:
        if self.key is None:
            return None
        return alt.Legend(title=None, labelColor=self.ink, **_KEY_LOOK | self.key)

    def _numbers(self, inputs: AxisInputs, scale: dict[str, Any]) -> dict[str, Any]:
        axis = alt.Axis(
            title=inputs.title,
            values=inputs.values,
            tickCount=inputs.tick_count,
            labelExpr=f"format(datum.value, {inputs.format})",
            **self._axis_look,
        )
        placed = alt.Scale(domain=inputs.domain, range=inputs.range, nice=False, **scale)
        return {"scale": placed, "axis": axis}

    @property
    def _axis_look(self) -> dict[str, Any]:
        lines = dict.fromkeys(["gridColor", "domainColor", "tickColor"], self.line)
        labels = {"labelColor": self.muted, "labelFontSize": 11.5, "labelSeparation": 6}
        title = {"titleColor": self.muted, "titleFontSize": 12, "titleFontWeight": "normal"}
        return lines | labels | title


def estimates(inputs: Inputs, scale: str = "linear") -> list[alt.Chart]:
    """A dot and its interval in each row, over an optional band. Each row is its own key."""

    def x(field: str) -> alt.X:
        return inputs.across(field, type=scale, clamp=True)

    rows = _named_rows(inputs)
    color, shape = alt.Color("color:N", scale=None), alt.Shape("shape:N", scale=None)
    band = inputs.layer("band").mark_rect(color=inputs.muted, opacity=0.14)
    return [
        band.encode(x("low"), x2="high:Q"),
        inputs.layer("rules").mark_rule(color=inputs.muted).encode(x("x")),
        rows.mark_rule(strokeWidth=2.5).encode(x("low"), color, x2="high:Q"),
        _dots(rows, 110).encode(x("value"), color, shape),
        *_text_of_rows(inputs, rows),
    ]


def waterfall(inputs: Inputs) -> list[alt.Chart]:
    """A bar in each row, from where the last one ended, with an interval about its own end."""

    def x(field: str) -> alt.X:
        return inputs.across(field, clamp=True)

    rows = _named_rows(inputs)
    bars = rows.mark_bar(size=11, opacity=0.7)
    return [
        inputs.layer("rules").mark_rule(color=inputs.muted).encode(x("x")),
        bars.encode(x("start"), alt.Color("color:N", scale=None), x2="value:Q", tooltip="tip:N"),
        rows.mark_rule(color=inputs.ink, strokeWidth=1.5).encode(x("low"), x2="high:Q"),
        rows.mark_point(color=inputs.ink, filled=True, size=28, opacity=1).encode(x("value")),
        *_text_of_rows(inputs, rows),
    ]


def ratios(inputs: Inputs) -> list[alt.Chart]:
    return estimates(inputs, scale="log")


def spans(inputs: Inputs) -> list[alt.Chart]:
    """As `estimates`, with a ring at a second estimate. It is larger, so that neither is hidden."""
    rings = _named_rows(inputs).mark_point(filled=False, size=210, strokeWidth=2, opacity=1)
    color = alt.Color("color:N", scale=None)
    return [*estimates(inputs), rings.encode(inputs.across("second"), color)]


def curves(inputs: Inputs) -> list[alt.Chart]:
    """A line for each group, with its interval, marked points and the cutoff."""
    position = inputs.across("x"), inputs.up("y")
    guide = inputs.layer("guide").mark_line(color=inputs.muted, strokeDash=[3, 3], clip=True)
    return [
        guide.encode(*position),
        _between(inputs, "rows", opacity=0.14),
        _lines(inputs),
        _cutoffs(inputs),
        _dots(inputs.layer("points"), 80).encode(*position, inputs.color, inputs.shape),
    ]


def strata(inputs: Inputs) -> list[alt.Chart]:
    """Groups side by side within each stratum."""
    names = inputs.names(inputs.x, title=inputs.x.title, **inputs.stratum_labels)
    rows = inputs.layer("rows").encode(
        alt.X("label:N", **names),
        alt.XOffset("group:N", scale=alt.Scale(domain=inputs.groups, paddingOuter=1)),
        inputs.color,
    )
    return [
        rows.mark_rule(strokeWidth=2.5, clip=True).encode(inputs.up("low"), y2="high:Q"),
        _dots(rows, 90).encode(inputs.up("value"), inputs.shape),
    ]


def histograms(inputs: Inputs) -> list[alt.Chart]:
    """Outlined histograms, with the parts that do not overlap shaded."""
    # There are no points to give a group its shape, so the key shows its line.
    inputs = replace(inputs, key=inputs.key and inputs.key | _LINES_IN_KEY)
    shade = inputs.layer("shade").mark_rect(opacity=0.35, clip=True)
    corners = inputs.across("x"), inputs.up("y"), alt.X2("x2:Q"), alt.Y2("y2:Q")
    return [
        shade.encode(*corners, inputs.color, tooltip="tip:N"),
        _lines(inputs),
        _cutoffs(inputs),
    ]


def distributions(inputs: Inputs) -> list[alt.Chart]:
    """A row for each group, one unit high: a histogram, the mean with its interval, and text."""
    inputs, is_stacked = replace(inputs, key=None), inputs.rows.is_stacked

    def either(beside: object, stacked: object) -> str:
        """Text stands beside its row, or above it where there is little room."""
        return f"{is_stacked} ? {stacked} : {beside}"

    def placed(data: str, top: str) -> alt.Chart:
        layer: alt.Chart = inputs.layer(data).transform_calculate(
            base="datum.floor + 0.1", top=f"datum.floor + 0.1 + {top} * ({either(0.8, 0.48)})"
        )
        return layer

    def up(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", scale=alt.Scale(domain=inputs.y.domain, nice=False), axis=None)

    bars = placed("bars", top="datum.height").mark_rect(opacity=0.45)
    means = placed("rows", top="1").encode(up("base"), inputs.color)
    words = inputs.layer("rows").transform_calculate(
        level=f"datum.floor + ({either(0.45, 0.9)})",
        first=either("datum.mean", "''"),
        second=either("datum.gap", "datum.mean + (datum.gap && '. ') + datum.gap"),
    )
    look: dict[str, Any] = {"color": inputs.ink, "fontSize": 12.5}
    names = words.mark_text(
        x=0,
        dx=alt.ExprRef(either(-12, 0)),
        align=alt.ExprRef(either("'right'", "'left'")),
        limit=inputs.rows.name_limit,
        fontWeight=600,
        **look,
    )
    look |= {"x": "width", "dx": inputs.rows.figures_dx, "align": "left"}
    reference = placed("rules", top="1.1").mark_rule(color=inputs.ink, strokeDash=[3, 3])
    return [
        bars.encode(
            inputs.across("x"), up("base"), inputs.color, x2="x2:Q", y2="top:Q", tooltip="tip:N"
        ),
        reference.encode(inputs.across("x"), up("base"), y2="top:Q"),
        means.mark_rule(strokeWidth=2).encode(inputs.across("value"), y2="top:Q"),
        means.mark_rule(strokeWidth=3, clip=True).encode(inputs.across("low"), x2="high:Q"),
        _dots(means, 70).encode(inputs.across("value"), inputs.shape),
        names.encode(up("level"), text="group:N"),
        words.mark_text(dy=-8, fontWeight=600, **look).encode(up("level"), text="first:N"),
        words.mark_text(dy=alt.ExprRef(either(8, 15)), **look).encode(up("level"), text="second:N"),
    ]


def plane(inputs: Inputs) -> list[alt.Chart]:
    """The paper's Figure 5: error rates, and the lines along which PPV is the same."""
    position = inputs.across("x"), inputs.up("y")
    targets = inputs.layer("targets").encode(*position)
    names = targets.mark_text(color=inputs.ink, fontWeight="bold", dx=8, dy=-12)
    probe = inputs.layer("probe").mark_point(size=520, color=inputs.ink, strokeWidth=2.5, clip=True)
    return [
        _between(inputs, "regions", opacity=0.11).encode(detail="delta:N"),
        _lines(inputs),
        names.encode(text="text:N"),
        targets.mark_point(shape="cross", color=inputs.ink, size=24, clip=True),
        _dots(inputs.layer("points"), 150).encode(*position, inputs.color, inputs.shape),
        probe.encode(*position),
        *_labels(inputs),
    ]


def periods(inputs: Inputs) -> list[alt.Chart]:
    """A gap and its interval in each period, over a band. A change parts two level lines."""

    def x(field: str) -> alt.X:
        scale = alt.Scale(domain=inputs.x.domain, nice=False, zero=False)
        look: dict[str, Any] = {"labels": False, "grid": False, "titlePadding": 26}
        axis = inputs.names(inputs.x, title=inputs.x.title, **look)["axis"]
        return alt.X(f"{field}:Q", scale=scale, axis=axis)

    inputs = replace(inputs, key=None)
    band = inputs.layer("band").mark_rect(color=inputs.muted, opacity=0.14, clip=True)
    chosen = inputs.layer("chosen").mark_rect(color=inputs.ink, opacity=0.1)
    rows = inputs.layer("rows").encode(x("x"), inputs.color)
    levels = inputs.layer("levels").mark_rule(strokeWidth=1.5, strokeDash=[5, 3], clip=True)
    # As many names as have room, evenly spaced. None may run off the right-hand edge.
    names = (
        inputs.layer("names")
        .transform_calculate(step="ceil(datum.room * datum.count / width)")
        .transform_filter("datum.x % datum.step == floor((datum.step - 1) / 2)")
        .transform_filter("(1 - (datum.x + 0.5) / datum.count) * width > datum.room / 2 - 14")
        .mark_text(y="height", dy=14, color=inputs.muted, fontSize=11.5)
    )
    return [
        band.encode(x("x"), inputs.up("low"), x2="x2:Q", y2="high:Q"),
        chosen.encode(x("x"), x2="x2:Q"),
        inputs.layer("zero").mark_rule(color=inputs.muted).encode(inputs.up("y")),
        inputs.layer("rules").mark_rule(color=inputs.ink, strokeWidth=1.5).encode(x("x")),
        levels.encode(x("x"), inputs.up("y"), inputs.color, x2="x2:Q"),
        rows.mark_rule(strokeWidth=2, clip=True).encode(inputs.up("low"), y2="high:Q"),
        _dots(rows, 50).encode(inputs.up("y"), inputs.shape),
        names.encode(x("x"), text="name:N"),
    ]


FAMILIES: dict[Family, Callable[[Inputs], list[alt.Chart]]] = {
    "estimates": estimates,
    "ratios": ratios,
    "spans": spans,
    "curves": curves,
    "strata": strata,
    "histograms": histograms,
    "distributions": distributions,
    "plane": plane,
    "waterfall": waterfall,
    "periods": periods,
}


def _named_rows(inputs: Inputs) -> alt.Chart:
    """A row for each name, which stands on the axis unless it is stacked above the row."""
    is_stacked = inputs.rows.is_stacked
    names = inputs.names(
        inputs.y, title=None, labelExpr=f"{is_stacked} ? '' : datum.label", labelLimit=0
    )
    # Looks come from the rows, and not from a scale, which a chart placed beside it would share.
    rows: alt.Chart = inputs.layer("rows").transform_calculate(
        color=f"{inputs.palette}[datum.rank % length({inputs.palette})]",
        shape=f"{json.dumps(SHAPES)}[datum.rank % {len(SHAPES)}]",
        tip="datum.label + ': ' + datum.text",
        name=f"{is_stacked} ? datum.label : ''",
    )
    return rows.encode(alt.Y("label:N", **names))


def _text_of_rows(inputs: Inputs, rows: alt.Chart) -> list[alt.Chart]:
    place = inputs.rows
    look: dict[str, Any] = {"color": inputs.ink, "fontSize": 12}
    stacked_names = rows.mark_text(
        align="left", x=0, dy=place.name_dy, limit=place.name_limit, **look
    )
    figures = rows.mark_text(
        align=place.figures_align, x="width", dx=place.figures_dx, dy=place.figures_dy, **look
    )
    return [stacked_names.encode(text="name:N"), figures.encode(text="text:N")]


def _dots(rows: alt.Chart, size: int) -> alt.Chart:
    dots: alt.Chart = rows.mark_point(filled=True, size=size, opacity=1)
    return dots.encode(tooltip="tip:N")


def _labels(inputs: Inputs) -> list[alt.Chart]:
    """Names beside their lines. The first layer is a halo, for where another line passes."""
    look: dict[str, Any] = {
        "align": alt.ExprRef("datum.align"),
        "fontSize": 12.5,
        "fontWeight": 600,
    }
    look |= {
        "dx": alt.ExprRef("datum.align == 'left' ? 8 : -8"),
        "limit": alt.ExprRef("datum.room * width - 8"),
    }
    labels = inputs.layer("labels").encode(inputs.across("x"), inputs.up("y"), text="group:N")
    halo = labels.mark_text(stroke=inputs.paper, strokeWidth=4, strokeJoin="round", **look)
    return [halo, labels.mark_text(**look).encode(inputs.color)]


def _lines(inputs: Inputs) -> alt.Chart:
    lines: alt.Chart = inputs.layer("rows").mark_line(strokeWidth=2, clip=True)
    looks = inputs.color, inputs.dash
    return lines.encode(inputs.across("x"), inputs.up("y"), *looks, order="order:Q")


def _between(inputs: Inputs, data: str, opacity: float) -> alt.Chart:
    area: alt.Chart = inputs.layer(data).mark_area(opacity=opacity, clip=True)
    return area.encode(inputs.across("x"), inputs.up("low"), inputs.color, y2="high:Q")


def _cutoffs(inputs: Inputs) -> alt.Chart:
    rules: alt.Chart = inputs.layer("rules").mark_rule(color=inputs.ink, strokeWidth=1.5, clip=True)
    return rules.encode(inputs.across("x"))
