"""A made-up lender, whose applicants' race is known only as chances, as BISG gives them."""

import numpy as np
import pandas as pd

import fairwidgets as fw

SHARES = {"White": 0.6, "Black": 0.18, "Hispanic": 0.16, "Asian": 0.06}
COLUMNS = {label: f"p_{label}" for label in SHARES}


def applicants(size=6000, seed=0, effect=1.0, sharpness=0.5):
    """Race lowers the score and raises the price. A greater `sharpness` blurs the chances."""
    random = np.random.default_rng(seed)
    chances = random.dirichlet(sharpness * np.array(list(SHARES.values())), size)
    race = (random.random((size, 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    harm = effect * np.array([0, 1, 0.5, 0])[race]
    merit = random.normal(size=size)
    frame = pd.DataFrame(chances, columns=list(COLUMNS.values()))
    return frame.assign(
        score=(1 / (1 + np.exp(-(merit + 0.6 - 0.7 * harm)))).round(3),
        repaid=(random.random(size) < 1 / (1 + np.exp(-1.5 * merit - 1))).astype(int),
        price=random.normal(6 + 0.3 * harm - 0.2 * merit, 0.5).round(2),
        sex=random.choice(["female", "male"], size),
        region=random.choice(["north", "south"], size),
    )


def lender(frame=None, crossed=False, **arguments):
    race = {"race": fw.Probabilities(COLUMNS)}
    usual = {
        "score": "score",
        "outcome": "repaid",
        "cutoff": 0.5,
        "favorable": True,
        "labels": ("approved", "who repaid", "applicants"),
        "group": race | {"sex": "sex"} if crossed else race,
    }
    return fw.Audit(applicants() if frame is None else frame, **(usual | arguments))


def outcomes_of_the_approved():
    frame = applicants()
    return lender(frame.assign(repaid=frame["repaid"].where(frame["score"] > 0.5)))


def prices():
    group = {"race": fw.Probabilities(COLUMNS)}
    return fw.Audit(applicants(), amount="price", group=group, favorable=False)


AUDITS = {
    "plain": lender,
    "approved_only": outcomes_of_the_approved,
    "prices": prices,
    "crossed": lambda: lender(crossed=True, amount="price", covariates=["region"]),
    "by_sex": lambda: lender(crossed=True, group_by=["sex"]),
    "no_gap": lambda: lender(applicants(effect=0)),
    "vague": lambda: lender(applicants(size=1500, sharpness=60)),
    "harm": lambda: lender(outcome=None, favorable=False, labels={"decision": "reviewed"}),
}
