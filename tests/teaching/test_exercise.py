"""What passes an exercise, and what does not."""

import itertools

import pytest

import fairwidgets as fw
from tests.samples.cases import CASES
from tests.samples.simple import from_cells


def test_an_exercise_is_passed_by_moving_cutoffs(audit):
    task = fw.Exercise(audit, "Close the gap.")
    assert not task.check()
    assert task.check().gaps["fpr"] == pytest.approx(805 / 1795 - 349 / 1488)
    audit.group_cutoffs = {"African-American": 6}
    assert task.check()
    gaps = audit.disparities(["fpr", "ppv"]).loc["African-American", "difference"].abs()
    assert task.check().gaps == pytest.approx(gaps.to_dict())


def test_solutions_are_the_cutoffs_that_pass(audit):
    task, passing = fw.Exercise(audit, "", metric=["fpr", "fnr"], gap=0.05), []
    for pair in itertools.product(range(11), repeat=2):
        audit.group_cutoffs = dict(zip(["African-American", "Caucasian"], pair, strict=True))
        passing += [list(pair)] * bool(task.check())
    assert [6, 4] in passing
    assert task.solutions().iloc[:, :2].to_numpy().tolist() == passing


def test_every_metric_of_the_goal_must_be_met(audit):
    audit.group_cutoffs = {"African-American": 6}
    with pytest.warns(fw.DataWarning, match="No pair of the slider's cutoffs meets this goal"):
        task = fw.Exercise(audit, "", metric=["fpr", "fnr", "ppv"], gap=0.02)
    assert "The PPV gap is 9.5" in task.check().reason


@pytest.mark.parametrize("cutoff", [0, 10])
def test_flagging_everyone_or_nobody_does_not_pass(audit, cutoff):
    task = fw.Exercise(audit, "")
    audit.cutoff = cutoff
    assert (task.check().passed, task.check().gaps["fpr"]) == (False, 0)


def test_choosing_other_people_does_not_pass(audit):
    task = fw.Exercise(audit, "", gap=0.05)
    before = task.check()
    audit.update(groups=["Hispanic", "Caucasian"], where={"c_charge_degree": ["M"]})
    assert task.check() == before


def test_another_model_does_not_pass():
    audit = CASES["two_models"]()
    with pytest.warns(fw.DataWarning, match="met already"):
        task = fw.Exercise(audit, "", gap=1)
    assert task.check()
    audit.model = "decile"
    assert not task.check()
    audit.close()


def test_an_undefined_gap_does_not_pass():
    audit = from_cells(a=(5, 5, 5, 5), b=(5, 0, 5, 0))
    with pytest.warns(fw.DataWarning, match="No pair"):
        assert fw.Exercise(audit, "", gap=1).check().reason.startswith("The FPR gap is undefined")
    audit.close()


def test_an_exercise_needs_two_groups(audit):
    audit.groups = ["Asian"]
    with pytest.raises(fw.InputError, match="two groups"):
        fw.Exercise(audit, "")
