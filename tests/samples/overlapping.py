"""Surveys that ask people to select all that apply."""

import numpy as np
import pandas as pd

import fairwidgets as fw
from tests.samples.simple import quiet_audit

SHARES = {"A": 0.5, "B": 0.35, "C": 0.15}


def survey(seed=0, size=1500):
    """It has the answers both as a column for each group, and as text in any order."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({group: rng.random(size) < share for group, share in SHARES.items()})
    ticked = frame.to_numpy()
    risk = rng.beta(2 + 1.5 * frame["B"], 3)
    return frame.assign(
        race=[", ".join(rng.permutation(np.array(list(SHARES))[row])) for row in ticked],
        sex=rng.choice(["f", "m"], size),
        site=rng.choice(["north", "south"], size),
        risk=risk.round(2),
        other=(risk + rng.normal(0, 0.1, size)).round(2),
        y=(rng.random(size) < risk).astype(int),
        pay=rng.normal(50 - 3 * frame["B"], 8),
        quarter=rng.integers(1, 5, size),
        w=rng.gamma(2, size=size),
    )


def members(frame):
    """Each group's rows."""
    in_none = ~frame[list(SHARES)].any(axis=1)
    return {group: frame[frame[group]] for group in SHARES} | {"(none)": frame[in_none]}


def surveyed(frame=None, **settings):
    defaults = {"score": "risk", "outcome": "y", "cutoff": 0.5, "group": fw.Overlapping("race")}
    return quiet_audit(survey() if frame is None else frame, **defaults | settings)
