"""`cutoff_for`: the cutoff that meets a capacity or a rate."""

import pytest

import fairwidgets as fw


@pytest.mark.parametrize("inclusive", [False, True])
def test_a_capacity_is_met_to_the_person(audit_of, inclusive):
    audit = audit_of(inclusive=inclusive)
    for target, people in ({"flagged": 200}, 200), ({"selection_rate": 0.05}, 150):
        audit.cutoff = audit.cutoff_for(**target)
        assert audit.metrics()["flagged"].sum() == people
        assert audit.cutoff == round(audit.cutoff, 6)
    audit.cutoff = audit.cutoff_for(tpr=0.9)
    assert 0.9 <= audit.metrics(overall=True).loc["(all)", "tpr"] < 0.901


def test_ties_say_what_was_reached(audit):
    with pytest.warns(fw.DataWarning, match="never split.*cutoff of 9 gives flagged=383"):
        assert audit.cutoff_for(flagged=500) == 9
