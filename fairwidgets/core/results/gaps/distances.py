"""How far apart two groups' score distributions are."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import Distribution, pooled_moments
from fairwidgets.core.counts.tally import Split
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.amounts.distances import amount_distances
from fairwidgets.core.stats.correlation import correlation_of, error_of_gap
from fairwidgets.core.stats.effective_size import (
    batch_pulls,
    effective_size,
    effective_size_of_mean,
)


class _Summary(NamedTuple):
    """Of some people's scores."""

    mean: float
    variance: float
    # Kish's effective size.
    size: float


def comparable_edges(comparison: Comparison) -> Floats:
    """Edges of the classes that distributions are compared on.

    Continuous scores never coincide, so comparing them value by value would always give 1.
    """
    return comparison.scale.bands if comparison.scale.levels is None else comparison.scale.stops


def total_variation(classes: Floats, reference: Floats) -> Floats:
    """Half the absolute difference of two sets of shares, along the last axis."""
    own_shares = divide(classes, classes.sum(axis=-1, keepdims=True))
    reference_shares = divide(reference, reference.sum(axis=-1, keepdims=True))
    return floats(np.abs(own_shares - reference_shares).sum(axis=-1) / 2)


def distances(comparison: Comparison, outcome: int | None) -> pd.DataFrame:
    comparison.need_known_groups("A distance between groups")
    if comparison.study.decided and comparison.study.amounts and outcome is None:
        return amount_distances(comparison)
    comparison.study.need_score("A distance between score distributions")
    if outcome not in (None, 0, 1):
        raise InputError(f"outcome must be 0, 1 or None, not {outcome!r}.")
    if outcome is not None:
        comparison.study.need_outcome("A distance within one outcome")
        outcome = int(outcome)
    splits, reference = comparison.splits, comparison.reference
    mean, variance, n = floats([_summary(_parts(split, outcome)) for split in splits]).T
    difference = mean - mean[reference]
    # The histogram's bars stand for the scores, in the effective size and in the batches' pulls.
    bars = comparison.scale.bars
    by_bar = [comparison.bands(split, bars).among(outcome) for split in splits]
    sizes = np.maximum([effective_size_of_mean(bars[1:], totals) for totals in by_bar], 1)
    pulls = floats([batch_pulls(bars[1:], totals) for totals in by_bar])
    errors = np.sqrt(divide(variance, sizes - 1))
    error = error_of_gap(errors, errors[reference], correlation_of(pulls, pulls[reference]))
    error[reference] = np.nan

    def standardised(name: str, deviation: Floats, size: Floats) -> dict[str, Floats]:
        """The difference in units of a deviation that is itself estimated from `size` people."""
        value = divide(difference, deviation)
        half = comparison.z * np.sqrt(divide(error, deviation) ** 2 + divide(value**2, 2 * size))
        return {name: value, f"{name}_low": value - half, f"{name}_high": value + half}

    # Cohen's d is in the deviation within the two groups, and `smd` in that of everyone compared.
    freedom = np.maximum(n + n[reference] - 2, 0)
    within = np.sqrt(divide(variance * n + variance[reference] * n[reference], freedom))
    cohens_d = standardised("cohens_d", within, sizes + sizes[reference])
    once_each = comparison.once_each
    share_distinct = divide(once_each.totals.people.sum(), comparison.totals.people.sum())
    everyone = _summary([part for split in once_each.splits for part in _parts(split, outcome)])
    smd = standardised("smd", np.sqrt(floats(everyone.variance)), sizes.sum() * share_distinct)

    classes = comparison.bands_across(comparable_edges(comparison)).among(outcome).weight
    columns = {
        "cohens_d": cohens_d["cohens_d"],
        "total_variation": total_variation(classes, classes[reference]),
        "mean": mean,
    }
    if comparison.study.outcome is not None:
        columns["mean_negative"] = floats([_summary([split.negatives]).mean for split in splits])
        columns["mean_positive"] = floats([_summary([split.positives]).mean for split in splits])
    return pd.DataFrame(columns | cohens_d | smd, index=comparison.index())


def _parts(split: Split, outcome: int | None) -> list[Distribution]:
    return list(split.parts) if outcome is None else [split[outcome]]


def _summary(parts: list[Distribution]) -> _Summary:
    total = Totals.stack([part.total for part in parts]).pooled()
    if not total.weight:
        return _Summary(mean=math.nan, variance=math.nan, size=0.0)
    return _Summary(*pooled_moments(parts), size=float(effective_size(total)))
