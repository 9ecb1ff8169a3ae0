"""What findings, the report and the view say of stages."""

import json

import pytest

import fairwidgets as fw
from tests.samples.funnels import applicants, hiring, tiers
from tests.samples.reports import written
from tests.widgets.forms import FormUser
from tests.widgets.views import Snapshot

WORDS = {"decision": "hired", "people": "applicants"}
END_TO_END = (
    "5.6% of women applicants passed all 4 stages, against 9.0% of men applicants: "
    "0.62 times as often."
)
ADDS_UP = "Each stage alone has a ratio of 0.88 to 0.91, but the gaps add up."


def claims_of(audit):
    found = audit.findings().dropna(subset="group")
    return found[["group", "metric", "verdict"]].to_numpy().tolist()


@pytest.mark.parametrize("cutoff", ["offer", "screen"])
def test_the_whole_is_the_one_finding_wherever_the_slider_is(cutoff):
    audit = hiring(cutoff=cutoff, labels=WORDS)
    [sentence] = audit.findings()["sentence"]
    assert claims_of(audit) == [["women", "all stages", "outside"]]
    assert sentence.startswith(END_TO_END)
    assert ADDS_UP in sentence


def test_it_leads_the_report_and_no_stage_is_called_within_the_limit():
    report = written(hiring(labels=WORDS))
    assert report["brief"]["headline"] == END_TO_END
    assert ADDS_UP in report["brief"]["detail"]
    assert "beyond this audit's limit" in report["brief"]["detail"]
    assert "within" not in json.dumps([report["brief"], report["evidence"]["remarks"]])
    assert report["appendix"]["sections"][0]["view"] == "Funnel"


def test_a_stage_is_a_finding_though_a_later_one_makes_up_for_it():
    audit = hiring({"men": [4000, 2000, 1000], "women": [4000, 1200, 1000]})
    assert claims_of(audit) == [
        ["men", "stage: test", "outside"],
        ["women", "stage: screen", "outside"],
    ]
    assert "But at “screen” alone the ratio is 0.60." in Snapshot(fw.Funnel(audit)).lead


def test_a_real_gap_that_is_surely_tolerable_is_no_finding():
    audit = hiring({"men": [40000, 20000, 10000], "women": [40000, 19000, 9000]})
    assert claims_of(audit) == []
    assert "is within tolerance" in audit.findings().loc[0, "sentence"]


def test_the_stage_that_costs_most_is_named_and_doubted_only_where_it_is_close():
    clear = hiring({"men": [4000, 2000, 1000, 500], "women": [4000, 1900, 570, 280]})
    assert Snapshot(fw.Funnel(clear)).lead.endswith("most is “test”, at 0.60.")
    assert Snapshot(fw.Funnel(hiring())).lead.endswith("though another may cost as much.")


@pytest.mark.parametrize(("favorable", "worse_off"), [(True, "women"), (False, "men")])
@pytest.mark.parametrize("reference", ["men", "women"])
def test_who_is_worse_off_follows_the_direction_and_not_the_reference(
    favorable, worse_off, reference
):
    audit = hiring(favorable=favorable, reference=reference, labels=WORDS)
    assert claims_of(audit) == [[worse_off, "all stages", "outside"]]
    assert f"costs {worse_off} applicants most" in Snapshot(fw.Funnel(audit)).lead


def test_passing_is_taken_as_a_benefit_even_with_an_outcome():
    audit = hiring(favorable=None, outcome=applicants().index.to_numpy() % 2)
    assert ["women", "all stages", "outside"] in claims_of(audit)


def test_the_view_of_tiers_gives_the_top_one_and_their_findings_stay_with_the_cutoff():
    audit = tiers(labels={"people": "defendants"})
    assert Snapshot(fw.Funnel(audit)).lead == (
        "42.0% of b defendants were in “supervise” or above, against 40.0% of a defendants: 1.05 "
        "times as often. In the top tier, “detain”, the ratio is 3.00. The step that costs b "
        "defendants most is the one to “detain”, at 2.86."
    )
    assert audit.findings().loc[0, "sentence"].startswith("In 1 comparison,")


def test_the_form_takes_stages_in_the_order_in_which_they_are_picked():
    frame = applicants({"men": [600, 400, 200, 100], "women": [600, 300, 120, 50]})
    frame = frame[["sex", "interview", "screen", "test"]]
    user = FormUser(fw.explore(frame)).answer(score="screen", group="sex")
    user.answer(kind="The first of several stages")
    assert "stages" in [question["name"] for question in user.interview["usual"]]
    user.answer(stages=["screen", "test", "interview"], outcome=[], favorable="Good")
    audit = user.finish(data=frame, frame=frame)
    assert audit.funnel().loc["women", "passed"].tolist() == [300, 120, 50]
