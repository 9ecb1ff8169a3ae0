"""Do the findings and the scan see gaps in noise, and do they find one that is there?"""

from functools import partial

import pandas as pd
from scipy.special import expit

import fairwidgets as fw
from validity.claim import FALSE_ALARMS, Claim, Rng, Target

CLAIMED, SCANNED = "`findings()` claims a gap", "The scan has some p < 0.05"
EXCLUDES = "Some subgroup's interval leaves out zero"
FIRST = "It is the first finding, and first in the scan"


def _people(size: int, log_odds: float, rng: Rng) -> pd.DataFrame:
    shares = {
        "a": [0.5, 0.3, 0.1, 0.07, 0.03],
        "b": [0.5, 0.5],
        "c": [0.25] * 4,
        "d": [0.6, 0.3, 0.1],
    }
    frame = pd.DataFrame({name: rng.choice(len(p), size, p=p) for name, p in shares.items()})
    risk = expit(rng.normal(log_odds, 1.2, size))
    return frame.assign(risk=risk, outcome=rng.random(size) < risk, weight=rng.gamma(2, size=size))


def _audit(frame: pd.DataFrame, **settings: object) -> fw.Audit:
    columns = {"score": "risk", "outcome": "outcome", "group": ["a", "b"], "covariates": ["c", "d"]}
    return fw.Audit(frame, **columns | settings, favorable=False)


def _noise(size: int, log_odds: float, rng: Rng, **settings: object) -> dict[str, bool]:
    audit = _audit(_people(size, log_odds, rng), **settings)
    table = audit.scan()
    return {
        CLAIMED: audit.findings()["group"].notna().any(),
        SCANNED: (table["p_value"] < 0.05).any(),
        EXCLUDES: ((table["low"] > 0) | (table["high"] < 0)).any(),
    }


def _planted(rng: Rng) -> dict[str, bool]:
    frame = _people(10_000, -0.5, rng)
    frame.loc[(frame["a"] == 1) & (frame["c"] == 2), "risk"] **= 0.5
    audit = _audit(frame)
    in_scan, in_findings = audit.scan()["where"][0], audit.findings()["group"][0]
    return {FIRST: in_scan == {"a": 1, "c": 2} and in_findings == (1, 2)}


_NOTHING = dict.fromkeys([CLAIMED, SCANNED, EXCLUDES], FALSE_ALARMS)

CLAIMS = [
    Claim("Four columns, no true gap; 5,000 people", partial(_noise, 5000, -0.5), _NOTHING, 400),
    Claim("The same, with 4% flagged", partial(_noise, 5000, -2.1), _NOTHING, 400),
    Claim(
        "The same, with weights and a graded policy",
        partial(_noise, 5000, -0.5, weight="weight", policy=fw.Interpolation(0, 24)),
        _NOTHING,
        runs=400,
    ),
    Claim("A gap planted in 7.5% of 10,000 people", _planted, {FIRST: Target(least=0.9)}, 400),
]
