import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


def by_assignment(scores):
    amounts = np.zeros(len(scores))
    amounts[scores > 4] = 24
    return amounts


def in_place(scores):
    scores -= 4
    return 24 * (scores > 0)


@pytest.mark.parametrize(
    "function",
    [
        lambda s: 24 if s > 4 else 0,
        lambda s: np.where(s > 4, 24, 0),
        lambda s: (s - 4).clip(0, 1) * 24,
        lambda s: min(max(s - 4, 0), 1) * 24,
        lambda s: [24 * (score > 4) for score in s],
        dict(zip(range(1, 11), [0] * 4 + [24] * 6, strict=True)).get,
        by_assignment,
        in_place,
    ],
)
def test_a_function_may_be_written_for_an_array_or_for_one_score(audit, function):
    columns = ["mean", "delta", "bound"]
    expected = audit.impact(fw.MinMax(0, 24))[columns]
    pd.testing.assert_frame_equal(audit.impact(function)[columns], expected)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda s: s / s.max(), "depend on that score only"),
        (lambda s: s - np.mean(s), "depend on that score only"),
        (lambda s: None, "finite number"),
        (lambda s: np.where(s == 3, np.inf, s), "does not for 3"),
        (lambda s: "long", "one number"),
        (lambda s: (s, s), "one number"),
        (lambda s: {1: 2}[s], "KeyError"),
        (fw.MinMax, "policy must be"),
        (fw.MinMax({"F": 1}, {"F": 2}, by="c_charge_degree"), "no range for 'M'"),
        (fw.Interpolation(0, 1, scale=(0, 5)), "Widen the scale"),
    ],
)
def test_a_policy_that_cannot_be_applied_is_refused(audit, function, message):
    with pytest.raises(fw.InputError, match=message):
        audit.policy = function
    assert audit.policy == fw.MinMax(0, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"t_min": 5, "t_max": 1}, "Swap them"),
        ({"t_min": 0, "t_max": np.nan}, "finite"),
        ({"t_min": {"F": 1}, "t_max": 3}, "by="),
        ({"t_min": {"F": 1}, "t_max": {"M": 3}, "by": "degree"}, "both t_min and t_max"),
        ({"t_min": 0, "t_max": 1, "scale": (3, 3)}, "lowest, highest"),
    ],
)
def test_a_range_that_makes_no_sense_is_refused(arguments, message):
    with pytest.raises(fw.InputError, match=message):
        fw.Interpolation(**arguments)
