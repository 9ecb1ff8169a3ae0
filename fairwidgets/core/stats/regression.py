"""Logistic regression through statsmodels, with its failures put in words."""

import warnings
from collections.abc import Hashable

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.distribution import SQUARES, WEIGHT
from fairwidgets.core.errors import InputError, listing
from fairwidgets.core.stats.significance import normal_p
from fairwidgets.core.tables import flat_index

Terms = list[tuple[Hashable, Floats]]
MOST_TERMS = 200
_MOST_ENTRIES = 50_000_000
# A standard error, over a term's whole range, that only an estimate running to infinity reaches.
_RUNAWAY_ERROR = 1e3


def logistic(
    terms: Terms, events: Floats, amounts: Floats, z: float, controls: Floats | None = None
) -> pd.DataFrame:
    """Fit `events` on an intercept and `terms`. `amounts` has shape (3, rows).

    `controls` are further columns, which are allowed for and not reported.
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
    return pd.DataFrame(columns | {"low": low, "high": high}, index=flat_index(names, "term"))


def _design_effect(influence: Floats, amounts: Floats) -> Floats:
    """How far each term's sandwich variance exceeds what weights unrelated to it would give."""
    spreads = influence**2 @ (amounts / amounts.sum(axis=1, keepdims=True)).T
    return floats(np.fmax(divide(spreads[:, SQUARES], spreads[:, WEIGHT]), 1))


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
