"""Every public part of an audit of estimated groups either allows for that, or refuses."""

import copy
import json
import pickle

import pandas as pd
import pytest

import fairwidgets as fw
from tests.samples.estimated import applicants, lender

REFUSAL = "needs to know each person's group, and 'race' gives only their chances"
REFUSED = {
    "adjusted": lambda audit: audit.adjusted("fnr", "sex"),
    "adverse_impact": lambda audit: audit.adverse_impact(layout="ll144"),
    "amounts": lambda audit: audit.amounts("same_score"),
    "calibration": fw.Audit.calibration,
    "calibration_summary": fw.Audit.calibration_summary,
    "calibration_test": fw.Audit.calibration_test,
    "compare_models": fw.Audit.compare_models,
    "criteria": fw.Audit.criteria,
    "decision_curve": fw.Audit.decision_curve,
    "distances": fw.Audit.distances,
    "equalize": lambda audit: audit.equalize("fnr"),
    "explain": lambda audit: audit.explain("sex"),
    "funnel": fw.Audit.funnel,
    "group_cutoffs": lambda audit: audit.update(group_cutoffs={"Black": 0.4}),
    "impact": fw.Audit.impact,
    "label_bias": fw.Audit.label_bias,
    "rows": lambda audit: audit.rows(group="Black"),
    "scan": fw.Audit.scan,
    "trade_off": fw.Audit.trade_off,
}
# The tests beside this file hold their figures.
SPANNING = {"amounts", "adverse_impact", "check", "disparities", "findings", "table"}
EXPECTED_COUNTS = {"confusion", "metrics", "sweep"}
EXPORTS = {"save", "to_excel", "to_html"}
WITHOUT_GROUPS = {"cutoff_for", "decide", "excluded", "rule", "selected_rows"}
NO_RESULT = {"annotate", "close", "copy", "notes", "restore", "update"}
# It needs period=, which is refused.
OUT_OF_REACH = {"trend"}


@pytest.fixture
def audit():
    return lender(applicants(1500), amount="price", covariates="region")


def test_no_public_name_has_been_overlooked(audit):
    public = {name for name in vars(fw.Audit) if not name.startswith("_")} - {*audit.trait_names()}
    judged = SPANNING | EXPECTED_COUNTS | EXPORTS | WITHOUT_GROUPS | NO_RESULT | OUT_OF_REACH
    assert public - judged - set(REFUSED) == set()


def test_what_needs_known_groups_is_refused_for_one_reason(audit):
    for refused in [*REFUSED.values(), lambda audit: fw.compare(audit, audit)]:
        with pytest.raises(fw.InputError, match=REFUSAL):
            refused(audit)


def test_the_estimated_column_cannot_be_held_fixed_for_another():
    by_sex = lender(applicants(1500), crossed=True, group_by="sex")
    for refused in (lambda: by_sex.explain("race"), lambda: by_sex.adjusted("fnr", "race")):
        with pytest.raises(fw.InputError, match=REFUSAL):
            refused()


def test_what_needs_no_groups_is_as_in_any_audit(audit):
    frame = applicants(1500)
    plain = lender(frame, group="sex")
    pd.testing.assert_series_equal(audit.decide(frame), plain.decide(frame))
    flagged = int((frame["score"] > 0.8).sum())
    assert audit.cutoff_for(flagged=flagged) == plain.cutoff_for(flagged=flagged)
    assert audit.selected_rows.empty


def test_a_sweep_has_the_expected_counts_at_each_cutoff(audit):
    swept = audit.sweep([0.5]).droplevel("cutoff")
    pd.testing.assert_series_equal(swept["fp"], audit.confusion()["fp"])


def assert_same_results(one, other, by=None):
    pd.testing.assert_frame_equal(one.disparities("fnr", by=by), other.disparities("fnr", by=by))
    pd.testing.assert_frame_equal(one.amounts(by=by), other.amounts(by=by))


def test_copies_and_pickles_give_the_same_at_any_cutoff(audit):
    for other in (copy.deepcopy(audit), pickle.loads(pickle.dumps(audit))):
        other.cutoff = 0.61234
        assert_same_results(other, audit.copy(cutoff=0.61234), by="sex")
    assert audit.cutoff == 0.5


@pytest.mark.filterwarnings("ignore:The outcome 'repaid' is not known")
@pytest.mark.parametrize("weighted", [False, True])
def test_a_saved_audit_gives_both_estimates(tmp_path, weighted):
    frame = applicants(1500)
    frame = frame.assign(tenths=frame["score"].round(1), repaid=frame["repaid"].shift())
    weight = 1 + frame["score"] if weighted else None
    audit = lender(
        frame,
        crossed=True,
        score=["score", "tenths"],
        amount="price",
        covariates="region",
        weight=weight,
    )
    loaded = fw.load(audit.save(tmp_path / "audit.json"))
    for settings in ({"cutoff": 0.7}, {"model": "tenths"}, {"group_by": "race"}):
        audit.update(**settings)
        loaded.update(**settings)
        assert_same_results(loaded, audit, by="region")
    assert_same_results(fw.load(loaded.save(tmp_path / "again.json")), audit)


def test_an_older_release_refuses_the_file_and_a_damaged_one_is_refused(audit, tmp_path):
    path = audit.save(tmp_path / "audit.json")
    document = json.loads(path.read_text())
    assert document["version"] == 3
    assert "estimated" in document["requires"]
    products = document.pop("products")
    for damage in ({}, {"products": products | {"pairs": [[0, 99]]}}):
        path.write_text(json.dumps(document | damage))
        with pytest.raises(fw.InputError, match="damaged"):
            fw.load(path)


def test_min_group_size_withholds_a_group_by_its_expected_size(tmp_path):
    frame, settings = applicants(1500), {"amount": "price", "covariates": "region"}
    whole, withheld = lender(frame, **settings), lender(frame, min_group_size=125, **settings)
    assert withheld.groups == ["White", "Black", "Hispanic"]
    pd.testing.assert_frame_equal(withheld.confusion(), whole.confusion().head(3))
    before, after = whole.disparities("fnr").head(3), withheld.disparities("fnr")
    assert after["difference_linear"].tolist() == pytest.approx(
        before["difference_linear"].tolist(), abs=0.02
    )

    path = whole.save(tmp_path / "audit.json", min_group_size=125)
    assert "Asian" not in path.read_text()
    assert_same_results(fw.load(path), withheld)
    assert_same_results(fw.load(path), withheld, by="region")


def test_no_saved_sum_by_pair_holds_the_amounts_of_a_few(tmp_path):
    chance = [0.5, *[0.0, 1.0] * 20]
    audit = fw.Audit(amount=range(41), group=fw.Probabilities({"A": chance}))
    [amount] = json.loads(audit.save(tmp_path / "audit.json").read_text())["products"]["amounts"]
    assert amount["pairs"] == [[0, 0], [1, 1]]
