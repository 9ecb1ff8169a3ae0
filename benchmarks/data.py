"""The made-up people that every case audits. Needs only NumPy and pandas, as peers import it."""

import numpy as np
import pandas as pd

GROUPS = ["African-American", "Caucasian", "Hispanic", "Other", "Asian", "Native American"]
SHARES = [0.45, 0.33, 0.1, 0.06, 0.04, 0.02]
CUTOFF = 0.5


def people(rows: int, seed: int = 0) -> pd.DataFrame:
    """Six groups as strings, calibrated float64 scores, and a 0/1 outcome."""
    rng = np.random.default_rng(seed)
    group = rng.choice(len(GROUPS), rows, p=SHARES)
    score = 1 / (1 + np.exp(-rng.normal(0.1 - 0.15 * group, 1.0)))
    outcome = (rng.random(rows) < score).astype(np.int64)
    return pd.DataFrame(
        {"score": score, "outcome": outcome, "group": pd.Series(GROUPS).take(group).array}
    )


def wide_people(rows: int) -> pd.DataFrame:
    """With 500 branches, three covariates and two more models."""
    rng, frame = np.random.default_rng(1), people(rows)
    frame["branch"] = np.char.add("branch ", rng.integers(0, 500, rows).astype(str))
    frame["age"], frame["sex"] = rng.integers(18, 80, rows), rng.choice(["F", "M"], rows)
    frame["region"] = rng.choice(["north", "east", "south", "west"], rows)
    for model in ("second", "third"):
        frame[model] = (frame["score"] + rng.random(rows)) / 2
    return frame
