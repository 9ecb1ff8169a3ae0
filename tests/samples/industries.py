"""Made-up audits from three fields, each hard on a layout in its own way."""

import warnings

import numpy as np
import pandas as pd

import fairwidgets as fw
from tests.samples.compas import compas_with_two_models


def loans(rows):
    rng = np.random.default_rng(1)
    races = ["White", "Black", "Hispanic", "Asian", "Native Hawaiian or Pacific Islander"]
    race = rng.choice(races, rows, p=[0.62, 0.15, 0.14, 0.089, 0.001])
    shift = np.select([race == "Black", race == "Hispanic"], [1, 0.5])
    repays = 1 / (1 + np.exp(rng.normal(shift - 4, 1.4)))
    columns = {
        "race": race,
        "sex": rng.choice(["Female", "Male"], rows),
        "chance_of_repaying": repays,
        "old_model": repays ** np.exp(rng.normal(0, 0.7, rows)),
        "repaid": rng.random(rows) < repays,
        "product": rng.choice(["auto", "card", "mortgage"], rows),
    }
    return pd.DataFrame(columns)


def lender(rows=40_000, **more):
    """Skewed probabilities, a benefit, a long name and a tiny group."""
    return _audit_of_loans(loans(rows), **more)


def lender_with_amounts_and_periods(rows):
    month = np.arange(rows) % 4 + 1
    return lender(rows, amount={"need": "old_model"}, period=month)


def lender_of_the_approved(rows=40_000):
    """The same, as a lender really has it: only those who got a loan could repay it."""
    frame = loans(rows)
    frame["repaid"] = frame["repaid"].where(frame["chance_of_repaying"] > 0.92)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The outcome 'repaid' is not known")
        return _audit_of_loans(frame)


def _audit_of_loans(frame, **more):
    return fw.Audit(
        frame,
        score=["chance_of_repaying", "old_model"],
        outcome="repaid",
        group=["race", "sex"],
        group_by="race",
        covariates="product",
        cutoff=0.92,
        favorable=True,
        labels=("approved", "repaid", "applicants"),
        **more,
    )


def hiring(rows=2400):
    """Decisions with no outcome, crossed groups, and unknowns."""
    rng = np.random.default_rng(2)
    races = ["White", "Black", "Hispanic", "Asian", "Two or more races", "Declined to state", None]
    race = rng.choice(races, rows, p=[0.45, 0.17, 0.15, 0.1, 0.012, 0.068, 0.05])
    chance = np.select([race == "Black", race == "Declined to state"], [0.17, 0.45], 0.32)
    applicants = {
        "race": race,
        "sex": rng.choice(["Female", "Male", "Unknown"], rows, p=[0.46, 0.5, 0.04]),
        "hired": rng.random(rows) < chance,
        "job": rng.choice(["sales", "warehouse", "office"], rows),
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*seems to mean that the group is not known")
        return fw.Audit(
            pd.DataFrame(applicants),
            prediction="hired",
            group=["race", "sex"],
            covariates="job",
            favorable=True,
            labels={"decision": "hired", "people": "applicants"},
        )


FIELDS = {"compas": compas_with_two_models, "lender": lender, "hiring": hiring}
