"""Is a change in a gap found and dated, and how often does a steady gap raise an alarm?"""

from functools import partial
from statistics import NormalDist

import numpy as np
import pandas as pd

import fairwidgets as fw
from fairwidgets.core.arrays import Floats
from validity.claim import FALSE_ALARMS, Claim, Rng, Target

MARKED, FINDING = "A change is marked", "A change is a finding"
FOUND, MISDATED = "It is found", "It is found, but not within a month of its date"
NEIGHBOURS = "Some month differs from the last, taken alone"
EACH_MONTH = "`check(by=)` fails"
AT_ONCE = "With `correction='simultaneous'`"
PLAIN = "`check()` fails"
_MONTHS, _MONTHLY, _FIRST_CHANGED = 12, 1000, 9


def _year(rates: Floats, rng: Rng) -> fw.Audit:
    """`rates` has a row for each month, and a column for each group. The reference comes first."""
    month, group = np.indices(rates.shape)
    return fw.Audit(
        selected=rng.binomial(_MONTHLY, rates).ravel(),
        count=np.full(rates.size, _MONTHLY),
        group=group.ravel(),
        period=month.ravel() + 1,
        reference=0,
    )


def _steady_rates(*of_groups: float) -> Floats:
    return np.tile(of_groups, (_MONTHS, 1))


def _steady(rng: Rng) -> dict[str, bool]:
    audit = _year(_steady_rates(0.4, 0.36, 0.36, 0.36), rng)
    trend = audit.trend().drop(index=0)
    gaps = trend["difference"].to_numpy().reshape(-1, _MONTHS)
    margins = (trend["difference_high"] - trend["difference_low"]).to_numpy() / 2
    margins = margins.reshape(gaps.shape)
    return {
        MARKED: trend["changed"].any(),
        FINDING: audit.findings()["kind"].str.endswith("change").any(),
        NEIGHBOURS: (abs(np.diff(gaps)) > np.hypot(margins[:, 1:], margins[:, :-1])).any(),
    }


def _wider(rng: Rng) -> dict[str, bool]:
    rates = _steady_rates(0.4, 0.36, 0.36, 0.36)
    rates[_FIRST_CHANGED - 1 :, 1] -= 0.06
    changed = _year(rates, rng).trend().loc[1, "changed"]
    months = changed.index[changed].to_numpy()
    is_found, is_dated = len(months) > 0, (abs(months - _FIRST_CHANGED) <= 1).any()
    return {FOUND: is_found, MISDATED: is_found and not is_dated}


def _clustered(rng: Rng) -> dict[str, bool]:
    """Each of 120 branches has a gap of its own, and is seen in one month only."""
    branch = np.repeat(np.arange(120), 100)
    group = rng.integers(2, size=len(branch))
    merit = rng.normal(size=len(branch)) + group * rng.normal(scale=0.4, size=120)[branch]
    frame = pd.DataFrame({"hired": merit > NormalDist().inv_cdf(0.6), "group": group})
    audit = fw.Audit(
        frame, prediction="hired", group="group", cluster=branch, period=branch % _MONTHS
    )
    return {MARKED: audit.trend()["changed"].any()}


def _gate(ratio: float, rng: Rng) -> dict[str, bool]:
    audit = _year(_steady_rates(0.4, *[0.4 * ratio] * 3), rng)
    return {
        EACH_MONTH: not audit.check(by="period"),
        AT_ONCE: not audit.check(by="period", correction="simultaneous"),
        PLAIN: not audit.check(),
    }


_YEAR = "12 months, three groups and a reference, 1,000 each a month"
CLAIMS = [
    Claim(
        f"{_YEAR}: a steady gap",
        _steady,
        {MARKED: FALSE_ALARMS, FINDING: FALSE_ALARMS, NEIGHBOURS: Target(least=0.5)},
    ),
    Claim(
        "12 months, the same, with one gap 6 points wider from the ninth",
        _wider,
        {FOUND: Target(least=0.9), MISDATED: Target(most=0.05)},
    ),
    Claim("12 months, 10 clusters in each, a steady gap", _clustered, {MARKED: FALSE_ALARMS}, 400),
    Claim(
        f"{_YEAR}: every ratio steady at 0.82, just within the tolerance",
        partial(_gate, 0.82),
        {EACH_MONTH: Target(least=0.1), AT_ONCE: FALSE_ALARMS, PLAIN: FALSE_ALARMS},
        runs=200,
    ),
]
