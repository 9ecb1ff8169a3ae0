"""Do a funnel's intervals cover, and is a gap across stages found only when it is there?"""

from collections.abc import Sequence
from functools import partial

import numpy as np

import fairwidgets as fw
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, Target, covers, groups_of

_RATES = (0.6, 0.5, 0.6, 0.5)
_ADDING_UP = (0.88, 0.88, 0.91, 0.88)

OWN = "The last stage's interval holds its ratio"
RUNNING = "The running interval holds the ratio from end to end"
FINDING, BEYOND, FAILS = "There is a finding", "A finding is beyond the tolerance", "The gate fails"
LEADS = "The gap from end to end leads the findings"
BLAMED = "One stage is said, with no doubt, to cost most"
NAMED = "The third stage is named as costing most"


def _audit(
    rng: Rng,
    sizes: Sequence[int],
    ratios: Sequence[float],
    rates: Sequence[float] = _RATES,
    design: str = "",
) -> fw.Audit:
    """The first group is the reference, and passes at the `rates`. The rest have the `ratios`."""
    group = groups_of(*sizes)
    chances = np.where(group[:, np.newaxis] == 0, rates, np.multiply(rates, ratios))
    draws, more = rng.random(chances.shape), {}
    if design == "weight":
        more["weight"] = rng.gamma(2, size=len(group))
    if design == "cluster":  # Half of a recruiter's decisions on a group follow one draw.
        recruiter = rng.integers(0, 60, len(group))
        shared = rng.random((60, len(sizes), len(rates)))[recruiter, group]
        draws = np.where(rng.random(chances.shape) < 0.5, shared, draws)
        more["cluster"] = recruiter
    has_passed = np.logical_and.accumulate(draws < chances, axis=1)
    stages = {f"step {place}": column for place, column in enumerate(has_passed.T, start=1)}
    return fw.Audit(stages=stages, group=group, reference=0, favorable=True, **more)


def _coverage(sizes: Sequence[int], design: str, rng: Rng) -> dict[str, bool]:
    last = _audit(rng, sizes, _ADDING_UP, design=design).funnel().iloc[-1]
    return {
        OWN: covers(last, _ADDING_UP[-1], "ratio_"),
        RUNNING: covers(last, float(np.prod(_ADDING_UP)), "overall_ratio_"),
    }


def _conclusions(
    sizes: Sequence[int], ratios: Sequence[float], rng: Rng, rates: Sequence[float] = _RATES
) -> dict[str, bool]:
    audit = _audit(rng, sizes, ratios, rates)
    found = audit.findings().dropna(subset="group")
    costs_most = [sentence for sentence in found["sentence"] if "most is “" in sentence]
    return {
        FINDING: not found.empty,
        BEYOND: (found["verdict"] == "outside").any(),
        FAILS: not audit.check(),
        LEADS: found["metric"].tolist()[:1] == ["all stages"],
        BLAMED: any("may cost as much" not in sentence for sentence in costs_most),
        NAMED: any("most is “step 3”" in sentence for sentence in costs_most),
    }


_COVERED = dict.fromkeys([OWN, RUNNING], COVERAGE)
_MOSTLY = Target(least=0.9)
_AT_THE_LIMIT = dict.fromkeys([BEYOND, FAILS], FALSE_ALARMS)

CLAIMS = [
    Claim("Four stages; 2,000 and 400 enter", partial(_coverage, (2000, 400), ""), _COVERED),
    Claim("Four stages; 150 and 100 enter", partial(_coverage, (150, 100), ""), _COVERED),
    Claim("Four stages, with weights", partial(_coverage, (2000, 1000), "weight"), _COVERED),
    Claim("Four stages, with 60 clusters", partial(_coverage, (3000, 3000), "cluster"), _COVERED),
    Claim(
        "Four stages with no gap; four groups of 1,000",
        partial(_conclusions, (1000,) * 4, (1,) * 4),
        dict.fromkeys([FINDING, FAILS], FALSE_ALARMS),
        runs=400,
    ),
    Claim(
        "Four stages whose ratios multiply to 0.8; 5,000 each",
        partial(_conclusions, (5000, 5000), (0.8**0.25,) * 4),
        _AT_THE_LIMIT,
        runs=400,
    ),
    Claim(
        "Seven stages with ratios of 0.8 and 1.25 in turn; 5,000 each",
        partial(_conclusions, (5000, 5000), (0.8, 1.25) * 3 + (0.8,), rates=(0.7,) * 7),
        _AT_THE_LIMIT,
        runs=400,
    ),
    Claim(
        "Four stages with ratios of 0.88, 0.88, 0.91 and 0.88; 5,000 each",
        partial(_conclusions, (5000, 5000), _ADDING_UP),
        {LEADS: _MOSTLY, FAILS: _MOSTLY, BLAMED: FALSE_ALARMS},
        runs=400,
    ),
    Claim(
        "Four stages with ratios of 0.95, but 0.7 at the third; 5,000 each",
        partial(_conclusions, (5000, 5000), (0.95, 0.95, 0.7, 0.95)),
        {NAMED: _MOSTLY},
        runs=200,
    ),
]
