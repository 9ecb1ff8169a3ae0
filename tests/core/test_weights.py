import numpy as np
import pandas as pd
import pytest
from statsmodels.stats import proportion

import fairwidgets as fw
from tests.samples.simple import audit_of, people

RESULTS = {
    "disparities": lambda audit: audit.disparities(),
    "criteria": lambda audit: audit.criteria(),
    "calibration": lambda audit: audit.calibration(),
    "calibration_test": lambda audit: audit.calibration_test(),
    "min_max": lambda audit: audit.impact(fw.MinMax(2, 9), by="stratum"),
    "interpolation": lambda audit: audit.impact(fw.Interpolation(2, 9)),
    "function": lambda audit: audit.impact(lambda s: s**2),
    "distances": lambda audit: audit.distances(),
    "adjusted": lambda audit: audit.adjusted("fpr", "stratum"),
    "label_bias": lambda audit: audit.label_bias(),
    "trade_off": lambda audit: audit.trade_off(),
    "hardt": lambda audit: audit.equalize("error_rates").randomised.to_frame(),
    "adverse": lambda audit: audit.adverse_impact().loc[:, "selection_rate":"p_value"],
}


@pytest.mark.parametrize("result", RESULTS)
@pytest.mark.parametrize("factor", [1e-6, 1234.5])
def test_scaling_all_weights_changes_nothing(result, factor):
    frame = people(1)
    one, other = (audit_of(frame.assign(w=frame.w * k), weight="w") for k in (1, factor))
    pd.testing.assert_frame_equal(RESULTS[result](one), RESULTS[result](other), rtol=1e-7)


@pytest.mark.parametrize("result", RESULTS)
def test_a_frequency_table_equals_its_rows(result):
    frame = people(0)
    table = frame.groupby(["g", "s", "y", "stratum"]).size().reset_index(name="n")
    rows, counts = audit_of(frame), audit_of(table, count="n")
    pd.testing.assert_frame_equal(RESULTS[result](rows), RESULTS[result](counts), rtol=1e-7)


def test_intervals_and_tests_use_the_effective_size_of_the_denominator():
    frame = people(3)
    sides = []
    for group in "ba":
        part = frame[(frame.g == group) & (frame.y == 0)]
        rate = np.average(part.s > 0.5, weights=part.w)
        linearised = (part.w**2 * ((part.s > 0.5) - rate) ** 2).sum() / part.w.sum() ** 2
        size = min(part.w.sum() ** 2 / (part.w**2).sum(), rate * (1 - rate) / linearised)
        sides.append((size * rate, size))
    row = audit_of(frame, weight="w").disparities("fpr").loc["b"].iloc[0]
    wilson = proportion.proportion_confint(*sides[0], method="wilson")
    assert (row.low, row.high) == pytest.approx(wilson)
    assert row.p_value == pytest.approx(proportion.proportions_ztest(*zip(*sides, strict=True))[1])
