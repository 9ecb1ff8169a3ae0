"""People of whom some have no known outcome, laid out so that leaving them out changes much."""

import numpy as np
import pandas as pd

COLUMNS = {"score": "s", "outcome": "y", "group": "g"}


def applicants(seed=0, size=1200):
    """A is the largest group, and has fewer known outcomes than B or C. D and "far" have none."""
    rng = np.random.default_rng(seed)
    group = rng.choice(list("ABCDE"), size, p=[0.4, 0.27, 0.24, 0.05, 0.04])
    score = (rng.beta(2 + (group == "B"), 3) * 20).round() / 20
    site = rng.choice(["north", "south", "isle", "far"], size, p=[0.5, 0.38, 0.1, 0.02])
    chance_known = np.select([group == "A", group == "D", group == "E"], [0.4, 0, 0.3], 0.85)
    is_known = (rng.random(size) < chance_known) & (site != "far")
    return pd.DataFrame(
        {
            "g": group,
            "sex": rng.choice(["f", "m"], size),
            "s": score,
            "fine": score + rng.random(size) / 20,
            "y": np.where(is_known, rng.random(size) < score, np.nan),
            "site": site,
            "age": rng.integers(20, 60, size) + 8 * ~is_known,
            "w": rng.gamma(2, size=size),
        }
    )


def hired(a=60, b=30, of=100):
    """Only those who were hired have an outcome."""
    place = np.tile(np.arange(of), 2)
    is_hired = place < np.repeat([a, b], of)
    outcome = np.where(is_hired, place % 3 > 0, np.nan)
    return pd.DataFrame({"g": np.repeat(["A", "B"], of), "hired": is_hired, "y": outcome})
