"""A quick part of `make validity`. With so few runs it finds gross failures only."""

import pytest

from validity.claim import FALSE_ALARMS
from validity.claims import CLAIMS


@pytest.mark.slow
@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.setting)
def test_each_claim_holds(claim):
    runs = claim.runs // 16
    rates = claim.rates(runs)
    assert {e: rate for e, rate in rates.items() if not claim.targets[e].is_met(rate, runs)} == {}


def test_a_gross_failure_would_show():
    assert not FALSE_ALARMS.is_met(0.25, 1000 // 16)
