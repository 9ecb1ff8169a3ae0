"""Made-up people with amounts, whose true gaps are known."""

import numpy as np
import pandas as pd

from tests.samples.simple import quiet_audit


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


def audit_with_amounts(seed):
    """Amounts alone, beside a decision or with a score, under any mix of settings."""
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    loans = priced_loans(1500, seed)
    loans.loc[random.random(len(loans)) < 0.03, "fees"] = np.nan
    loans.loc[:2, "race"] = "Tiny"
    loans.loc[3:80, "race"] = "Unknown"
    loans["fees"] += any_of(0, 200, -1200) * (loans.race == "C")
    loans["approved"] = loans.credit > 690
    loans["repaid"] = random.normal(loans.credit, 40) > 680
    decision = [{}, {"score": "credit", "cutoff": 690}, {}, {"prediction": "approved"}][seed % 4]
    settings = {
        "group": any_of("race", "race", ["race", "sex"]),
        "favorable": any_of(True, False, None),
        "outcome": any_of("repaid", None) if decision else None,
        "weight": any_of(None, None, "weight"),
        "cluster": any_of(None, None, "branch"),
        "where": any_of({}, {}, {"product": ["fixed", "bridge"]}),
        "min_group_size": any_of(None, None, 20),
    }
    return quiet_audit(loans, amount=["fees", "rate"], covariates="product", **decision | settings)
