"""Share each person among the groups by their chances, so that every count is an expected one.

The rows are first counted as if everyone were in one group. A *mixture* is a bucket of that count:
the people who share every other column. Here each becomes a bucket for each of the groups.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, Ints
from fairwidgets.core.counts.amount import Amount, sum_name, sums_by_class
from fairwidgets.core.counts.products import (
    AMOUNT_POWERS,
    AmountProducts,
    HeldScores,
    Mixed,
    Products,
    SortedPart,
    pairs_among,
    shared,
)
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.tally import Split, Tally
from fairwidgets.core.counts.totals import Totals
from fairwidgets.ingest import limits
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.tallies import rows_by_part
from fairwidgets.ingest.parts import Parts

_NO_BUCKET = -1


def with_expected_counts(study: Study, rows: Rows) -> tuple[Study, Rows]:
    """Whatever level of the estimated column a row was counted under, it is now in them all.

    Each row is left in its mixture's largest bucket, by which its other columns are found.
    """
    if rows.chances is None:
        return study, rows
    factor, chances = rows.chances
    column = study.estimated_column
    mixtures, mixture_of_bucket = np.unique(
        np.delete(study.buckets, column, axis=1), axis=0, return_inverse=True
    )
    mixture_of_row = mixture_of_bucket.ravel()[rows.bucket]
    limits.check_buckets(len(mixtures) * len(chances), len(study.tallies))

    # Shape (mixtures, levels). A group that nobody in a mixture may be in has no bucket there.
    expected = np.column_stack([np.bincount(mixture_of_row, own) for own in chances])
    level_of_bucket, mixture_of_new = np.nonzero(expected.T)
    bucket_at = np.full(expected.shape, _NO_BUCKET)
    bucket_at[mixture_of_new, level_of_bucket] = np.arange(len(level_of_bucket))
    buckets = np.insert(mixtures[mixture_of_new], column, level_of_bucket, axis=1)
    limits.check_groups(len(np.unique(buckets[:, : len(study.groups)], axis=0)))

    first, second = pairs_among(len(chances))
    pairs = np.column_stack([bucket_at[:, first].ravel(), bucket_at[:, second].ravel()])

    models = _sorted_by_model(study, rows, chances, mixture_of_row, len(mixtures))
    places = list(zip(level_of_bucket.tolist(), mixture_of_new.tolist(), strict=True))
    tallies = {
        model: Tally(
            study.tallies[model].scale,
            tuple(
                Split(*(part.expected(level) for part in held.parts[mixture]))
                for level, mixture in places
            ),
        )
        for model, held in models.items()
    }
    amounts, products_of_amounts = {}, {}
    for name, values in rows.amounts.items():
        centre = study.amounts[name].centre
        by_mixture = _with_amount(values - centre, chances, rows.per_row, mixture_of_row)
        amounts[name] = _expected_amount(by_mixture, places, centre)
        products_of_amounts[name] = AmountProducts(centre, pairs, _by_pair(by_mixture))

    study = replace(
        study,
        groups=tuple(factor if each.name == factor.name else each for each in study.groups),
        buckets=buckets,
        tallies=tallies,
        amounts=amounts,
        products=Products(pairs, models, products_of_amounts),
    )
    largest = bucket_at[np.arange(len(mixtures)), expected.argmax(axis=1)]
    return study, replace(rows, bucket=largest[mixture_of_row])


def _sorted_by_model(
    study: Study, rows: Rows, chances: Floats, mixture_of_row: Ints, mixtures: int
) -> dict[str, HeldScores]:
    """The scores are sorted once, and not once for each group."""
    numbering = Parts(mixtures, has_unknown=study.any_tally.has_unknown)
    by_part = rows_by_part(numbering.numbers(mixture_of_row, rows.outcome), numbering.count)
    everyone = Mixed(chances, rows.per_row)

    def in_order(scores: NDArray[Any], positions: Ints) -> SortedPart:
        own = scores.take(positions).astype(np.float64, copy=False)
        order = own.argsort()
        return SortedPart(own.take(order), everyone.take(positions.take(order)))

    return {
        model: HeldScores(
            numbering.by_bucket([in_order(rows.scores[model], positions) for positions in by_part])
        )
        for model in study.tallies
    }


def _with_amount(
    offsets: Floats, chances: Floats, per_row: Totals | None, mixture_of_row: Ints
) -> list[tuple[Floats, Mixed]]:
    """For each mixture, the amounts that its people have, and who those people are."""
    by_mixture = []
    for positions in rows_by_part(mixture_of_row, int(mixture_of_row.max()) + 1):
        known = positions[~np.isnan(offsets[positions])]
        by_mixture.append((offsets[known], Mixed(chances, per_row).take(known)))
    return by_mixture


def _expected_amount(
    by_mixture: list[tuple[Floats, Mixed]], places: list[tuple[int, int]], centre: float
) -> Amount:
    """`places` has each bucket's level and mixture."""
    by_bucket = []
    for level, mixture in places:
        offsets, mixed = by_mixture[mixture]
        may_belong = mixed.chances[level] > 0
        who = shared(mixed.who, mixed.chances[level])[may_belong]
        in_one_class = np.zeros(len(who.people), dtype=np.intp)
        by_bucket.append(sums_by_class(offsets[may_belong], in_one_class, 1, who))
    sums = Totals.concatenate(by_bucket)
    return Amount(centre=centre, sums=sums, people=sums.people)


def _by_pair(by_mixture: list[tuple[Floats, Mixed]]) -> Totals:
    """An amount's sums, as `AmountProducts` holds them."""
    sums = []
    for offsets, mixed in by_mixture:
        who = shared(mixed.who, np.ones(len(offsets)))
        by_weight_power = {1: who.weight, 2: who.squared_weight}
        powers = {
            sum_name(weight_power, offset_power): mixed.sum_by_pair(
                by_weight_power[weight_power] * offsets**offset_power
            )
            for weight_power, offset_power in AMOUNT_POWERS
        }
        may_belong = Mixed(np.sign(mixed.chances), who=None)
        sums.append(Totals(people=may_belong.sum_by_pair(who.people), **powers))
    return Totals.concatenate(sums)
