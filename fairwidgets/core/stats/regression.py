"""Logistic regression through statsmodels, with its failures put in words."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, listing
from fairwidgets.core.stats.effective_size import TOO_FEW_BATCHES
from fairwidgets.core.stats.significance import normal_p
from fairwidgets.core.tables import flat_index

# Each term's name, and its value in every row.
Terms = list[tuple[Hashable, Floats]]
MOST_TERMS = 200
_MOST_ENTRIES = 50_000_000
# A standard error, over a term's whole range, that only an estimate running to infinity reaches.
_RUNAWAY_ERROR = 1e3


class _Fit(NamedTuple):
    # Of the intercept and the terms, in the terms' own units.
    estimate: Floats
    # The fit is made on rescaled columns. This matrix turns its coefficients into `estimate`.
    to_units: Floats
    # Of the rescaled coefficients.
    covariance: Floats
    # By coefficient and then by row: how far one more unit of weight in that row moves it.
    influence: Floats
    # By coefficient and then by batch of clusters: how far leaving that batch out would move it.
    pulls: Floats

    def standard_errors(self, gradients: Floats, per_row: Totals) -> Floats:
        """Of figures with these gradients in `estimate`, by the delta method."""
        # Converting the covariance instead would lose every digit for a term far from zero.
        rescaled = gradients @ self.to_units
        variances = np.diag(rescaled @ self.covariance @ rescaled.T)
        effect = _design_effect(rescaled @ self.influence, rescaled @ self.pulls, per_row)
        return floats(np.sqrt(variances * effect))


def logistic(
    terms: Terms,
    events: Floats,
    per_row: Totals,
    z: float,
    controls: Floats | None = None,
    levels: Sequence[Sequence[int]] | None = None,
) -> pd.DataFrame:
    """Fit `events` on an intercept and `terms`. `per_row` says who stands behind each row.

    `controls` are further columns, which are allowed for and not reported. With `levels`, the
    positions among `terms` of each set of indicators, the average marginal effects are added.
    """
    if len(set(events.tolist())) < 2:
        raise InputError(
            "The regression has nothing to explain: everyone in it has the same result. "
            "Choose another cutoff or filter."
        )
    names = ["Intercept", *(name for name, _ in terms)]
    design = np.column_stack([np.ones(len(events)), *(column for _, column in terms)])
    fit = _fitted(design, names, events, per_row, controls)

    se = fit.standard_errors(np.eye(len(names)), per_row)
    with np.errstate(over="ignore"):
        columns: dict[str, Any] = {
            "estimate": fit.estimate,
            "se": se,
            "p_value": [normal_p(statistic) for statistic in fit.estimate / se],
            "odds_ratio": np.exp(fit.estimate),
            "low": np.exp(fit.estimate - z * se),
            "high": np.exp(fit.estimate + z * se),
        }
    if levels is not None:
        shares = per_row.weight / per_row.weight.sum()
        effects, gradients = _marginal_effects(design, fit.estimate, shares, levels)
        errors = fit.standard_errors(gradients, per_row)
        columns["marginal_effect"] = effects
        columns["marginal_effect_low"] = effects - z * errors
        columns["marginal_effect_high"] = effects + z * errors
    return pd.DataFrame(columns, index=flat_index(names, "term"))


def _fitted(
    design: Floats, names: list[Hashable], events: Floats, per_row: Totals, controls: Floats | None
) -> _Fit:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    # Each term is rescaled to run from 0 to 1, so that the checks below do not depend on units.
    origins = design.min(axis=0)
    origins[0] = 0  # The intercept stays as it is.
    spans = np.ptp(design, axis=0)
    spans[spans == 0] = 1
    rescaled = (design - origins) / spans
    _check_rank(rescaled, names)
    if controls is not None:
        rescaled = np.column_stack([rescaled, controls])

    # Scaled to Kish's effective size, which leaves plain counts as they are.
    weights = per_row.weight * per_row.weight.sum() / per_row.squared_weight.sum()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Separation is reported below, by name.
        model = GLM(events, rescaled, family=Binomial(), var_weights=weights)
        fit = model.fit(tol=1e-12, rtol=1e-15)
        _check_finite(floats(fit.bse)[: len(names)], names)

    # This matrix undoes the rescaling, and drops the controls.
    to_units = np.eye(len(names), rescaled.shape[1]) / spans[:, None]
    to_units[0, : len(names)] -= origins / spans
    covariance, chance = fit.cov_params(), fit.fittedvalues
    influence = covariance @ rescaled.T * (events - chance)
    return _Fit(
        estimate=to_units @ fit.params,
        to_units=to_units,
        covariance=covariance,
        influence=influence,
        pulls=_pulls(rescaled, chance, influence, per_row),
    )


def _pulls(design: Floats, chance: Floats, influence: Floats, per_row: Totals) -> Floats:
    """The jackknife over batches, by one step of Newton's method for each. None without clusters.

    A large batch draws the fit towards itself, so its residuals understate how far it moves it.
    They are enlarged by the share of the information that the batch holds.
    """
    terms = design.shape[1]
    if not per_row.has_clusters:
        return np.zeros((terms, 0))
    information = []
    for weights in per_row.batch_weights.T:
        rows = weights > 0
        steepness = weights[rows] * chance[rows] * (1 - chance[rows])
        information.append(design[rows].T * steepness @ design[rows])
    inverse = np.linalg.inv(np.sum(information, axis=0))
    pulls = []
    for own, weights in zip(information, per_row.batch_weights.T, strict=True):
        left = np.eye(terms) - inverse @ own
        # Least squares, since nothing is left of a term whose people are all in this batch.
        pull, *_ = np.linalg.lstsq(left, influence @ weights, rcond=1e-6)
        pulls.append(pull)
    return np.column_stack(pulls)


def _marginal_effects(
    design: Floats, estimate: Floats, shares: Floats, levels: Sequence[Sequence[int]]
) -> tuple[Floats, Floats]:
    """Each term's mean effect on the chance, and the gradient of that in the coefficients.

    A number's effect is its slope. A level's is the change from giving everyone the baseline level
    to giving everyone that one.
    """
    from scipy.special import expit

    chance = expit(design @ estimate)
    steepness = shares * chance * (1 - chance)
    effects = estimate * steepness.sum()
    gradients = (
        np.outer(estimate, steepness * (1 - 2 * chance) @ design)
        + np.eye(len(estimate)) * steepness.sum()
    )
    for indicators in levels:
        columns = [term + 1 for term in indicators]  # The intercept comes first.
        baseline = design.copy()
        baseline[:, columns] = 0
        log_odds = baseline @ estimate
        before = expit(log_odds)
        for column in columns:
            after = expit(log_odds + estimate[column])
            effects[column] = shares @ (after - before)
            gradients[column] = shares * (after * (1 - after) - before * (1 - before)) @ baseline
            gradients[column, column] = shares @ (after * (1 - after))
    effects[0] = np.nan  # An intercept has none.
    return effects, gradients


def _design_effect(influence: Floats, pulls: Floats, per_row: Totals) -> Floats:
    """For each term, the factor by which weights and clusters raise its variance. At least 1.

    It is `effective_size_of_mean`'s reasoning, with each row's influence as the quantity.
    """
    total = per_row.pooled()
    variance = influence**2 @ per_row.weight / total.weight
    variance_by_squares = influence**2 @ per_row.squared_weight / total.squared_weight
    by_weights = np.fmax(divide(variance_by_squares, variance), 1)
    if not per_row.has_clusters:
        return floats(by_weights)

    batches = np.count_nonzero(total.batch_weights)
    if batches > TOO_FEW_BATCHES:
        jackknife = (pulls**2).sum(axis=1) * (batches - 1) / batches
        widened = jackknife * (batches - 1) / (batches - TOO_FEW_BATCHES)
        by_clusters = divide(widened, variance * total.squared_weight)
    else:  # Each cluster then counts as one person.
        by_clusters = total.cluster_weight / total.squared_weight
    return floats(np.fmax(by_weights, by_clusters))


def _check_rank(design: Floats, names: list[Hashable]) -> None:
    # QR's diagonal is the part of each column that the columns before it do not explain.
    unexplained = np.abs(np.diag(np.linalg.qr(design, mode="r")))
    dependent = np.flatnonzero(unexplained < 1e-9 * np.sqrt(len(design))).tolist()
    # With fewer rows than terms, the last terms have no diagonal at all.
    dependent += range(len(unexplained), len(names))
    if dependent:
        raise InputError(
            f"The regression is singular: {names[dependent[0]]!r} is constant, or follows from the "
            "terms before it. Leave out that group or covariate."
        )


def _check_finite(errors: Floats, names: list[Hashable]) -> None:
    is_settled = errors < _RUNAWAY_ERROR
    if not is_settled.all():
        runaway = [names[term] for term in range(1, len(names)) if not is_settled[term]]
        raise InputError(
            f"The regression has no finite answer: the result follows perfectly from "
            f"{listing(runaway)} (separation). Leave out that group or covariate, or merge its "
            "small levels."
        )


def check_size(rows: int, terms: int) -> None:
    if terms > MOST_TERMS or rows * terms > _MOST_ENTRIES:
        raise InputError(
            f"The regression would have {terms:,} terms on {rows:,} distinct rows; the limits are "
            f"{MOST_TERMS} terms and {_MOST_ENTRIES:,} entries. Use fewer groups or covariates."
        )
