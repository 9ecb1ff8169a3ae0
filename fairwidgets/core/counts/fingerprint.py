"""The hash by which notes, saved audits and homework know their data. It must never change."""

import hashlib
from typing import TYPE_CHECKING

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.amount import FEWEST_SHOWN, Amount, power_sum
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.factor import Factor

if TYPE_CHECKING:
    from fairwidgets.core.counts.study import Study


def hash_of_counts(study: "Study") -> str:
    digest = hashlib.sha256()
    names = [repr(list(map(_label, study.factors, row))) for row in study.buckets.tolist()]
    for bucket in np.argsort(names):
        if not study.any_tally.people[bucket]:  # All its people lacked an outcome.
            continue
        figures = [
            f"{figure:.9g}"
            for tally in study.tallies.values()
            for part in tally.buckets[bucket].parts
            for figure in _of_part(part)
        ]
        digest.update(f"{names[bucket]}{figures}".encode())
    for name, amount in study.amounts.items():
        digest.update(f"{name}{_of_amount(study, amount)}".encode())
    return digest.hexdigest()[:16]


def _label(factor: Factor, bucket_code: int) -> str | list[str]:
    labels = sorted(factor.labels[code] for code in factor.levels_at(bucket_code))
    return labels if factor.combinations else labels[0]


def _of_amount(study: "Study", amount: Amount) -> list[str]:
    """Only groups' means, and no tiny group's: a hash would let a reader test a guess."""
    sums = amount.over(study.buckets_of_finest_groups).sums
    sums = sums[sums.people >= FEWEST_SHOWN]
    means = amount.centre + power_sum(sums, 1, 1) / power_sum(sums, 1, 0)
    # An engine adds up in any order. Rounded, a mean of zero cannot come out as 1e-17.
    figures = zip(sums.people.tolist(), (means.round(9) + 0.0).tolist(), strict=True)
    return sorted(f"{people:.0f} {mean:.7g}" for people, mean in figures)


def _of_part(part: Distribution) -> tuple[Floats | float, ...]:
    total = part.total
    return (
        total.weight,
        total.squared_weight,
        total.people,
        part.moments.mean,
        part.moments.variance,
    )
