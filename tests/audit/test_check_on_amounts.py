"""The gate, on an amount."""

import pytest

import fairwidgets as fw
from tests.samples.amounts import patients, priced_loans

LOANS = priced_loans()


def test_amounts_alone_are_all_checked_with_the_figures_of_their_table():
    audit = fw.Audit(LOANS, amount=["rate", "fees"], group=["race", "sex"], cluster="branch")
    columns = ["value", "difference_low", "ratio", "p_value"]
    gaps, table = audit.check().gaps, audit.amounts()
    assert gaps.index.tolist() == table.index.tolist()
    assert gaps[columns].to_numpy() == pytest.approx(table[columns].to_numpy(), nan_ok=True)
    assert gaps.verdict.tolist() == table.verdict.tolist()


def test_a_real_gap_within_the_tolerance_passes_and_is_named():
    audit = fw.Audit(LOANS, amount=["rate", "fees"], group="race")
    assert audit.check()
    assert "the gap in “rate” is real for B (+0.45)" in repr(audit.check())
    assert "is real" not in repr(audit.check("fees"))
    audit.tolerance = 0.97
    assert audit.check("rate").verdict == "outside"
    assert audit.check("fees")


def test_a_real_gap_that_has_no_ratio_fails():
    loans = LOANS.assign(rate=LOANS.rate - 6.2, fees=LOANS.fees - 3000)
    audit = fw.Audit(loans, amount=["rate", "fees"], group="race")
    assert not audit.check("rate")
    assert "has no ratio to judge" in repr(audit.check("rate"))
    assert audit.check("fees").verdict == "inconclusive"


def test_with_a_score_an_amount_is_checked_at_the_same_score_beside_a_rate(tmp_path):
    amounts = ["illnesses", "cost"]
    audit = fw.Audit(patients(), score="score", amount=amounts, group="group", tolerance=0.9)
    gaps = audit.check(["illnesses", "selection_rate", "cost"], correction="simultaneous").gaps
    assert gaps.loc["B", "verdict"].to_dict() == {
        "selection_rate": "outside",
        "illnesses": "outside",
        "cost": "within",
    }
    with pytest.raises(fw.InputError, match="needs the rows"):
        fw.load(audit.save(tmp_path / "audit.json")).check("cost")


def test_a_check_that_leaves_out_a_leading_amount_says_how_to_include_it():
    loans = LOANS.assign(approved=LOANS.branch > 20)
    audit = fw.Audit(loans, prediction="approved", amount={"the rate": "rate"}, group="race")
    assert "see check('the rate') (--metric 'the rate')" in repr(audit.check())


def test_nothing_to_judge_is_refused():
    audit = fw.Audit(amount=range(13), group=["A"] * 10 + ["B"] * 3)
    with pytest.raises(fw.InputError, match="No group can be compared"):
        audit.check()
    with pytest.raises(fw.InputError, match="no amount 'fpr'"):
        audit.check("fpr")
