"""Seeded audits on which a careless sentence is false, or a careless layout breaks."""

import numpy as np
import pandas as pd

from tests.samples.simple import quiet_audit


def _people(seed, sizes, shift=0.0):
    rng = np.random.default_rng(seed)
    position = np.repeat(np.arange(len(sizes)), sizes)
    risk = 1 / (1 + np.exp(-rng.normal(shift + position % 3 / 2, 1.2)))
    columns = {"g": [f"g{group}" for group in position], "risk": risk, "other": risk.round(1) ** 2}
    outcome, site = (rng.random(len(risk)) < risk) * 1, rng.choice(["x", "y"], len(risk))
    return pd.DataFrame(columns | {"y": outcome, "site": site})


def _audit(frame, **settings):
    usual = {"score": ["risk", "other"], "outcome": "y", "group": "g", "covariates": "site"}
    usual |= {"labels": ("high risk", "rearrested", "defendants"), "favorable": False}
    return quiet_audit(frame, reference="g0", **usual | settings)


def _with_twin(frame):
    return pd.concat([frame, frame.assign(g="g1")])


def _only_at_x(frame):
    return frame.assign(site=frame.site.where(frame.g != "g1", "x"))


AWKWARD = {
    "an_empty_group": lambda: _audit(_only_at_x(_people(1, [400, 300, 200])), where={"site": "y"}),
    "one_person": lambda: _audit(_people(2, [400, 1])),
    "seven_people": lambda: _audit(_people(3, [400, 7])),
    "a_rare_outcome": lambda: _audit(_people(4, [3000, 2000], shift=-6), cutoff=0.05, metric="fnr"),
    "no_gap": lambda: _audit(_with_twin(_people(5, [600]))),
    "forty_groups": lambda: _audit(_people(6, [2000, 1500, *[150] * 38])),
    "a_group_alone": lambda: _audit(_people(7, [300, 300]), groups=["g0"]),
}


def named_groups(names, rows=4000):
    """Continuous scores for the named groups, the last of which has one person."""
    random = np.random.default_rng(0)
    codes = np.append(random.integers(len(names) - 1, size=rows - 1), len(names) - 1)
    risk = random.beta(2 + codes % 3, 4)
    return pd.DataFrame(
        {
            "risk": risk,
            "rough": (risk + random.random(rows)) / 2,
            "y": random.random(rows) < risk,
            "g": np.array(names, dtype=object)[codes],
            "site": np.array(names[:3], dtype=object)[random.integers(3, size=rows)],
        }
    )


def with_unclear_names(frame):
    """Adds columns whose levels mean nothing alone, hold the noun "drivers", or read as two."""
    random = np.random.default_rng(0)
    kinds = ["Black drivers", "Drivers over 65", "Other", "Smith, Jones"]
    return frame.assign(
        in_a=(frame["risk"] + random.normal(0, 0.3, len(frame)) > 0.6).astype(int),
        in_b=random.integers(2, size=len(frame)),
        kind=random.choice(kinds, len(frame)),
        county=random.choice(["Lewis and Clark", "1", "Park"], len(frame)),
    )
