"""Figures have the digits that their gap needs, and a sentence rounds as its table does."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.text import numbers
from tests.widgets.views import Snapshot

PERCENT = r"\d[\d.]*%"


def read(text):
    return Decimal(text.rstrip("%").replace("−", "-"))


@pytest.mark.parametrize(
    ("own", "base", "error", "expected"),
    [
        (0.4485, 0.2345, 0.016, "45% 23% 21.4"),
        (0.014, 0.007, 0.001, "1.4% 0.7% 0.7"),
        (0.03, 0.0256, 0.001, "3.0% 2.6% 0.4"),
        (0.986, 0.993, 0.001, "98.6% 99.3% −0.7"),
        (0.502, 0.498, 0.001, "50.2% 49.8% 0.4"),
        (0.502, 0.498, 0.05, "50% 50% 0.4"),  # Further digits would be noise.
        (0.45, 0.003, 0.01, "45.0% 0.3% 44.7"),
        (1, 0, 0, "100% 0% 100.0"),
    ],
)
def test_examples(own, base, error, expected):
    digits = numbers.rate_digits([numbers.Rates(own, base, error)])
    texts = [digits.value(own), digits.value(base), digits.size(own - base)]
    assert " ".join(texts) == expected


def test_rates_that_really_differ_never_read_the_same_and_their_gap_is_the_true_one():
    rng = np.random.default_rng(0)
    for _ in range(3000):
        size = int(10 ** rng.uniform(1, 7))
        rare = 10 ** rng.uniform(-5, -0.3)
        chances = np.array([rare, min(rare * (1 + 10 ** rng.uniform(-3, 0)), 1)])
        own, base = rng.binomial(size, chances if rng.random() < 0.5 else 1 - chances) / size
        error = np.sqrt((own * (1 - own) + base * (1 - base)) / size)
        digits = numbers.rate_digits([numbers.Rates(own, base, error)])
        shown = [read(digits.value(rate)) for rate in (own, base)]
        gap = float(read(digits.size(own - base)))
        assert gap == pytest.approx(100 * (own - base), abs=0.0501)
        assert [each in (0, 100) for each in shown] == [rate in (0, 1) for rate in (own, base)]
        if abs(own - base) > error:
            assert shown[0] != shown[1]
            least = read(digits.at_least(abs(own - base) - error))
            assert least <= 100 * (abs(own - base) - error) + 1e-6


@pytest.mark.parametrize("tolerance", [0.8, 0.85, 0.9])
def test_a_ratio_reads_as_on_its_own_side_of_every_threshold(tolerance):
    rng, form = np.random.default_rng(0), numbers.ratio_format(tolerance)
    low, high = map(float, numbers.tolerance_range(tolerance).split(" to "))
    for threshold in (low, 1, high):
        for distance in rng.choice([-1, 1], 200) * 10 ** rng.uniform(-3.5, -1, 200):
            assert np.sign(float(form(threshold + distance)) - threshold) == np.sign(distance)
    assert [form(ratio) for ratio in (0.42, 1.0, 0.004)] == ["0.42", "1.00", "0.004"]


def lender(seed):
    """Three groups and two models, with flags that are anything from rare to nearly universal."""
    rng = np.random.default_rng(seed)
    size = int(rng.choice([600, 6000, 40_000]))
    group = rng.choice(["a", "b", "c"], size, p=[0.6, 0.37, 0.03])
    score = rng.normal(rng.uniform(0, 0.3) * (group == "b"))
    frame = pd.DataFrame({"g": group, "s": score, "y": score + rng.normal(size=size) > 0.5})
    return fw.Audit(
        frame.assign(t=score + rng.normal(size=size)),
        score=["s", "t"],
        outcome="y",
        group="g",
        cutoff=dict.fromkeys("st", float(rng.choice([-2.2, -1, 0, 1, 2.2]))),
        favorable=bool(seed % 2),
    )


@pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning")
@pytest.mark.parametrize("seed", range(8))
def test_a_leads_figures_are_in_its_table(seed):
    audit = lender(seed)
    views = [fw.ConfusionTables(audit), fw.Disparities(audit), fw.CutoffSlider(audit)]
    views += [fw.AdverseImpact(audit), fw.AdverseImpact(audit, ll144=True)]
    views += [fw.RocCurves(audit, curve="precision_recall")]
    for view in views:
        snapshot = Snapshot(view)
        figures = re.findall(rf"{PERCENT}|\b\d\.\d\d+(?! times)\b", snapshot.lead)
        assert figures
        assert set(figures) <= set(snapshot.texts[1:]), snapshot.lead
    for view in (fw.ImpactReadout(audit), fw.ModelComparison(audit)):
        snapshot = Snapshot(view)
        cells = {text.lstrip("+−") for text in snapshot.texts[1:]}
        assert {f"{gap}%" for gap in re.findall(r"([\d.]+) points", snapshot.lead)} <= cells
    audit.close()


def decisions(favorable, verb, **counts):
    """`counts` has, for each group, how many got the decision and how many there are."""
    rows = [
        (group, flag, people)
        for group, (flagged, everyone) in counts.items()
        for flag, people in ((1, flagged), (0, everyone - flagged))
    ]
    frame = pd.DataFrame(rows, columns=["group", "flag", "people"])
    return fw.Audit(
        frame.loc[frame.index.repeat(frame["people"])],
        prediction="flag",
        group="group",
        favorable=favorable,
        labels={"decision": verb, "people": "applicants"},
    )


def adverse_lead(audit, **options):
    return Snapshot(fw.AdverseImpact(audit, **options)).lead


@pytest.mark.parametrize("ll144", [False, True])
@pytest.mark.parametrize("few", [(6, 9), (3, 4), (11, 20)])
def test_a_tiny_best_group_casts_no_doubt_on_the_sure_gap(few, ll144):
    audit = decisions(True, "hired", White=(429, 1130), Black=(94, 420), Asian=(135, 290), X=few)
    lead = adverse_lead(audit, ll144=ll144)
    assert lead.startswith(audit.findings().sentence.iloc[0].split(". ")[0])
    assert lead.endswith(f"but that rests on only {few[1]} people in X.")
    assert audit.adverse_impact().loc["X", "impact_ratio"] == 1


def test_a_sure_gap_is_given_though_the_pair_has_none():
    audit = decisions(True, "hired", A=(300, 1000), B=(270, 900), C=(250, 500), X=(6, 9))
    audit.update(reference="A", focus="B")
    assert adverse_lead(audit).startswith("30% of B applicants were hired, against 50% of C")


def test_chance_is_blamed_only_where_no_gap_is_sure():
    lead = adverse_lead(decisions(True, "hired", A=(20, 60), B=(13, 60)))
    assert lead.endswith("Chance alone could explain that.")


def test_a_sure_gap_that_passes_four_fifths_is_not_cleared():
    lead = adverse_lead(decisions(True, "hired", A=(100_000, 200_000), B=(41_000, 100_000)))
    assert "No group is below four fifths" in lead
    assert "(a ratio of 0.82, and 9,000 people short) is beyond chance" in lead
    assert "29 CFR 1607.4(D)" in lead
    assert "CFR" not in adverse_lead(decisions(True, "hired", A=(50, 100), B=(41, 100)))


def test_a_rare_harm_is_told_both_ways():
    lead = adverse_lead(decisions(False, "denied", White=(210, 30_000), Black=(140, 10_000)))
    assert lead.startswith("1.4% of Black applicants were denied, against 0.7% of White")
    assert "2.00 times as often, though the rule counts those not denied. No group is" in lead


def test_a_ratio_just_under_four_fifths_does_not_read_as_four_fifths():
    audit = decisions(True, "hired", A=(5000, 10_000), B=(3990, 10_000))
    assert "B (0.798) is below four fifths" in adverse_lead(audit)
    assert "0.798 (" in repr(audit.check())


def test_models_are_matched_as_python_matches_them():
    audit = lender(2)
    table = audit.compare_models(match="selection_rate")
    comparison = audit._coordinator.shown
    matched = fw.ModelComparison(audit)._side_by_side(comparison)
    assert [model.cutoffs[0] for model in matched] == table["cutoff"].unique().tolist()
