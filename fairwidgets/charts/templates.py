"""The chart families, as Vega-Lite with `$name` blanks for data, domains, titles and colours.

Users' text only ever fills data, domains and titles. It never enters an expression.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

Spec = dict[str, Any]

_GROUP = {"field": "group", "type": "nominal", "legend": "$legend"}
_COLOR = _GROUP | {"scale": {"domain": "$groups", "range": "$colors"}}
_SHAPE = _GROUP | {"scale": {"domain": "$groups", "range": "$shapes"}}
_DASH = _GROUP | {"scale": {"domain": "$groups", "range": "$dashes"}, "legend": None}
_TIP = {"field": "tip", "type": "nominal"}


def _number(channel: str, field: str) -> Spec:
    return {
        "field": field,
        "type": "quantitative",
        "scale": {"domain": f"${channel}_domain", "type": f"${channel}_type", "nice": False},
        "axis": {
            "title": f"${channel}_title",
            "format": f"${channel}_format",
            "tickCount": f"${channel}_ticks",
        }
        | {"values": f"${channel}_values"},
    }


def _label(**axis: Any) -> Spec:
    plain: Spec = {"title": None, "ticks": False, "domain": False, "labelPadding": 8}
    plain["labelLimit"] = "$label_limit"
    scale = {"domain": "$labels"}
    return {"field": "label", "type": "nominal", "scale": scale, "axis": plain | axis}


def _layer(data: str, mark: Spec, **encoding: Spec) -> Spec:
    return {"data": f"${data}", "mark": {"clip": True} | mark, "encoding": encoding}


def _dots(data: str, size: int, **position: Spec) -> Spec:
    mark = {"type": "point", "filled": True, "size": size, "opacity": 1, "clip": False}
    return _layer(data, mark, color=_COLOR, shape=_SHAPE, tooltip=_TIP, **position)


def _chart(*layers: Spec) -> Spec:
    return {"width": "$width", "height": "$height", "layer": list(layers)}


def _xy(x: str = "x", y: str = "y") -> dict[str, Spec]:
    return {"x": _number("x", x), "y": _number("y", y)}


_CUTOFF = _layer(
    "rules", {"type": "rule", "color": "$ink", "strokeWidth": 1.5}, x=_number("x", "x")
)
_GUIDE = _layer("guide", {"type": "line", "color": "$muted", "strokeDash": [3, 3]}, **_xy())
_LINES = _layer("rows", {"type": "line", "strokeWidth": 2}, **_xy(), color=_COLOR, strokeDash=_DASH)
_LINES["encoding"]["order"] = {"field": "order", "type": "quantitative"}

TEMPLATES: dict[str, Spec] = {
    # A dot and its interval per row, over an optional band.
    "intervals": _chart(
        _layer(
            "band",
            {"type": "rect", "color": "$muted", "opacity": 0.14},
            x=_number("x", "low"),
            x2={"field": "high"},
        ),
        _layer("rules", {"type": "rule", "color": "$muted"}, x=_number("x", "x")),
        _layer(
            "rows",
            {"type": "rule", "strokeWidth": 2.5},
            x=_number("x", "low"),
            x2={"field": "high"},
            y=_label(),
            color=_COLOR,
        ),
        _dots("rows", 110, x=_number("x", "value"), y=_label()),
        _layer(
            "rows",
            {
                "type": "text",
                "align": "left",
                "dx": 12,
                "x": "width",
                "color": "$ink",
                "clip": False,
            },
            y=_label(),
            text={"field": "text"},
        ),
    ),
    # A line per group, with its interval, marked points and the cutoff.
    "curves": _chart(
        _GUIDE,
        _layer(
            "rows",
            {"type": "area", "opacity": 0.14},
            **_xy(y="low"),
            y2={"field": "high"},
            color=_COLOR,
        ),
        _LINES,
        _CUTOFF,
        _dots("points", 80, **_xy()),
    ),
    # Groups side by side within each stratum.
    "strata": _chart(
        _layer(
            "rows",
            {"type": "rule", "strokeWidth": 2.5},
            x=_label(title="$x_title", labelAngle=0, labelOverlap=True),
            xOffset={"field": "group", "scale": {"domain": "$groups", "paddingOuter": 1}},
            y=_number("y", "low"),
            y2={"field": "high"},
            color=_COLOR,
        ),
        _dots(
            "rows",
            90,
            x=_label(title="$x_title", labelAngle=0, labelOverlap=True),
            xOffset={"field": "group", "scale": {"domain": "$groups", "paddingOuter": 1}},
            y=_number("y", "value"),
        ),
    ),
    # Outlined histograms, with the parts that do not overlap shaded.
    "histograms": _chart(
        _layer(
            "shade",
            {"type": "rect", "opacity": 0.35},
            **_xy(),
            x2={"field": "x2"},
            y2={"field": "y2"},
            color=_COLOR,
            tooltip=_TIP,
        ),
        _LINES,
        _CUTOFF,
    ),
    # The paper's Figure 5.
    "plane": _chart(
        _layer(
            "regions",
            {"type": "area", "opacity": 0.11},
            **_xy(y="low"),
            y2={"field": "high"},
            color=_COLOR,
            detail={"field": "delta", "type": "nominal"},
        ),
        _LINES,
        _layer(
            "targets",
            {"type": "text", "color": "$ink", "fontWeight": "bold", "dx": 16, "dy": -14},
            **_xy(),
            text={"field": "text"},
        ),
        _layer(
            "targets", {"type": "point", "shape": "cross", "color": "$ink", "size": 24}, **_xy()
        ),
        _dots("points", 150, **_xy()),
        _layer(
            "probe", {"type": "point", "size": 520, "color": "$ink", "strokeWidth": 2.5}, **_xy()
        ),
    ),
}

DATASETS = ("rows", "band", "rules", "guide", "points", "shade", "regions", "targets", "probe")
DEFAULTS: Spec = {
    "x_type": "linear",
    "y_type": "linear",
    "label_limit": 190,
    "x_ticks": 5,
    "y_ticks": 5,
    "x_format": ".9~g",
    "y_format": ".0%",
    "y_domain": [0, 1],
    "height": 220,
}
# Okabe and Ito's colours, adjusted to keep their contrast on each background.
LOOK: Spec = {
    "light": [
        "#0072b2",
        "#d55e00",
        "#008a66",
        "#b85c92",
        "#a87400",
        "#3f93c4",
        "#6b4fbb",
        "#666666",
    ],
    "dark": [
        "#56b4e9",
        "#f5904a",
        "#2cc49c",
        "#e597c2",
        "#e9c13f",
        "#9ad0f0",
        "#ab97ee",
        "#b5b5b5",
    ],
    "shapes": [
        *("circle", "square", "triangle-up", "diamond"),
        *("triangle-down", "cross", "triangle-right"),
    ],
    "dashes": [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4]],
}
# All that a page needs to draw any chart.
KIT: Spec = {"templates": TEMPLATES, "datasets": DATASETS, "defaults": DEFAULTS, "look": LOOK}


def fill(template: Any, blanks: Mapping[str, Any]) -> Any:
    """A template with its blanks filled. A property whose blank is not given is left out."""
    if isinstance(template, dict):
        filled = {key: fill(value, blanks) for key, value in template.items()}
        return {key: value for key, value in filled.items() if value is not ...}
    if isinstance(template, list):
        return [fill(value, blanks) for value in template]
    is_blank = isinstance(template, str) and template.startswith("$")
    return blanks.get(template[1:], ...) if is_blank else template


def records(rows: Iterable[Mapping[Any, Any]]) -> list[Spec]:
    """Rows that JSON can hold: plain numbers, and None for what is not finite."""
    return [{str(key): _plain(value) for key, value in row.items()} for row in rows]


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
