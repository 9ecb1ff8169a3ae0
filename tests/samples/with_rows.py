"""Audits beside the rows that they compare, so that a claim's counts can be checked by hand."""

from typing import NamedTuple

import numpy as np
import pandas as pd

import fairwidgets as fw
from fairwidgets.core.results.findings.ranking import find
from tests.samples.simple import quiet_audit

RACES = ["African-American", "Caucasian", "Hispanic"]


class Sample(NamedTuple):
    audit: fw.Audit
    # Only those who are compared. It has the columns `flagged`, `people` and perhaps `positive`.
    rows: pd.DataFrame

    @property
    def claims(self):
        """In the order that the page lists them."""
        found = find(self.audit._comparison)
        return [*found.claims, *found.further]

    def levels(self, conditions):
        factors = self.audit._comparison.study.factors
        return {factors[column].name: factors[column].labels[code] for column, code in conditions}

    def counted(self, claim):
        """What the evidence should give as the counts of its two sides."""
        is_own = self._meets(claim.who)
        is_other = ~is_own if claim.against is None else self._meets(claim.against)
        own, other = (self._counts(self.rows[side], claim) for side in (is_own, is_other))
        return [own, "" if claim.metric == "calibration" else other]

    def _meets(self, conditions):
        levels = self.levels(conditions)
        return (self.rows[list(levels)] == pd.Series(levels)).all(axis="columns")

    def _counts(self, rows, claim):
        if claim.metric == "delta":
            wronged = rows[rows.positive == bool(self.audit.favorable)]
            return f"{wronged.people.sum():,}"
        among, counted = {
            "selection_rate": ("people > 0", "not flagged" if claim.is_spared else "flagged"),
            "fpr": ("not positive", "flagged"),
            "fnr": ("positive", "not flagged"),
            "ppv": ("flagged", "positive"),
            "calibration": ("people > 0", "positive"),
        }[claim.metric]
        rows = rows.query(among)
        return f"{rows.query(counted).people.sum():,} of {rows.people.sum():,}"


def compas(races=None, **changes):
    rows = fw.datasets.compas()
    priors = pd.cut(rows.priors_count, [-1, 0, 3, 10, 99], labels=["none", "few", "some", "many"])
    rows["priors"] = priors.astype(str)
    settings = {
        "score": "decile_score",
        "outcome": "two_year_recid",
        "group": ["race", "sex"],
        "group_by": "race",
        "covariates": ["age_cat", "priors"],
        "labels": ("high risk", "rearrested", "defendants"),
        "cutoff": 4,
        "groups": races,
    }
    audit = quiet_audit(rows, **settings | changes)
    rows = rows.assign(flagged=rows.decile_score > 4, positive=rows.two_year_recid == 1, people=1)
    return Sample(audit, rows[rows.race.isin(races)] if races else rows)


def fico():
    rows = fw.datasets.fico()
    audit = quiet_audit(
        rows,
        score="score",
        outcome="repaid",
        group="race",
        count="count",
        cutoff=50,
        favorable=True,
        labels=("approved", "who repaid", "borrowers"),
    )
    flagged, positive = rows.score > 50, rows.repaid == 1
    return Sample(audit, rows.assign(flagged=flagged, positive=positive, people=rows["count"]))


def lender_with_rare_refusals(size=120_000):
    """About one applicant in a hundred is refused."""
    rng = np.random.default_rng(3)
    race = rng.choice(["White", "Black", "Hispanic", "Asian"], size, p=[0.6, 0.17, 0.15, 0.08])
    shift = np.select([race == "Black", race == "Hispanic"], [0.35, 0.2])
    product = rng.choice(["auto", "card"], size)
    shift = shift + 0.6 * ((race == "Asian") & (product == "card"))
    risk = 1 / (1 + np.exp(-rng.normal(shift - 4.5, 1)))
    rows = pd.DataFrame(
        {
            "race": race,
            "product": product,
            "risk": risk,
            "positive": rng.random(size) < risk,
        }
    )
    audit = quiet_audit(
        rows,
        score="risk",
        outcome="positive",
        group="race",
        covariates="product",
        cutoff=0.11,
        favorable=False,
        labels=("refused", "who defaulted", "applicants"),
    )
    return Sample(audit, rows.assign(flagged=rows.risk > 0.11, people=1))


