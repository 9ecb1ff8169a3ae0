"""Do the intervals of a gap's parts cover the true parts?"""

from functools import partial

import numpy as np
import pandas as pd

import fairwidgets as fw
from validity.claim import COVERAGE, Claim, Rng, covers, groups_of

EVENTS = {
    "income": "A number's part is covered",
    "job": "A category's part is covered",
    "idle": "A part that is truly zero is covered",
    "(unexplained)": "What is unexplained is covered",
}
# By group: the chance of each job. By job: what it adds to the result.
_JOBS = np.array([[0.5, 0.3, 0.2], [0.3, 0.3, 0.4]])
_EFFECT_OF_JOB = np.array([0, 0.5, 1])
_INCOME_GAP, _UNEXPLAINED = 0.25, 0.3
_TRUTH = {
    "income": 2 * _INCOME_GAP,
    "job": float((_JOBS[1] - _JOBS[0]) @ _EFFECT_OF_JOB),
    "idle": 0.0,
    "(unexplained)": _UNEXPLAINED,
}
# Turns the mean result, which runs from 0 to under 4, into a chance.
_CHANCE_PER_UNIT = 0.2


def _people(rng: Rng, *sizes: int) -> pd.DataFrame:
    """The groups differ in `idle` too, but it has no bearing on the result."""
    group = groups_of(*sizes)
    income = rng.random(len(group)) + _INCOME_GAP * group
    job = (rng.random((len(group), 1)) > _JOBS.cumsum(axis=1)[group]).sum(axis=1)
    return pd.DataFrame(
        {
            "group": group,
            "income": income,
            "job": pd.Categorical(job),
            "idle": rng.normal(income + 0.5 * group),
            "mean": 2 * income + _EFFECT_OF_JOB[job] + _UNEXPLAINED * group,
        }
    )


def _covered(audit: fw.Audit, of: str, scale: float = 1) -> dict[str, bool]:
    table = audit.explain(["income", "job", "idle"], of=of).xs(1)
    return {
        EVENTS[str(part)]: covers(row, scale * _TRUTH[str(part)])
        for part, row in table[:-1].iterrows()
    }


def _of_score(sizes: tuple[int, int], weights_sigma: float, rng: Rng) -> dict[str, bool]:
    people = _people(rng, *sizes)
    score = rng.normal(people["mean"], 1 + people["group"])
    weight = rng.lognormal(0, weights_sigma, len(people)) if weights_sigma else None
    audit = fw.Audit(people, score=score, group="group", weight=weight, reference=0)
    return _covered(audit, "score")


def _of_rate(sizes: tuple[int, int], chance_per_unit: float, rng: Rng) -> dict[str, bool]:
    people = _people(rng, *sizes)
    selected = rng.random(len(people)) < chance_per_unit * people["mean"]
    audit = fw.Audit(people, prediction=selected, group="group", reference=0)
    return _covered(audit, "selection_rate", chance_per_unit)


def _of_amount(sizes: tuple[int, int], sigma: float, rng: Rng) -> dict[str, bool]:
    people = _people(rng, *sizes)
    amount = people["mean"] * rng.lognormal(-(sigma**2) / 2, sigma, len(people))
    audit = fw.Audit(people, amount={"paid": amount}, group="group", reference=0)
    return _covered(audit, "paid")


def _with_clusters(rng: Rng) -> dict[str, bool]:
    people = _people(rng, 40, 40)
    people["mean"] += rng.normal(size=len(people))
    visits = people.loc[people.index.repeat(np.ceil(rng.lognormal(1.2, 0.8, len(people))))]
    visits = visits.reset_index(names="person").assign(score=lambda rows: rng.normal(rows["mean"]))
    audit = fw.Audit(visits, score="score", group="group", cluster="person", reference=0)
    return _covered(audit, "score")


CLAIMS = [
    Claim(f"Parts of a gap in {setting}", trial, dict.fromkeys(EVENTS.values(), COVERAGE))
    for setting, trial in {
        "a lognormal amount (σ = 1); 100 against 300": partial(_of_amount, (300, 100), 1),
        "the score; 30 against 300": partial(_of_score, (300, 30), 0),
        "the score, with lognormal weights (σ = 1.5); 400 each": partial(
            _of_score, (400, 400), 1.5
        ),
        "the score, with 40 clusters a group, of lognormal size (σ = 0.8)": _with_clusters,
        "a rate; 500 each": partial(_of_rate, (500, 500), _CHANCE_PER_UNIT),
        "a rate near 5%; 40 against 1,000": partial(_of_rate, (1000, 40), _CHANCE_PER_UNIT / 8),
    }.items()
]
