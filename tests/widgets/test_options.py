"""A refused option says why, and leaves nothing open or changed."""

import pytest

import fairwidgets as fw
from tests.widgets.views import VIEWS

BAD = [
    ("ConfusionTables", {"shares": "yes"}),
    ("ConfusionTables", {"share": True}),
    ("ConfusionTables", {"layout": "wide"}),
    ("ConfusionTables", {"layout": {"width": 3}}),
    ("AdverseImpact", {"ll144": 1}),
    ("CutoffSlider", {"per_group": None}),
    ("CutoffSweep", {"metrics": []}),
    ("CutoffSweep", {"metrics": ["auc"]}),
    ("CutoffSweep", {"metrics": 3}),
    ("CutoffSweep", {"cost_ratio": -1}),
    ("CutoffSweep", {"cost_ratio": float("nan")}),
    ("Disparities", {"mode": "odds"}),
    ("Disparities", {"mode": ["ratio"]}),
    ("LabelBias", {"hidden": 1}),
    ("LabelBias", {"hidden": {"Martian": 0.1}}),
    ("LabelBias", {"hidden": [0.1, 0.2]}),
    ("RocCurves", {"curve": "lift"}),
    ("ScoreDistribution", {"outcome": 2}),
    ("Strata", {"by": "age"}),
    ("Subgroups", {"worse": "high"}),
    ("Exercise", {"prompt": "", "metric": "auc"}),
    ("Exercise", {"prompt": "", "metric": []}),
    ("Exercise", {"prompt": "", "metric": None}),
    ("Exercise", {"prompt": "", "watch": "luck"}),
    ("Exercise", {"prompt": "", "gap": 2}),
    ("Exercise", {"prompt": "", "hints": 3}),
    ("Exercise", {"prompt": "", "prediction": "maybe"}),
]


@pytest.mark.parametrize(("name", "options"), BAD, ids=str)
def test_a_bad_option_opens_nothing(audit, newly_open, name, options):
    with pytest.raises(fw.InputError):
        getattr(fw, name)(audit, **options)
    assert newly_open() == []


@pytest.mark.parametrize("name", VIEWS)
def test_a_view_takes_an_audit(compas, newly_open, name):
    with pytest.raises(fw.InputError, match=f"{name} takes an audit, not DataFrame"):
        getattr(fw, name)(compas)
    assert newly_open() == []


def test_a_refused_assignment_changes_nothing(audit):
    view = fw.Disparities(audit, mode="value")
    with pytest.raises(fw.InputError, match="ratio"):
        view.mode = "odds"
    assert view.mode == "value"


def test_closing_the_audit_closes_every_widget(audit, newly_open):
    views = [getattr(fw, name)(audit) for name in VIEWS]
    views.append(fw.People(audit, layout={"width": "50%"}))
    assert set(views) < set(newly_open())
    audit.close()
    assert newly_open() == []


def test_closing_one_view_leaves_the_others_following(audit):
    closed, kept = fw.People(audit), fw.People(audit)
    closed.close()
    audit.cutoff = 7
    assert kept._link.current["state"]["cutoffs"] == [["decile_score", 7]]


def test_an_option_cannot_be_edited_around_its_check(audit):
    with pytest.raises(fw.InputError, match="Assign"):
        fw.CutoffSweep(audit, metrics=["fpr"]).metrics.append("auc")
    with pytest.raises(fw.InputError, match="Assign"):
        fw.LabelBias(audit, hidden={"Asian": 0.1}).hidden["Asian"] = 7
