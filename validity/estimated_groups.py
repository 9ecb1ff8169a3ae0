"""Does the span of two estimators hold the true gap, where groups are known as probabilities?

A person's probabilities are right: their group is drawn from them. The result then depends on the
group, on the probabilities (which stand for name and place), or on both.
"""

from functools import partial
from typing import Any, NamedTuple

import fairwidgets as fw
from validity.claim import COVERAGE, FALSE_ALARMS, Claim, Rng, Target, covers, warned_of

RATE, RATIO = "The span holds the gap in selection", "It holds the ratio"
ERROR, AMOUNT = "It holds the gap in false positive rates", "It holds the gap in a mean amount"
WRONG_SIDE, FOUND = "A verdict is on the wrong side", "Anything is found"
WARNED = "It warns that they say too little"


class World(NamedTuple):
    # What is added to the chance of selection by being in B, and by a probability of 1 for B.
    of_group: float
    of_proxy: float


class Population(NamedTuple):
    people: int
    # Of the Dirichlet distribution that each person's probabilities are drawn from. A is the
    # reference, and B is compared with it.
    shape: tuple[float, ...]
    weighted: bool = False

    @property
    def chance_of_b(self) -> tuple[float, float]:
        """Its mean among the members of A, and among those of B."""
        total = sum(self.shape)
        return self.shape[1] / (total + 1), (self.shape[1] + 1) / (total + 1)


def _people(population: Population, rng: Rng) -> tuple[Any, Any, dict[str, Any]]:
    """Who is in B, each person's chance of that, and the arguments of an audit."""
    chances = rng.dirichlet(population.shape, population.people)
    group = (rng.random((population.people, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    arguments = {
        "group": fw.Probabilities(dict(zip("ABCDEF", chances.T, strict=False))),
        "weight": rng.lognormal(sigma=0.8, size=len(group)) if population.weighted else None,
        "reference": "A",
    }
    return group == 1, chances[:, 1], arguments


def _gaps(world: World, population: Population, rng: Rng) -> dict[str, bool]:
    is_b, chance_of_b, arguments = _people(population, rng)
    rate = 0.6 + world.of_group * is_b + world.of_proxy * chance_of_b
    audit = fw.Audit(
        prediction=rng.random(len(rate)) < rate,
        outcome=rng.random(len(rate)) < 0.3,
        amount=rate * rng.lognormal(-0.125, 0.5, len(rate)),  # Its mean is the rate.
        **arguments,
    )
    in_a, in_b = population.chance_of_b
    of_a, of_b = 0.6 + world.of_proxy * in_a, 0.6 + world.of_group + world.of_proxy * in_b
    gaps = audit.disparities(["selection_rate", "fpr"]).loc["B"]
    selection = gaps.loc["selection_rate"]
    return {
        RATE: covers(selection, of_b - of_a, "difference_"),
        RATIO: covers(selection, of_b / of_a, "ratio_"),
        ERROR: covers(gaps.loc["fpr"], of_b - of_a, "difference_"),
        AMOUNT: covers(audit.amounts().loc["B"].iloc[0], of_b - of_a, "difference_"),
        WRONG_SIDE: selection["verdict"] == ("within" if of_b / of_a < 0.8 else "outside"),
    }


def _no_gap(population: Population, rng: Rng) -> dict[str, bool]:
    _, _, arguments = _people(population, rng)
    outcome = rng.random(population.people) < 0.3
    audit = fw.Audit(score=rng.normal(size=len(outcome)) + outcome, outcome=outcome, **arguments)
    audit.update(cutoff=1.5, tolerance=1)
    return {FOUND: audit.findings()["group"].notna().any()}


def _warning(population: Population, rng: Rng) -> dict[str, bool]:
    _, _, arguments = _people(population, rng)
    _, warned = warned_of("say too little", score=rng.random(population.people), **arguments)
    return {WARNED: warned}


_LARGE = Population(5000, (0.7, 0.2, 0.1))
_SMALL = Population(400, (0.7, 0.1, 0.1, 0.05, 0.03, 0.02), weighted=True)
_WORLDS = {
    "the group": World(of_group=-0.13, of_proxy=0),
    "the proxy": World(of_group=0, of_proxy=-0.26),
    "both": World(of_group=-0.08, of_proxy=-0.1),
}
_HOLDS = dict.fromkeys([RATE, RATIO, ERROR, AMOUNT], COVERAGE) | {WRONG_SIDE: Target(most=0.025)}

CLAIMS = [
    *(
        Claim(
            f"Groups as probabilities, {size}; the result depends on {cause}",
            partial(_gaps, world, population),
            _HOLDS,
        )
        for size, population in [("5,000 people", _LARGE), ("400 weighted in six", _SMALL)]
        for cause, world in _WORLDS.items()
    ),
    Claim(
        "Groups as probabilities, 5,000 people; group and proxy pull opposite ways: a known miss",
        partial(_gaps, World(of_group=-0.26, of_proxy=0.26), _LARGE),
        {RATE: Target(most=0.5)},
        runs=200,
    ),
    Claim(
        "Groups as probabilities, 400 weighted in six; no gap",
        partial(_no_gap, _SMALL),
        {FOUND: FALSE_ALARMS},
    ),
    Claim(
        "Groups as probabilities that are all near the same, 1,000 people",
        partial(_warning, Population(1000, (28, 8, 4))),
        {WARNED: Target(least=0.95)},
        runs=200,
    ),
    Claim(
        "Groups as probabilities that are mostly near 0 or 1, 1,000 people",
        partial(_warning, _LARGE._replace(people=1000)),
        {WARNED: Target(most=0.02)},
        runs=200,
    ),
]
