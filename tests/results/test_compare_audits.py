"""`fw.compare`: has a gap changed from one audit to another?"""

import pytest
import statsmodels.formula.api as smf

import fairwidgets as fw


def test_compare_needs_no_rows(audit_of, frame, tmp_path):
    halves = (
        frame[::2],
        frame[1::2].assign(
            risk=lambda rows: rows["risk"].where(rows["g"] != "c", rows["risk"] / 2)
        ),
    )
    paths = [audit_of(rows).save(tmp_path / f"{n}.json") for n, rows in enumerate(halves)]
    found = fw.compare(*paths, "selection_rate").droplevel("metric")
    both = [rows.assign(later=n, flagged=(rows["risk"] > 0.5) * 1) for n, rows in enumerate(halves)]
    fit = smf.ols("flagged ~ g * later", both[0].combine_first(both[1])).fit(cov_type="HC0")
    for group in "bc":
        term = f"g[T.{group}]:later"
        expected = [fit.params[term], *fit.conf_int().loc[term]]
        assert found.loc[group, ["change", "low", "high"]].tolist() == pytest.approx(
            expected, abs=0.006
        )
    assert found.loc["c", "p_value"] < 0.001 < found.loc["b", "p_value"]


def test_compare_says_what_does_not_line_up(audit_of, frame):
    with pytest.warns(fw.DataWarning, match="Only one audit has 'c'"):
        fw.compare(audit_of(), audit_of(frame[frame["g"] != "c"]))
    with pytest.raises(fw.InputError, match="Set group_by alike"):
        fw.compare(audit_of(), audit_of(group="stratum", reference="low"))


def test_audits_of_opposite_outcomes_are_compared_with_a_warning(compas):
    columns = {"score": "decile_score", "group": "sex", "cutoff": 4}
    before = fw.Audit(compas[::2], outcome="two_year_recid", favorable=False, **columns)
    later = compas[1::2].rename(columns={"two_year_recid": "repaid"})
    after = fw.Audit(later, outcome="repaid", favorable=True, **columns)
    with pytest.warns(fw.DataWarning) as said:
        fw.compare(before, after)
    assert ["outcome" in str(each.message) for each in said] == [True, False]
