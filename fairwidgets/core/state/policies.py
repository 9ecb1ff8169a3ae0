"""Policies: how a score becomes a penalty (or a benefit)."""

import pickle
from collections.abc import Callable, Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Tally
from fairwidgets.core.errors import InputError, number
from fairwidgets.core.read_only import ReadOnlyDict
from fairwidgets.core.state.user_function import call_on_scores
from fairwidgets.core.stats.moments import pool_moments

# One amount for everyone, or one for each stratum.
Amount = float | Mapping[Any, float]


@dataclass(frozen=True)
class RangePolicy:
    """What `MinMax` and `Interpolation` share: a range of amounts, which may vary by stratum."""

    t_min: Amount
    t_max: Amount
    _: KW_ONLY
    by: str | None = None
    unit: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.unit, str):
            raise InputError(f"unit must be text, such as 'months', not {self.unit!r}.")
        for name in ("t_min", "t_max"):
            object.__setattr__(self, name, self._checked_amount(name))  # The class is frozen.
        strata: list[Hashable] = []
        for amount in (self.t_min, self.t_max):
            if isinstance(amount, Mapping):
                strata.extend(amount)
        for stratum in strata or [None]:  # With no strata there is one range, under any name.
            self._check_range(stratum)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self.__post_init__()  # Copying turns read-only dicts into plain ones. Turn them back.

    def _checked_amount(self, name: str) -> Amount:
        amount = getattr(self, name)
        if not isinstance(amount, Mapping | pd.Series):
            return number(name, amount)
        if self.by is None:
            raise InputError(f"{name} varies by stratum, so say which covariate: by='...'.")
        return ReadOnlyDict(
            (stratum, number(f"{name}[{stratum!r}]", value)) for stratum, value in amount.items()
        )

    def _check_range(self, stratum: Hashable) -> None:
        low, high = _amount_in(self.t_min, stratum), _amount_in(self.t_max, stratum)
        if low is None or high is None:
            raise InputError(f"Give both t_min and t_max for the stratum {stratum!r}.")
        if low > high:
            raise InputError(f"t_min ({low:g}) is above t_max ({high:g}). Swap them.")


@dataclass(frozen=True)
class MinMax(RangePolicy):
    """Those flagged get `t_max`, and everyone else `t_min`.

    Parameters
    ----------
    t_min, t_max
        The range. With `by`, each may be a dict or Series with an amount per stratum.
    by
        The covariate that sets the range, as a sentencing guideline does.
    unit
        A word for the amounts, such as "months".

    Examples
    --------
    >>> table = audit.impact(fw.MinMax(0, 24, unit="months"))
    >>> print(table.loc[("African-American", 0), "delta"].round(2))
    5.13
    """


@dataclass(frozen=True)
class Interpolation(RangePolicy):
    """The amount rises in a straight line, from `t_min` at the lowest score to `t_max`.

    Parameters
    ----------
    t_min, t_max, by, unit
        As for `MinMax`.
    scale
        The lowest and highest score that the instrument can give. The default is 0 to 1 for
        probabilities, and otherwise the range in the whole audit, whatever is filtered.

    Examples
    --------
    >>> table = audit.impact(fw.Interpolation(0, 24))
    >>> print(table.loc[("African-American", 0), "delta"].round(2))
    3.64
    """

    scale: tuple[float, float] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scale is None:
            return
        ends = self.scale if isinstance(self.scale, tuple | list) else ()
        scale = tuple(number("scale", end) for end in ends)
        if len(scale) != 2 or scale[0] >= scale[1]:
            raise InputError(f"scale must be (lowest, highest), not {self.scale!r}.")
        object.__setattr__(self, "scale", scale)


@dataclass(frozen=True, eq=False)
class Penalties:
    """What a user's function gives one model's people."""

    low: float
    high: float
    # Shape (buckets, outcomes, 2): the mean and the population variance.
    moments: Floats


