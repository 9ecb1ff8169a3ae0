"""What a view shows where no script runs."""

import re

import pytest

import fairwidgets as fw
from tests.samples.cases import CASES, HOSTILE
from tests.widgets.views import VIEWS, Snapshot

PLAIN_TAGS = {"div", "p", "strong", "small", "table", "thead", "tbody", "tr", "th", "td"}
# A piece of each view's lead, and one cell of its table, on COMPAS at the paper's cutoff.
ON_COMPAS = {
    "AdverseImpact": ("African-American (0.52) and 1 more are below four fifths", "0.52"),
    "Calibration": ("were rearrested", "79.4%"),
    "ConfusionTables": ("45% of African-American defendants", "805"),
    "Criteria": ("error rate balance and statistical parity are outside", "1.91"),
    "CutoffSlider": ("59% of African-American defendants", "2174"),
    "CutoffSweep": ("against 23% of Caucasian", "45%"),
    "Disparities": ("Of those not rearrested", "1.91"),
    "Drivers": ("21.4 points higher for African-American defendants", "+21.4"),
    "Explorer": ("45% of African-American defendants", "1369"),
    "Findings": ("stand out from chance", "outside"),
    "Subgroups": ("clearly worse off", "priors_count: >10"),
    "GroupPicker": ("the reference is Caucasian", "3696"),
    "ImpactReadout": ("21.4 points more likely", "+21.4%"),
    "LabelBias": ("could vanish if up to 21.4%", "39%"),
    "People": ("49 were not rearrested, and 22 of those were rated high risk: 45%", "990"),
    "RocCurves": ("0.692 for African-American", "0.692"),
    "ScoreDistribution": ("24.0%, and a Cohen's d of 0.60", "24.0%"),
    "Strata": ("in 5 of 5 strata of priors_count", "31%"),
    "TradeOff": ("51% of African-American defendants were rearrested", "68%"),
}


@pytest.mark.parametrize(
    "name",
    sorted(
        set(VIEWS) - {"ModelComparison", "DecisionCurve", "Notes", "Amounts", "Funnel", "Trend"}
    ),
)
def test_compas(audit, name):
    lead, cell = ON_COMPAS[name]
    snapshot = Snapshot(getattr(fw, name)(audit))
    assert lead in snapshot.lead
    assert cell in snapshot.texts
    assert snapshot.texts[-1] == "Rated high risk when decile_score > 4."


def test_every_view_shows_a_table_or_says_why_not(awkward):
    audit, lacks = awkward
    for name in VIEWS:
        snapshot = Snapshot(getattr(fw, name)(audit))
        assert snapshot.tags <= PLAIN_TAGS, name
        assert snapshot.lead.startswith(f"{name} needs") == (name in lacks)
        assert ("table" in snapshot.tags) == (name not in {*lacks, "Notes"}), name
        assert not re.search(r"\bnan\b|<NA>", " ".join(snapshot.texts), re.IGNORECASE), name


def test_users_text_stays_text():
    audit = CASES["hostile"]()
    audit.annotate("<script>alert(1)</script>", author="<i>me</i>")
    assert set(HOSTILE) <= set(Snapshot(fw.ConfusionTables(audit)).texts)
    assert {"<script>alert(1)</script>", "<i>me</i>"} <= set(Snapshot(fw.Notes(audit)).texts)
    assert Snapshot(fw.Exercise(audit, "<img src=x>")).lead == "<img src=x>"
    audit.close()


def test_models_keep_their_own_cutoffs_only_when_asked():
    audit = CASES["two_models"]()
    assert {"6.000", "0.412"} <= set(Snapshot(fw.ModelComparison(audit, match=False)).texts)
    assert "6.000" not in Snapshot(fw.ModelComparison(audit)).texts
    audit.close()


def test_a_snapshot_follows_the_state(audit):
    view = fw.ConfusionTables(audit)
    audit.cutoff = 7
    assert "284" in Snapshot(view).texts


def test_the_median_rule_is_named_in_place_of_the_cutoff(audit):
    audit.cutoff = 7
    by_median, by_cutoff = (
        Snapshot(fw.AdverseImpact(audit, ll144=True, median_rule=flag)) for flag in (True, False)
    )
    assert by_median.texts[-1] == "Selected when decile_score is at or below its median, 4."
    assert by_cutoff.texts[-1] == "Rated high risk when decile_score > 7."
