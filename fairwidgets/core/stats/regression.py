"""Logistic regressions through statsmodels: the calibration test, and adjusted error rates."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import Comparison, flat_index
from fairwidgets.core.counts.distribution import SQUARES, WEIGHT, Distribution
from fairwidgets.core.errors import InputError, listing
from fairwidgets.core.stats.significance import normal_p

Terms = list[tuple[Hashable, Floats]]
ADJUSTABLE = ("fpr", "fnr", "selection_rate")
MOST_TERMS = 200
_MOST_ENTRIES = 50_000_000
# A standard error, over a term's whole range, that only an estimate running to infinity reaches.
_RUNAWAY_ERROR = 1e3


def logistic(terms: Terms, events: Floats, amounts: Floats, z: float) -> pd.DataFrame:
    """Fit `events` on an intercept and `terms`. `amounts` has shape (3, rows)."""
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
    # Scaled to Kish's effective size, which leaves plain counts as they are.
    weights = amounts[WEIGHT] * amounts[WEIGHT].sum() / amounts[SQUARES].sum()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Separation is reported below, by name.
        model = GLM(events, design, family=Binomial(), var_weights=weights)
        fit = model.fit(tol=1e-12, rtol=1e-15)
        settled = floats(fit.bse) < _RUNAWAY_ERROR
    if not settled.all():
        runaway = [name for name, ok in zip(names[1:], settled[1:], strict=True) if not ok]
        raise InputError(
            f"The regression has no finite answer: the result follows perfectly from "
            f"{listing(runaway)} (separation). Leave out that group or covariate, or merge its "
            "small levels."
        )
    to_units = np.diag(1 / sizes)
    to_units[0] -= origins / sizes
    estimate = to_units @ fit.params
    se = np.sqrt(np.diag(to_units @ fit.cov_params() @ to_units.T))
    with np.errstate(over="ignore"):
        low, odds, high = np.exp([estimate - z * se, estimate, estimate + z * se])
    tests = [normal_p(statistic) for statistic in estimate / se]
    columns = {"estimate": estimate, "se": se, "p_value": tests, "odds_ratio": odds}
    return pd.DataFrame(columns | {"low": low, "high": high}, index=flat_index(names, "term"))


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


def group_terms(comparison: Comparison, group_of_row: Ints) -> Terms:
    """An indicator for each group that is present, other than the reference."""
    present = set(np.unique(group_of_row).tolist())
    if comparison.reference not in present:
        raise InputError(
            "The reference group has nobody in this regression. Choose another reference or filter."
        )
    return [
        (comparison.keys[g], floats(group_of_row == g)) for g in comparison.others if g in present
    ]


def _check_groups_vary(comparison: Comparison, group_of_row: Ints, events: Bools | Floats) -> None:
    """The commonest separation. The fit alone would blame every group for the reference's."""
    rows, hits = np.bincount(group_of_row), np.bincount(group_of_row, events)
    uniform = np.flatnonzero((rows > 0) & ((hits == 0) | (hits == rows)))
    if len(uniform) and 0 < hits.sum() < rows.sum():
        raise InputError(
            f"The regression has no finite answer: within {listing(comparison.keys[g] for g in uniform)} "
            "everyone has the same result (separation). Leave that out of audit.groups."
        )


def calibration_test(comparison: Comparison) -> pd.DataFrame:
    """Outcome on score, group and their interaction, with the score centred at its median."""
    comparison.study.need_outcome("The calibration test")
    comparison.study.need_score("The calibration test")
    parts = [
        (group, outcome, *_distinct(split[outcome]))
        for group, split in enumerate(comparison.splits)
        for outcome in (0, 1)
    ]
    lengths = [len(scores) for _, _, scores, _ in parts]
    check_size(sum(lengths), 2 * len(comparison.groups))
    score = np.concatenate([part[2] for part in parts]) - comparison.scale.median
    group_of_row = np.repeat([part[0] for part in parts], lengths)
    groups = group_terms(comparison, group_of_row)
    slopes: Terms = [(f"{_text(name)} × score", column * score) for name, column in groups]
    events = floats(np.repeat([part[1] for part in parts], lengths))
    amounts = np.concatenate([part[3] for part in parts], axis=1)
    _check_groups_vary(comparison, group_of_row, events)
    table = logistic([("score", score), *groups, *slopes], events, amounts, comparison.z)
    return (
        table
        if comparison.tally.edges is None
        else table.assign(note="approximate: scores on a grid")
    )


def adjusted(
    comparison: Comparison,
    group_of_row: Ints,
    events: Bools,
    amounts: Floats,
    covariates: Sequence[tuple[str, "pd.Series[Any]"]],
) -> pd.DataFrame:
    """Regress an event on group and covariates: numbers as they are, other columns as levels."""
    columns = {position: values.array for position, (_, values) in enumerate(covariates)}
    rows = pd.DataFrame(columns, index=range(len(events))).assign(group=group_of_row, event=events)
    distinct = rows.groupby(list(rows), observed=True, sort=False).ngroup().to_numpy()
    totals = floats([np.bincount(distinct, amount) for amount in amounts])
    rows = rows.iloc[np.unique(distinct, return_index=True)[1]]
    levels = {
        position: rows[position].astype("category").cat.remove_unused_categories()
        for position in columns
        if not pd.api.types.is_numeric_dtype(rows[position])
    }
    extra = sum(len(values.cat.categories) - 2 for values in levels.values())
    check_size(len(rows), len(comparison.groups) + len(columns) + extra)
    terms = group_terms(comparison, rows["group"].to_numpy())
    _check_groups_vary(comparison, group_of_row, events)
    for position, (name, _) in enumerate(covariates):
        if position not in levels:
            term = f"{name} (covariate)" if name in comparison.keys else name
            terms.append((term, rows[position].to_numpy(dtype=np.float64)))
            continue
        for level in levels[position].cat.categories[1:]:
            terms.append((f"{name}[{level}]", floats(levels[position] == level)))
    return logistic(terms, rows["event"].to_numpy(dtype=np.float64), totals, comparison.z)


def _distinct(part: Distribution) -> tuple[Floats, Floats]:
    scores, starts = np.unique(part.scores, return_index=True)
    return scores, np.diff(part.before(np.append(starts, len(part.scores))), axis=1)


def _text(key: Hashable) -> str:
    return " · ".join(map(str, key)) if isinstance(key, tuple) else str(key)
