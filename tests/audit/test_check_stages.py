"""The gate judges the whole of the stages and each alone."""

from fairwidgets.cli import main
from tests.samples.funnels import STAGES, applicants, hiring, tiers

EACH = [f"stage: {stage}" for stage in STAGES]


def verdicts(check):
    return check.gaps.loc["women", "verdict"].to_dict()


def test_stages_that_each_pass_fail_together():
    check = hiring().check()
    assert not check
    assert verdicts(check) == {"selection_rate": "outside"} | dict.fromkeys(EACH, "within")
    assert "0.62 times as often" in repr(check).splitlines()[0]
    assert "the gaps add up" in repr(check).splitlines()[0]


def test_moving_the_slider_to_a_stage_that_passes_does_not_pass_the_gate():
    check = hiring(cutoff="screen").check()
    assert not check
    assert verdicts(check)["selection_rate"] == "within"
    assert verdicts(check)["all stages"] == "outside"


def test_one_stage_fails_it_though_the_whole_is_even():
    check = hiring({"men": [4000, 2000, 1000], "women": [4000, 1200, 1000]}).check()
    assert not check
    assert verdicts(check)["selection_rate"] == "within"


def test_a_stage_allows_for_their_number():
    audit = hiring({"men": [1000, 600, 300, 150, 75], "women": [1000, 438, 250, 140, 75]})
    assert audit.funnel().loc[("women", "screen"), "ratio_high"] < 0.8
    assert verdicts(audit.check())["stage: screen"] == "inconclusive"


def test_by_default_they_are_checked_beside_an_error_rate():
    audit = hiring(outcome=applicants().index.to_numpy() % 2)
    assert list(verdicts(audit.check())) == ["fpr", "selection_rate", *EACH]
    assert list(verdicts(audit.check("fpr"))) == ["fpr"]


def test_tiers_are_judged_at_the_cutoff_and_a_pass_names_the_top_one():
    check = tiers().check()
    assert check
    assert check.gaps.index.unique("metric").tolist() == ["selection_rate"]
    assert "were in “detain”, against 5% of the a group: 3.00 times as often" in repr(check)


def test_the_command_takes_stages(tmp_path, capsys):
    path = tmp_path / "applicants.csv"
    applicants().to_csv(path, index=False)
    assert main(["check", str(path), "--group", "sex", "--stages", *STAGES]) == 1
    assert "stage: screen" in capsys.readouterr().out


def test_each_stratum_has_its_stages_checked():
    check = hiring(covariates="site").check(by="site")
    assert not check
    assert check.gaps.loc[(1, "women"), "verdict"].index.tolist() == ["selection_rate", *EACH]
    assert "stage: offer" in repr(check)
