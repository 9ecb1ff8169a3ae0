"""Made-up people with amounts, whose true gaps are known."""

import numpy as np
import pandas as pd


def priced_loans(size=3000, seed=0):
    """B pays 0.25 points more at the same risk, and is riskier too. C pays what A does."""
    random = np.random.default_rng(seed)
    race = random.choice(["A", "B", "C"], size, p=[0.6, 0.3, 0.1])
    credit = random.normal(720 - 25 * (race == "B"), 40).round()
    product = random.choice(["fixed", "variable", "bridge"], size, p=[0.6, 0.3, 0.1])
    rate = 6 - 0.008 * (credit - 720) + 0.4 * (product == "bridge") + 0.25 * (race == "B")
    return pd.DataFrame(
        {
            "race": race,
            "sex": random.choice(["F", "M"], size),
            "product": product,
            "credit": credit,
            "branch": random.integers(0, 120, size),
            "weight": random.uniform(0.5, 3, size),
            "rate": (rate + random.normal(0, 0.5, size)).round(3),
            "fees": random.normal(2400, 300, size).round(2),
        }
    )


def patients(size=8000, seed=0):
    """The score predicts cost, and at the same illness 30% less is spent on B."""
    random = np.random.default_rng(seed)
    group = random.choice(["A", "B"], size, p=[0.8, 0.2])
    need = random.gamma(4, 1, size)
    spending = 1000 * need * np.where(group == "B", 0.7, 1)
    score = spending * random.lognormal(0, 0.25, size)
    return pd.DataFrame(
        {
            "group": group,
            "sex": random.choice(["F", "M"], size),
            "score": score.round(),
            "illnesses": random.poisson(need),
            # Drawn from the score itself, so that it means the same for everyone.
            "cost": (score * random.lognormal(-0.045, 0.3, size)).round(),
        }
    )
