"""`decide`: the audited rule, applied to new rows."""

import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


@pytest.mark.parametrize("inclusive", [False, True])
def test_decisions_are_those_that_were_audited(audit_of, frame, reloaded, inclusive):
    frame = frame.assign(tenths=frame["tenths"].astype("float32")).set_axis(frame.index + 5)
    audit = audit_of(
        frame,
        score="tenths",
        group=["g", "site"],
        bins={"site": [9, 30]},
        inclusive=inclusive,
        cutoff=0.3,
        reference=None,
        group_cutoffs={("b", "10-30"): 0.6},
    )
    is_own = (frame["g"] == "b") & frame["site"].between(10, 30)
    tenths, cutoffs = (10 * frame["tenths"]).round(), np.where(is_own, 6, 3)
    expected = tenths >= cutoffs if inclusive else tenths > cutoffs
    assert expected.sum() == audit.metrics()["flagged"].sum()
    for each in (audit, reloaded(audit)):
        pd.testing.assert_series_equal(each.decide(frame), expected, check_names=False)


def test_an_unseen_group_gets_the_shared_cutoff(audit_of):
    with pytest.warns(fw.DataWarning, match="such as 'z'. They get the shared cutoff"):
        found = audit_of(group_cutoffs={"b": 0.7}).decide({"risk": [0.6, 0.6], "g": ["b", "z"]})
    assert found.tolist() == [False, True]


def test_a_missing_score_is_not_a_no(audit_of):
    with pytest.warns(fw.DataWarning, match="missing, not a no"):
        assert audit_of().decide({"risk": [0.6, None]}).tolist() == [True, pd.NA]


def test_own_cutoffs_need_the_group(audit_of):
    with pytest.raises(fw.InputError, match="needs 'g'"):
        audit_of(group_cutoffs={"b": 0.7}).decide({"risk": [0.6]})
