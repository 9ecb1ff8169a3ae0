"""What the views and the exports say of groups that are known only as probabilities."""

import json
import zipfile

import numpy as np
import pytest

import fairwidgets as fw
from fairwidgets.charts.figure import Axis, Series
from fairwidgets.charts.spans import SpanRow, spans
from fairwidgets.core.metrics import UNBOUNDED
from fairwidgets.text.estimated import words
from fairwidgets.wire import catalogue
from tests.samples.estimated import AUDITS, COLUMNS, applicants, lender, prices
from tests.samples.reports import written
from tests.widgets.views import VIEWS, Snapshot, figures

pytestmark = [
    pytest.mark.filterwarnings("ignore::fairwidgets.DataWarning"),
    pytest.mark.usefixtures("closes_widgets"),
]


def by_hand(values):
    """For each group: the mean by weighting, and by least squares."""
    chances = applicants()[list(COLUMNS.values())].to_numpy()
    weighted = values @ chances / chances.sum(axis=0)
    linear = np.linalg.lstsq(chances, values, rcond=None)[0]
    return dict(zip(COLUMNS, zip(weighted, linear, strict=True), strict=True))


def test_only_views_that_allow_for_it_are_offered():
    audit = AUDITS["crossed"]()
    offered = {view for view in VIEWS if not catalogue.why_not(audit._coordinator, view)}
    assert offered & catalogue.results().keys() == {
        *("ConfusionTables", "Findings", "Disparities", "AdverseImpact", "Amounts")
    }
    assert "'race' gives only their chances" in Snapshot(fw.Calibration(audit)).lead


@pytest.mark.parametrize(
    ("view", "option"),
    [(fw.CutoffSlider, "per_group"), (fw.AdverseImpact, "ll144"), (fw.Disparities, "overview")],
)
def test_an_option_that_needs_known_groups_is_refused(view, option):
    with pytest.raises(fw.InputError, match=f"{option}=True needs to know each person's group"):
        view(lender(), **{option: True})


def test_a_gap_in_rates_is_given_by_both_estimates():
    approved = by_hand((applicants()["score"] > 0.5).to_numpy(dtype=float))
    (black, black_linear), (white, white_linear) = approved["Black"], approved["White"]
    audit = lender(metric="selection_rate", focus="Black")
    view = fw.Disparities(audit, mode="difference")
    assert Snapshot(view).lead.startswith(
        f"By one estimate, {black:.0%} of Black applicants were approved, against {white:.0%} of "
        f"White applicants. The gap is {100 * (white - black):.1f} points by that estimate, and "
        f"{100 * (white_linear - black_linear):.1f} by another."
    )
    row = figures(view)[0].data["rows"][0]
    assert row["low"] < row["second"] < row["value"] < row["high"]
    assert (row["value"], row["second"]) == pytest.approx(
        (black - white, black_linear - white_linear)
    )
    assert view.chart().to_dict()


def test_a_gap_in_an_amount_is_given_by_both_estimates():
    means = by_hand(applicants()["price"].to_numpy())
    gap, linear = np.subtract(means["Black"], means["White"])
    expected = f"The gap is {gap:.3f} by that estimate, and {linear:.3f} by another."
    assert expected in Snapshot(fw.Amounts(prices())).lead
    assert expected in prices().findings()["sentence"][0]
    assert "is missing for" not in " ".join(AUDITS["crossed"]().findings()["sentence"])


def test_a_group_is_below_four_fifths_only_if_both_estimates_say_so():
    lead = Snapshot(fw.AdverseImpact(lender())).lead
    assert "By both estimates, Black (0.68 or 0.55) is below four fifths" in lead
    assert "For Hispanic (0.85 or 0.79), only one estimate is below it." in lead


@pytest.mark.parametrize("name", [name for name in AUDITS if name != "by_sex"])
def test_no_sentence_gives_a_weighted_figure_as_known(name):
    audit = AUDITS[name]()
    offered = [view for view in VIEWS if not catalogue.why_not(audit._coordinator, view)]
    shots = [Snapshot(getattr(fw, view)(audit)) for view in offered if view in catalogue.results()]
    assert all("counts are expected ones" in shot.texts[-1] for shot in shots)
    for text in [*(shot.lead for shot in shots), *audit.findings()["sentence"]]:
        if ", against " in text and any(sign in text for sign in ("% of", "the mean of")):
            assert text.startswith("By one estimate"), text


def test_groups_that_cannot_be_told_apart_get_no_interval_and_are_not_called_few():
    frame = applicants(500).assign(p_Black=0.3, p_White=0.7)
    group = fw.Probabilities({"White": "p_White", "Black": "p_Black"})
    audit = fw.Audit(frame, amount="price", group=group)
    assert "no second estimate, and no interval" in Snapshot(fw.Amounts(audit)).lead
    assert audit.findings()["sentence"].tolist()[1:] == [
        "The probabilities say too little to tell the groups apart."
    ]


def test_the_link_carries_the_answers_that_a_view_opens_with():
    carried = fw.Disparities(lender(), mode="difference")._link.answers
    assert {"python_claims_at_cutoffs", "estimated_gaps"} <= {each["question"] for each in carried}
    assert any(each["arguments"].get("mode") == "difference" for each in carried)


def test_the_report_and_the_workbook_give_both_estimates_and_what_they_assume(tmp_path):
    audit = lender()
    report = written(audit)
    assert "by another" in report["brief"]["detail"]
    assert all("by another" in other for other in report["brief"]["others"][:-1])
    assert words.CAN_MISS in json.dumps(report["method"])
    with zipfile.ZipFile(audit.to_excel(tmp_path / "audit.xlsx")) as book:
        text = "".join(book.read(part).decode() for part in book.namelist())
    assert words.CAN_MISS in text
    assert "difference_linear" in text


def test_a_ring_is_drawn_at_its_own_figure_or_not_at_all():
    real = SpanRow(Series("Real", 0), words.Both(weighted=0.33, linear=0.83, low=0.28, high=0.96))
    wild = SpanRow(Series("Wild", 1), words.Both(weighted=0.1, linear=40, low=-90, high=170))
    figure = spans([real, wild], Axis("Gap", UNBOUNDED), str, centre=0)
    assert 0.83 < figure.x.domain[1] < 5
    np.testing.assert_equal([row["second"] for row in figure.data["rows"]], [0.83, np.nan])
