"""Logistic regression through statsmodels, with its failures put in words."""

import warnings
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.distribution import FIRST_LOT, SHARED, SQUARES, WEIGHT
from fairwidgets.core.errors import InputError, listing
from fairwidgets.core.stats.significance import normal_p
from fairwidgets.core.tables import flat_index

Terms = list[tuple[Hashable, Floats]]
MOST_TERMS = 200
_MOST_ENTRIES = 50_000_000
# A standard error, over a term's whole range, that only an estimate running to infinity reaches.
_RUNAWAY_ERROR = 1e3


def logistic(
    terms: Terms,
    events: Floats,
    amounts: Floats,
    z: float,
    controls: Floats | None = None,
    levels: Sequence[Sequence[int]] | None = None,
) -> pd.DataFrame:
    """Fit `events` on an intercept and `terms`. `amounts` has shape (3, rows).

    `controls` are further columns, which are allowed for and not reported. With `levels`, the
    positions among `terms` of each set of indicators, the average marginal effects are added.
    """
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    if len(set(events.tolist())) < 2:
        raise InputError(
            "The regression has nothing to explain: everyone in it has the same result. "
            "Choose another cutoff or filter."
        )
    names = ["Intercept", *(name for name, _ in terms)]
    design = np.column_stack([np.ones(len(events)), *(column for _, column in terms)])
    # Columns that run from 0 to 1 make the rank and runaway checks independent of units and origin.
    origins, sizes = np.append(0, design[:, 1:].min(axis=0)), np.ptp(design, axis=0)
    sizes[sizes == 0] = 1
    design = (design - origins) / sizes
    _check_rank(design, names)
    if controls is not None:
        design = np.column_stack([design, controls])
    # Scaled to Kish's effective size, which leaves plain counts as they are.
    weights = amounts[WEIGHT] * amounts[WEIGHT].sum() / amounts[SQUARES].sum()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Separation is reported below, by name.
        model = GLM(events, design, family=Binomial(), var_weights=weights)
        fit = model.fit(tol=1e-12, rtol=1e-15)
        settled = floats(fit.bse)[: len(names)] < _RUNAWAY_ERROR
    if not settled.all():
        runaway = [name for name, ok in zip(names[1:], settled[1:], strict=True) if not ok]
        raise InputError(
            f"The regression has no finite answer: the result follows perfectly from "
            f"{listing(runaway)} (separation). Leave out that group or covariate, or merge its "
            "small levels."
        )
    to_units = np.eye(len(names), design.shape[1]) / sizes[:, None]
    to_units[0, : len(names)] -= origins / sizes
    estimate, covariance = to_units @ fit.params, to_units @ fit.cov_params()
    influence = covariance @ design.T * (events - fit.fittedvalues)
    se = np.sqrt(np.diag(covariance @ to_units.T) * _design_effect(influence, amounts))
    with np.errstate(over="ignore"):
        low, odds, high = np.exp([estimate - z * se, estimate, estimate + z * se])
    tests = [normal_p(statistic) for statistic in estimate / se]
    columns = {"estimate": estimate, "se": se, "p_value": tests, "odds_ratio": odds}
    columns |= {"low": low, "high": high}
    if levels is not None:
        raw = design[:, : len(names)] * sizes + origins
        effects, slopes = _marginal_effects(raw, estimate, weights / weights.sum(), levels)
        errors = np.sqrt(
            np.diag(slopes @ covariance @ to_units.T @ slopes.T)
            * _design_effect(slopes @ influence, amounts)
        )
        columns["marginal_effect"] = effects
        columns |= {
            "marginal_effect_low": effects - z * errors,
            "marginal_effect_high": effects + z * errors,
        }
    return pd.DataFrame(columns, index=flat_index(names, "term"))


def _marginal_effects(
    design: Floats, estimate: Floats, shares: Floats, levels: Sequence[Sequence[int]]
) -> tuple[Floats, Floats]:
    """Each term's mean effect on the chance, and how that moves with each coefficient.

    A level is set against the baseline for everyone. A number's effect is its slope.
    """
    from scipy.special import expit

    chance = expit(design @ estimate)
    steepness = shares * chance * (1 - chance)
    effects = estimate * steepness.sum()
    slopes = (
        np.outer(estimate, steepness * (1 - 2 * chance) @ design)
        + np.eye(len(estimate)) * steepness.sum()
    )
    for siblings in ([term + 1 for term in each] for each in levels):
        baseline = design.copy()
        baseline[:, siblings] = 0
        odds = baseline @ estimate
        for term in siblings:
            before, after = expit(odds), expit(odds + estimate[term])
            effects[term] = shares @ (after - before)
            slopes[term] = shares * (after * (1 - after) - before * (1 - before)) @ baseline
            slopes[term, term] = shares @ (after * (1 - after))
    effects[0] = np.nan
    return effects, slopes


def _design_effect(influence: Floats, amounts: Floats) -> Floats:
    """How far each term's sandwich variance exceeds what weights unrelated to it would give."""
    spreads = influence**2 @ (amounts[:SHARED] / amounts[:SHARED].sum(axis=1, keepdims=True)).T
    growth = np.fmax(divide(spreads[:, SQUARES], spreads[:, WEIGHT]), 1)
    if len(amounts) > SHARED:
        lots = amounts[FIRST_LOT:].any(axis=1).sum()
        scatter = (
            ((influence @ amounts[FIRST_LOT:].T) ** 2).sum(axis=1) * lots / max(lots - 3, 1e-9)
        )
        at_worst = amounts[SHARED].sum() / amounts[SQUARES].sum()
        by_lots = divide(scatter, spreads[:, WEIGHT] * amounts[SQUARES].sum())
        growth = np.fmax(growth, by_lots if lots > 3 else at_worst)
    return floats(growth)


def _check_rank(design: Floats, names: list[Hashable]) -> None:
    diagonal = np.abs(np.diag(np.linalg.qr(design, mode="r")))
    dependent = np.flatnonzero(diagonal < 1e-9 * np.sqrt(len(design)))
    if len(dependent) or len(diagonal) < len(names):
        name = names[dependent[0] if len(dependent) else len(diagonal)]
        raise InputError(
            f"The regression is singular: {name!r} is constant, or follows from the terms before "
            "it. Leave out that group or covariate."
        )


def check_size(rows: int, terms: int) -> None:
    if terms > MOST_TERMS or rows * terms > _MOST_ENTRIES:
        raise InputError(
            f"The regression would have {terms:,} terms on {rows:,} distinct rows; the limits are "
            f"{MOST_TERMS} terms and {_MOST_ENTRIES:,} entries. Use fewer groups or covariates."
        )