@dataclass(frozen=True, eq=False)
class ScoreFunction:
    """A user's own function of the score, evaluated once. A saved audit keeps only the results."""

    name: str
    penalties: dict[str, Penalties]
    function: Callable[..., Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without the function if that cannot be pickled, as a lambda cannot."""
        try:
            pickle.dumps(self.function)
        except (pickle.PicklingError, AttributeError, TypeError):
            return ScoreFunction, (self.name, self.penalties)
        return ScoreFunction, (self.name, self.penalties, self.function)


Policy = MinMax | Interpolation | ScoreFunction


def penalties_of(function: Callable[..., Any], study: Study, model: str, name: str) -> Penalties:
    """Apply a user's function to one model's scores. It is called once for each distinct score."""
    tally = study.tallies[model]
    if tally.edges is not None:
        raise InputError(
            "A function of the score needs the rows, and this audit holds only counts. "
            "Use fw.MinMax or fw.Interpolation, or load the rows into memory."
        )
    parts = [part for bucket in tally.buckets for part in bucket.parts]
    scores = np.unique(np.concatenate([part.scores for part in parts]))
    amounts = call_on_scores(function, scores.astype(tally.scale.precision), name)
    moments = np.zeros((len(tally.buckets), 2, 2))
    for bucket, outcome in np.ndindex(len(tally.buckets), 2):
        part = tally.buckets[bucket][outcome]
        amounts_given = amounts[scores.searchsorted(part.scores)]
        moments[bucket, outcome] = part.moments_of(amounts_given)
    return Penalties(low=float(amounts.min()), high=float(amounts.max()), moments=moments)


def pooled_function(policy: ScoreFunction, study: Study, moved: Ints) -> ScoreFunction:
    """A function policy's results on `study`, carried over to the buckets that `withhold` made.

    `moved` gives the new bucket that each old one went into, or -1 if it was dropped.
    """
    pools = [np.flatnonzero(moved == new) for new in range(moved.max() + 1)]
    pooled = {
        model: _pooled_penalties(penalties, study.tallies[model], pools)
        for model, penalties in policy.penalties.items()
    }
    return replace(policy, penalties=pooled)


def with_remaining_range(policy: ScoreFunction, study: Study) -> ScoreFunction:
    """The policy with the range of those in `study`. A withheld person's amount may be an end."""
    narrowed = {}
    for model, penalties in policy.penalties.items():
        tally = study.tallies[model]
        if policy.function is not None and tally.edges is None:
            narrowed[model] = penalties_of(policy.function, study, model, policy.name)
            continue
        # Without the code, all that is known of each part's amounts is their moments.
        means = [
            float(mean)
            for bucket, moments in zip(tally.buckets, penalties.moments, strict=True)
            for part, (mean, _) in zip(bucket.parts, moments, strict=False)
            if len(part.scores)
        ]
        narrowed[model] = replace(penalties, low=min(means), high=max(means))
    return replace(policy, penalties=narrowed)


def _pooled_penalties(penalties: Penalties, tally: Tally, pools: list[Ints]) -> Penalties:
    """Each pool lists the old buckets that make up one new bucket."""
    moments = np.zeros((len(pools), 2, 2))
    for outcome in (0, 1):
        weights = floats([bucket[outcome].total.weight for bucket in tally.buckets])
        means, variances = penalties.moments[:, outcome].T
        for new, pool in enumerate(pools):
            moments[new, outcome] = pool_moments(weights[pool], means[pool], variances[pool])
    return replace(penalties, moments=moments)


def stratum_ranges(policy: RangePolicy, study: Study) -> Floats:
    """`t_min` and `t_max` for each level of the policy's covariate, with shape (levels, 2).

    The pool of withheld strata is the one level that may lack a range. It then gets NaN.
    """
    factor = study.covariate(policy.by)
    ranges = []
    for level, label in zip(factor.levels, factor.labels, strict=True):
        ends = [_amount_in(end, level, label) for end in (policy.t_min, policy.t_max)]
        if None in ends and level != WITHHELD:
            raise InputError(
                f"The policy has no range for {level!r} in {factor.name!r}. "
                "Add it to t_min and t_max."
            )
        ranges.append([np.nan if end is None else end for end in ends])
    return floats(ranges)


def bucket_ranges(policy: RangePolicy, study: Study) -> Floats:
    """`t_min` and `t_max` for each bucket, with shape (buckets, 2)."""
    if policy.by is None:
        return np.broadcast_to(np.array([policy.t_min, policy.t_max]), (len(study.buckets), 2))
    return stratum_ranges(policy, study)[study.strata_of_buckets(policy.by)]


def _amount_in(amount: Amount, *names: Hashable) -> float | None:
    """The amount in the stratum that goes by any of these names, or None if it has none."""
    if not isinstance(amount, Mapping):
        return amount
    return next((amount[name] for name in names if name in amount), None)
