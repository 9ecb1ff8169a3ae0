import numpy as np
import pandas as pd
import pytest

import fairwidgets as fw


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.json"


@pytest.fixture(scope="session")
def people():
    """Continuous scores, two groups too small to show, and strata of every size."""
    rng = np.random.default_rng(6)
    team = np.repeat(["north", "south", "east", "Zanzibar", "Yukon"], [400, 300, 120, 7, 4])
    risk = rng.beta(2, 2, len(team))
    site = rng.choice(["town", "farm", "Quarry"], len(team), p=[0.6, 0.385, 0.015])
    return pd.DataFrame(
        {
            "risk": risk,
            "points": np.ceil(rng.random(len(team)) * 5 + risk * 5),
            "event": rng.random(len(team)) < risk,
            "team": team,
            "shift": rng.choice(["day", "night"], len(team)),
            "site": site,
            "w": rng.uniform(0.5, 3, len(team)),
        }
    )


@pytest.fixture
def build(people):
    def build(data=None, **changes):
        usual = {"score": "risk", "outcome": "event", "group": "team", "covariates": "site"}
        return fw.Audit(people if data is None else data, **(usual | changes))

    return build
