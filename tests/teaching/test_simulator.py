"""The simulator's figures and options."""

import pytest

import fairwidgets as fw
from tests.widgets.views import Snapshot


def test_the_simulator_shows_the_impossibility(newly_open):
    simulator = fw.Simulator(prevalence=(0.6, 0.2), separation=2)
    rates = simulator.to_audit(10**6).metrics()
    # Each curve's middle lies one standard deviation from the cutoff.
    assert rates[["fpr", "fnr"]].to_numpy() == pytest.approx(0.158655, abs=1e-5)
    assert rates["ppv"].tolist() == pytest.approx([0.8883, 0.5700], abs=1e-4)
    assert "0.888" in Snapshot(simulator).texts
    simulator.cutoffs = (60, 50)
    assert simulator.to_audit().metrics().loc["A", "fnr"] == pytest.approx(0.5)
    simulator.close()
    assert newly_open() == []


@pytest.mark.parametrize(
    "options",
    [{"prevalence": 0}, {"prevalence": (0.1,) * 3}, {"separation": "ab"}, {"cutoffs": 50.5}],
    ids=str,
)
def test_a_bad_simulator_opens_nothing(newly_open, options):
    with pytest.raises(fw.InputError):
        fw.Simulator(**options)
    assert newly_open() == []