def hiring_with_a_tiny_best_group():
    hired_of = {
        "White": (429, 1130),
        "Black": (94, 420),
        "Asian": (135, 290),
        "Pacific Islander": (6, 9),
        "Unknown": (20, 160),
    }
    rows = pd.DataFrame(
        [
            (race, is_hired, hired if is_hired else applied - hired)
            for race, (hired, applied) in hired_of.items()
            for is_hired in (True, False)
        ],
        columns=["race", "flagged", "people"],
    )
    labels = {"decision": "hired", "people": "applicants"}
    settings = {"prediction": "flagged", "group": "race", "count": "people", "favorable": True}
    return Sample(quiet_audit(rows, **settings, labels=labels), rows)


REAL = {
    "compas": lambda: compas(favorable=False, policy=fw.Interpolation(0, 24, unit="months")),
    "compas_with_no_direction": compas,
    "compas_with_groups_off": lambda: compas(RACES, favorable=False),
    "compas_crossed": lambda: compas(group_by=["race", "sex"], favorable=False),
    "fico": fico,
    "lender": lender_with_rare_refusals,
    "hiring": hiring_with_a_tiny_best_group,
}


def at_random(seed, size=6000):
    """Large gaps among tiny, unknown and crossed groups, under a state that is drawn too."""
    rng = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[rng.integers(len(choices))]

    races = ["Aa", "Bb", "Cc", "Unknown", "Tiny"]
    rows = pd.DataFrame(
        {
            "race": rng.choice(races, size, p=[0.45, 0.27, 0.2, 0.077, 0.003]),
            "sex": rng.choice(["Female", "Male"], size),
            "site": rng.choice(["north", "south", "west"], size),
            "people": 1,
        }
    )
    by_race, bias = (
        rows.race.map(dict(zip(races, rng.normal(0, 0.5, 5), strict=True))) for _ in "ab"
    )
    is_planted = (rows.race == one_of("Aa", "Bb")) & (rows.site == "west")
    odds = rng.normal(by_race + rng.normal(0, 0.5) * (rows.sex == "Male"))
    rows["positive"] = rng.random(size) < 1 / (1 + np.exp(-odds))
    rows["decile"] = np.ceil(10 / (1 + np.exp(-odds - bias - one_of(-1.5, 1.5) * is_planted)))

    cutoff, group_by = one_of(2, 5, 8), one_of(["race"], ["race"], ["sex"], ["race", "sex"])
    settings = {"cutoff": cutoff, "group_by": group_by, "favorable": one_of(True, False, None)}
    if one_of(True, True, False):
        settings |= {"outcome": "positive", "policy": one_of(fw.MinMax, fw.Interpolation)(2, 9)}
    is_compared, cutoffs = pd.Series(True, index=rows.index), pd.Series(cutoff, index=rows.index)
    if group_by == ["race"] and one_of(True, False):
        settings["groups"], is_compared = ["Aa", "Bb", "Unknown"], ~rows.race.isin(["Cc", "Tiny"])
    if group_by == ["race"] and one_of(True, False):
        settings["group_cutoffs"], cutoffs = {"Bb": 4}, cutoffs.mask(rows.race == "Bb", 4)
    if one_of(True, False, False):
        settings["where"] = {"site": ["north", "west"]}
        is_compared &= rows.site != "south"
    audit = quiet_audit(rows, score="decile", group=["race", "sex"], covariates="site", **settings)
    return Sample(audit, rows.assign(flagged=rows.decile > cutoffs)[is_compared])
