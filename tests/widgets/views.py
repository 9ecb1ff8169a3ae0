"""Every view, the audits to try each on, and ways to read what a view shows."""

from html.parser import HTMLParser

import fairwidgets as fw
from fairwidgets.widgets.view import ChartView, View

_CLASSES = {name: getattr(fw, name) for name in fw.__all__ if isinstance(getattr(fw, name), type)}
VIEWS = [name for name, cls in _CLASSES.items() if issubclass(cls, View) and name != "Exercise"]
CHARTS = [name for name in VIEWS if issubclass(_CLASSES[name], ChartView)]

_NEED_OUTCOME = {"ConfusionTables", "ImpactReadout", "People", "Calibration", "TradeOff"}
_NEED_OUTCOME |= {"RocCurves", "LabelBias"}
_NEED_SCORE = {"ScoreDistribution", "CutoffSweep", "RocCurves", "Calibration"}
# Audits of tests/mirror/cases.py, and the views that each cannot have.
LACKS = {
    name: lacks | {"ModelComparison"}
    for name, lacks in {
        "compas": set(),
        "weights": set(),
        "crossed": set(),
        "one_group": set(),
        "empty_reference": set(),
        "nobody_flagged": set(),
        "loaded": set(),
        "hostile": set(),
        "decided": _NEED_SCORE,
        "no_outcome": _NEED_OUTCOME,
        "decided_no_outcome": _NEED_OUTCOME | _NEED_SCORE | {"Strata"},
    }.items()
} | {"two_models": set()}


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


def dots(chart):
    """For each panel, the rows that its filled points are drawn from."""
    spec = chart.to_dict(validate=False)
    found = []
    for panel in [each for row in spec.get("vconcat", ()) for each in row["hconcat"]] or [spec]:
        layer = next(layer for layer in panel["layer"] if layer["mark"].get("filled"))
        # Altair lifts data that all layers share.
        found.append(spec["datasets"][(panel | layer)["data"]["name"]])
    return found
