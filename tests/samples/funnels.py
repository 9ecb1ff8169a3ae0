"""Applicants who go through stages, and defendants who are put in tiers."""

import numpy as np
import pandas as pd

import fairwidgets as fw

STAGES = ["screen", "test", "interview", "offer"]
# How many enter the first stage and then pass each. The ratios are 0.88, 0.88, 0.91 and 0.88.
NARROWING = {"men": [20000, 12000, 6000, 3600, 1800], "women": [20000, 10560, 4646, 2537, 1116]}
TIERS = ["release", "supervise", "detain"]


def applicants(narrowing=NARROWING):
    """A stage is blank for those who did not reach it."""
    frames = []
    for group, counts in narrowing.items():
        place = np.arange(counts[0])
        columns = {
            stage: np.where(place < counts[at], place < counts[at + 1], np.nan)
            for at, stage in enumerate(STAGES[: len(counts) - 1])
        }
        frames.append(pd.DataFrame({"sex": group, "site": place % 3, **columns}))
    return pd.concat(frames, ignore_index=True)


def hiring(narrowing=NARROWING, **settings):
    frame = applicants(narrowing)
    stages = [stage for stage in STAGES if stage in frame]
    words = {"labels": {"decision": "hired"}, "favorable": True}
    usual = {"stages": stages, "group": "sex", "reference": next(iter(narrowing)), **words}
    return fw.Audit(frame, **usual | settings)


def tiers(**settings):
    """The groups are alike at the cutoff, and one is detained three times as often."""
    counts = {"a": [3000, 1750, 250], "b": [2900, 1350, 750]}
    frame = pd.DataFrame(
        [
            (group, tier, n)
            for group in counts
            for tier, n in zip(TIERS, counts[group], strict=True)
        ],
        columns=["g", "tier", "n"],
    )
    frame["tier"] = pd.Categorical(frame["tier"], TIERS, ordered=True)
    usual = {"score": "tier", "group": "g", "count": "n", "cutoff": "release", "reference": "a"}
    return fw.Audit(frame, **usual | {"favorable": False} | settings)


def uneven_hiring(**settings):
    """A gap that adds up, one that is made up for, a group with nobody left, and chance."""
    narrowing = {
        "men": [3000, 1800, 900, 450],
        "women": [3000, 1530, 650, 270],
        "caught up": [1500, 450, 400, 225],
        "few": [12, 0, 0, 0],
        "alike": [200, 115, 60, 28],
    }
    return hiring(narrowing, covariates="site", **settings)
