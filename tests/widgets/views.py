"""Every view, the audits to try each on, and ways to read what a view shows."""

from html.parser import HTMLParser

from ipywidgets.widgets import widget

import fairwidgets as fw
from fairwidgets.widgets.view import ChartView, View

_CLASSES = {name: getattr(fw, name) for name in fw.__all__ if isinstance(getattr(fw, name), type)}
VIEWS = [name for name, cls in _CLASSES.items() if issubclass(cls, View) and name != "Exercise"]
CHARTS = [name for name in VIEWS if issubclass(_CLASSES[name], ChartView)]

_NEED_OUTCOME = {"ConfusionTables", "ImpactReadout", "People", "Calibration", "TradeOff"}
_NEED_OUTCOME |= {"RocCurves", "LabelBias"}
_NEED_SCORE = {"ScoreDistribution", "CutoffSweep", "RocCurves", "Calibration"}
_OF_PROBABILITIES = {"crossed", "empty_reference", "loaded", "clusters"}
_NEED_OWN_COLUMN = {"Amounts", "Funnel", "Trend"}  # No audit below has such a column.
# Audits of tests/samples/cases.py, and the views that each cannot have.
LACKS = {
    name: lacks | {"ModelComparison"} | (set() if name in _OF_PROBABILITIES else {"DecisionCurve"})
    for name, lacks in {
        "compas": set(),
        "weights": set(),
        "crossed": set(),
        "one_group": set(),
        "empty_reference": set(),
        "nobody_flagged": set(),
        "loaded": {"Drivers"},
        "hostile": set(),
        "clusters": set(),
        "formulas": set(),
        "decided": _NEED_SCORE,
        "no_outcome": _NEED_OUTCOME,
        "decided_no_outcome": _NEED_OUTCOME | _NEED_SCORE | {"Strata", "Drivers"},
    }.items()
} | {"two_models": set(), "two_models_no_outcome": _NEED_OUTCOME | {"DecisionCurve"}}
LACKS = {name: lacks | _NEED_OWN_COLUMN for name, lacks in LACKS.items()}


class Snapshot(HTMLParser):
    """A view's static HTML: its tags, its pieces of text, and the first of them."""

    def __init__(self, view):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(view._repr_mimebundle_()[0]["text/html"])
        self.lead = self.texts[0]

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data)


def panels(chart):
    """Each panel's layers, as Vega-Lite with their rows in place."""
    spec = chart.to_dict(validate=False)
    found = [each for row in spec.get("vconcat", ()) for each in row["hconcat"]] or [spec]
    # Altair lifts data that all layers share.
    return [
        [
            layer | {"rows": spec["datasets"][(panel | layer)["data"]["name"]]}
            for layer in panel["layer"]
        ]
        for panel in found
    ]


def dots(chart, groups=None):
    """For each panel, the rows of its filled points: as drawn, or in the order of `groups`."""
    found = []
    for layers in panels(chart):
        rows = next(layer["rows"] for layer in layers if layer["mark"].get("filled"))
        if groups is not None:
            names = [" · ".join(key) if isinstance(key, tuple) else key for key in groups]
            by_stratum = "xOffset" in layers[0]["encoding"]
            strata = list(dict.fromkeys(row["label"] for row in rows)) if by_stratum else None
            rows = sorted(
                rows,
                key=lambda row: (
                    strata and strata.index(row["label"]),
                    names.index(row["group"].removesuffix(" (small)")),
                ),
            )
        found.append(rows)
    return found


def figures(view):
    comparison = view.audit._coordinator.shown
    return view._figures(comparison, comparison.ranked)


def open_widgets():
    """By id. ipywidgets 7 keeps them on the class."""
    return widget._instances if hasattr(widget, "_instances") else widget.Widget.widgets
