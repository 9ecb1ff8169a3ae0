"""Each view opens with the same sentence, and draws the same figures, in both languages."""

from dataclasses import asdict

import pytest

import fairwidgets as fw
from fairwidgets.wire import catalogue
from tests.mirror.agreement import assert_same
from tests.samples.cases import is_thinned, mean_score_slack
from tests.widgets.views import figures

pytestmark = pytest.mark.xdist_group("mirror")

VARIANTS = [
    *((name, {}) for name in catalogue.results()),
    ("AdverseImpact", {"ll144": True}),
    ("AdverseImpact", {"ll144": True, "median_rule": False, "exclude_small": True}),
    ("AdverseImpact", {"ll144": True, "median_rule": "filtered"}),
    ("AdverseImpact", {"against": "reference"}),
    ("Disparities", {"simultaneous": True}),
    ("CutoffSweep", {"metrics": ["mcc", "npv"], "cost_ratio": 2.5}),
    ("ModelComparison", {"match": False}),
    ("Disparities", {"mode": "value"}),
    ("Disparities", {"mode": "difference"}),
    ("LabelBias", {"hidden": 0.3}),
    ("RocCurves", {"curve": "precision_recall"}),
    ("ScoreDistribution", {"outcome": 1}),
    ("Strata", {"delta": True}),
    ("Subgroups", {"worse": "lower"}),
]
# With very many buckets the page has fewer stops, and so fewer points on these curves.
ALONG_STOPS = {"CutoffSweep", "RocCurves", "ModelComparison", "DecisionCurve"}


def is_drawn_live(view):
    """The others are cards or tables on the page, and a chart only in Python."""
    if isinstance(view, fw.ImpactReadout):
        return getattr(view.audit.policy, "by", None) is not None
    return (
        hasattr(view, "chart")
        and not isinstance(view, fw.Criteria)
        and not getattr(view, "ll144", False)
    )


def assert_near_mean_scores(page, python, slack):
    """The page knows scores only to its stops. Past this check, its points take Python's places."""
    for part in ("rows", "points"):
        for own, exact in zip(page["data"][part], python["data"][part], strict=True):
            assert own["x"] == pytest.approx(exact["x"], abs=slack)
            own["x"] = exact["x"]


@pytest.mark.filterwarnings("ignore:.*having no value is treated as a level")
def test_leads_and_figures(stored, ask_deno):
    audit, sent = stored
    comparison, has_outcome = audit._coordinator.shown, sent["about"]["outcome"] is not None
    views = [
        getattr(fw, name)(audit, **options)
        for name, options in VARIANTS
        if not catalogue.why_not(audit._coordinator, name)
        and (has_outcome or "outcome" not in options)
        and (comparison.study.knows_errors or "delta" not in options)
        and not (comparison.study.has_overlap and "ll144" in options)
    ]
    asked = [[view._declared_as, view._option_values()] for view in views]
    for view, shown in zip(views, ask_deno(audit=sent, views=asked), strict=True):
        name = view._declared_as
        assert shown["lead"] == view._lead(comparison), name
        if not (name in ALONG_STOPS and is_thinned(audit)):
            expected = list(map(asdict, figures(view))) if is_drawn_live(view) else []
            if name == "Calibration":
                assert_near_mean_scores(shown["figures"][0], expected[0], mean_score_slack(audit))
            assert_same(shown["figures"], expected, name)
    audit.close()
