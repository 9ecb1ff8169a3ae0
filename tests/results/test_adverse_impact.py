"""Who is harmed, and who is the benchmark."""

import pandas as pd
import pytest
from scipy import stats

import fairwidgets as fw
from tests.widgets.views import Snapshot


def decisions(flagged, columns="g", **settings):
    """From each group's (flagged, size)."""
    rows = [
        (*(key if isinstance(key, tuple) else [key]), flag, count)
        for key, (some, size) in flagged.items()
        for flag, count in ((1, some), (0, size - some))
        if count
    ]
    table = pd.DataFrame(rows, columns=[*columns, "p", "n"])
    return fw.Audit(table, prediction="p", group=list(columns), count="n", **settings)


LAID_OFF = {"older": (20, 50), "younger": (5, 50)}
TWO_RACES = {
    (sex, race): rate for sex in "FM" for race, rate in (("A", (240, 485)), ("B", (3, 15)))
}


def test_where_a_flag_is_a_harm_those_kept_are_compared():
    table = decisions(LAID_OFF, favorable=False, labels=["laid off"]).adverse_impact()
    assert table.impact_ratio.tolist() == pytest.approx([2 / 3, 1])
    assert table.loc["older", ["selected", "to_parity", "benefit"]].tolist() == [
        30,
        15,
        "not laid off",
    ]


def test_compas_harms_african_american_defendants(audit):
    ratios = [audit.adverse_impact(against=base).impact_ratio for base in ("reference", "highest")]
    assert [each["African-American"] for each in ratios] == pytest.approx([0.632, 0.521], abs=5e-4)
    assert audit.adverse_impact().loc["Caucasian", "to_four_fifths"] == 0


def test_an_unstated_direction_is_assumed_aloud_and_can_be_switched():
    audit = decisions(LAID_OFF)
    with pytest.warns(fw.DataWarning, match="flagged was taken as the benefit"):
        table = audit.adverse_impact()
    assert table.impact_ratio.tolist() == [1, 0.25]
    assert set(table.benefit) == {"flagged (assumed)"}
    assert "Being flagged is taken as a benefit." in Snapshot(fw.AdverseImpact(audit)).texts[-1]
    audit.favorable = False
    assert "older (0.67) is below" in Snapshot(fw.AdverseImpact(audit)).lead
    audit.close()


@pytest.mark.parametrize("favorable", [True, False, None])
def test_the_direction_survives_saving(tmp_path, favorable):
    loaded = fw.load(decisions(LAID_OFF, favorable=favorable).save(tmp_path / "audit.json"))
    assert loaded.favorable is favorable
    assert loaded.copy(favorable=None).favorable is favorable


def test_tests_against_the_highest_allow_for_every_pair():
    audit = decisions(
        {"a": (50, 100), "b": (30, 100), "c": (40, 100), "d": (45, 100)}, favorable=True
    )
    alone = stats.fisher_exact([[50, 50], [30, 70]]).pvalue
    assert audit.adverse_impact().loc["b", "p_value"] == pytest.approx(6 * alone)
    assert audit.adverse_impact(against="reference").loc["b", "p_value"] == pytest.approx(alone)


def test_by_gives_each_stratum_its_own_benchmark(audit):
    table = audit.adverse_impact(by="c_charge_degree")
    alone = audit.copy(where={"c_charge_degree": ["M"]}).adverse_impact()
    pd.testing.assert_frame_equal(table.loc["M"], alone)


def test_the_headline_of_local_law_144_reads_every_table():
    audit = decisions(TWO_RACES, "sr", favorable=True)
    lead = Snapshot(fw.AdverseImpact(audit, ll144=True, exclude_small=True)).lead
    assert "In 1 of 3 tables, a category is below four fifths" in lead
    assert "B (0.40) is below" in lead
    audit.close()


@pytest.mark.parametrize("layout", ["groups", "ll144"])
def test_a_table_says_that_categories_were_withheld(layout):
    audit = decisions(TWO_RACES, "sr", favorable=True, min_group_size=20)
    assert audit.adverse_impact(layout=layout).note.str.contains("withheld").all()
    assert "withheld" in Snapshot(fw.AdverseImpact(audit, ll144=layout == "ll144")).lead
    audit.close()


def test_a_filter_says_whose_median_it_is():
    frame = pd.DataFrame({"s": range(40), "g": ["a", "b"] * 20, "job": ["x"] * 20 + ["y"] * 20})
    audit = fw.Audit(
        frame, score="s", group="g", covariates="job", where={"job": "y"}, favorable=True
    )
    everyone, kept = (
        audit.adverse_impact(layout="ll144", median_rule=rule).iloc[0]
        for rule in (True, "filtered")
    )
    assert (everyone.selected, kept.selected) == (10, 5)
    assert everyone.note == "the median, 19.5, is that of everyone before the filter"
    assert kept.note == "the median, 29.5, is that of those that the filter keeps"


@pytest.mark.filterwarnings("ignore:The default cutoff")
def test_ties_at_the_top_leave_nobody_above_the_median():
    audit = fw.Audit(score=[5] * 14 + [1] * 6, group=["a", "b"] * 10, favorable=True)
    assert audit.adverse_impact(layout="ll144").note.str.contains("nobody is above").all()
    assert "is above the median" in Snapshot(fw.AdverseImpact(audit, ll144=True)).lead
    audit.close()


@pytest.mark.parametrize(
    "options",
    [
        {"against": "best"},
        {"median_rule": "filtered"},
        {"layout": "ll144", "against": "reference"},
        {"layout": "ll144", "median_rule": "all"},
    ],
)
def test_options_that_do_not_fit_are_refused(audit, options):
    with pytest.raises(fw.InputError, match=r"against|median_rule"):
        audit.adverse_impact(**options)


def test_people_of_unknown_sex_are_no_benchmark():
    with pytest.warns(fw.DataWarning, match=r"'Unknown'.*missing=\{'g': \['Unknown'\]\}"):
        audit = decisions({"F": (9, 20), "M": (10, 20), "Unknown": (40, 50)}, favorable=True)
    assert (audit.reference, audit.focus) == ("F", "M")
    table = audit.adverse_impact()
    assert table.impact_ratio.tolist() == pytest.approx([0.9, 1, float("nan")], nan_ok=True)
    assert table.loc["Unknown", "selection_rate"] == 0.8
    by_law = audit.adverse_impact(layout="ll144").loc["g"]
    assert by_law.n.to_dict() == {"F": 20, "M": 20, "(missing)": 50}
