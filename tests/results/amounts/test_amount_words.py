"""What is said of a gap in an amount."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairwidgets as fw
from fairwidgets.core.results.amounts.gaps import amount_gaps
from fairwidgets.text import amount_words
from tests.samples.amounts import patients, priced_loans


def said(audit, name, kind="mean"):
    shown = audit._coordinator.comparison
    gaps = amount_gaps(shown, name, kind, audit._coordinator.rows, least=5)
    return amount_words.lead(shown, name, kind, gaps), amount_words.cautions(
        shown, name, gaps, shown.pair
    )


def test_a_lead_gives_both_means_and_the_gap_in_the_unit_and_in_deviations():
    loans = priced_loans()
    own, base = (loans.rate[loans.race == race] for race in "BA")
    low, high = stats.ttest_ind(own, base, equal_var=False).confidence_interval()
    squares = own.var() * (len(own) - 1) + base.var() * (len(base) - 1)
    gap = own.mean() - base.mean()
    deviations = gap / np.sqrt(squares / (len(own) + len(base) - 2))
    assert said(fw.Audit(loans, amount="rate", group="race"), "rate") == (
        f"The mean of “rate” is {own.mean():.2f} for the B group, against {base.mean():.2f} for "
        f"the A group. The gap is {gap:+.2f} (95% interval {low:+.2f} to {high:+.2f}), or "
        f"{deviations:.2f} standard deviations.",
        "",
    )


@pytest.mark.parametrize(("favorable", "worse"), [(False, "B"), (True, "A")])
def test_who_is_worse_off_follows_favorable_and_is_said_only_of_a_real_gap(favorable, worse):
    audit = fw.Audit(priced_loans(), amount=["rate", "fees"], group="race", favorable=favorable)
    assert said(audit, "rate")[0].endswith(f"It works against the {worse} group.")
    assert said(audit, "fees")[0].endswith("and may be chance.")


@pytest.mark.parametrize(
    ("favorable", "ending"),
    [(True, "under-serves the B group."), (False, "works against the A group.")],
)
def test_more_need_at_the_same_score_means_under_served(favorable, ending):
    audit = fw.Audit(
        patients(), score="score", amount="illnesses", group="group", favorable=favorable
    )
    lead, _ = said(audit, "illnesses", "same_score")
    assert lead.startswith("At the same score, the mean of “illnesses” is ")
    assert " higher for the B group than for the A group." in lead
    assert lead.endswith(ending)


@pytest.mark.filterwarnings("ignore:The amount")
def test_small_groups_long_tails_and_missing_amounts_are_said():
    pay = np.r_[np.arange(100.0), np.arange(19.0), 5000, np.nan, np.nan]
    audit = fw.Audit(amount={"pay": pay}, group=["A"] * 100 + ["B"] * 22)
    _, cautions = said(audit, "pay")
    assert "small number of people: 20 in B." in cautions
    assert "A few extreme values can carry the mean for B" in cautions
    assert "“pay” is missing for 2 of these 122 people" in cautions


def test_a_mean_of_very_few_is_not_said():
    frame = pd.DataFrame({"pay": [*range(30), 777, 777], "group": ["A"] * 30 + ["B"] * 2})
    lead, _ = said(fw.Audit(frame, amount="pay", group="group"), "pay")
    assert lead == "“pay” is withheld for B: among so few, one person's could be read."


@pytest.mark.parametrize(
    ("deviation", "gap", "error", "written"),
    [(0.6, 0.45, 0.02, "0.45"), (20, -0.67, 0.9, "−0.7"), (9000, 2310.4, 200, "2,310")],
)
def test_digits_suit_the_unit(deviation, gap, error, written):
    assert amount_words.digits_for(deviation, [(gap, error)]).value(gap) == written
