"""Audits whose reports differ most in length and in what they can conclude."""

import warnings

import numpy as np
import pandas as pd

import fairwidgets as fw
from fairwidgets.sharing.document import Outline, document
from tests.samples.amounts import priced_loans
from tests.samples.compas import as_in_the_paper, twelve_groups_and_nothing_else
from tests.samples.industries import hiring, lender, lender_of_the_approved


def written(audit):
    """All that the audit's report says, as Python writes it."""
    return document(audit._coordinator, audit._coordinator, Outline())


def fico():
    return fw.Audit(
        fw.datasets.fico(),
        score="score",
        outcome="repaid",
        group="race",
        count="count",
        labels=("approved", "who repaid", "borrowers"),
        favorable=True,
        cutoff=40,
    )


def many_findings(rows=60_000):
    """Thirty groups with long names, one of them unknown, and some outcomes unknown."""
    rng = np.random.default_rng(0)
    office, outcome = rng.integers(0, 30, rows), rng.random(rows) < 0.3
    people = {
        "s": np.round(0.6 * rng.random(rows) + 0.2 * outcome + 0.01 * office, 2),
        "y": np.where(rng.random(rows) < 0.05, np.nan, outcome),
        "office": [f"Regional office number {each}" if each else "Unknown" for each in office],
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*not known")
        return fw.Audit(pd.DataFrame(people), score="s", outcome="y", group="office")


def no_findings(rows=600):
    rng = np.random.default_rng(0)
    score = rng.random(rows)
    people = {
        "s": score,
        "Defaulted?": rng.random(rows) < score,
        "g": rng.choice(list("ABC"), rows, p=[0.6, 0.37, 0.03]),
    }
    return fw.Audit(pd.DataFrame(people), score="s", outcome="Defaulted?", group="g")


def many_amounts():
    """More findings than there is room for, with every caution."""
    loans = priced_loans()
    loans["fees"] = loans.fees.where(loans.index > 30) * np.where(loans.race == "C", 2, 1)
    loans["penalty"] = np.exp(3 * (loans.rate - 6))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The amount")
        amounts = ["rate", "fees", "penalty"]
        return fw.Audit(loans, amount=amounts, group=["race", "sex", "product"])


REPORTED = {
    "amounts": many_amounts,
    "compas": lambda: as_in_the_paper(fw.datasets.compas()),
    "fico": fico,
    "crossed": twelve_groups_and_nothing_else,
    "lender": lender,
    "approved": lender_of_the_approved,
    "hiring": hiring,
    "many": many_findings,
    "none": no_findings,
}
