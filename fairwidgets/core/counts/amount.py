"""One amount, such as months of sentence, as a few sums for each bucket.

A mean and its interval need no more than these, so they can be had from an engine, saved, filtered
and pooled as counts are.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, Ints, divide, floats
from fairwidgets.core.counts.totals import BATCHES, Totals

# No sum over fewer people than this leaves Python, since it could give one person's amount away.
FEWEST_SHOWN = 5
# The mean, the variance and the skewness take the first three powers.
_HIGHEST_POWER = 3
BATCH_SUMS = ("batch_people", "batch_weights", "batch_offsets")


def sum_name(weight_power: int, offset_power: int) -> str:
    """ "w2d3" is the sum over people of weight² × offset³. An offset is amount less centre."""
    return f"w{weight_power}d{offset_power}"


def sum_names(weighted: bool, clustered: bool) -> list[str]:
    names = [name for name, _ in terms(offset=0.0, people=1.0, weight=1.0 if weighted else None)]
    return ["people", *names, *(BATCH_SUMS if clustered else ())]


def terms(offset: Any, people: Any, weight: Any) -> Iterator[tuple[str, Any]]:
    """What a row adds to each sum. It serves arrays and an engine's expressions alike.

    `people` and `weight` are None where they are 1 in every row.
    """
    if weight is None:
        yield from _by_power_of_offset(offset, people, weight_power=1)
        return
    mass = people
    for weight_power in range(1, _HIGHEST_POWER + 1):
        mass = weight if mass is None else mass * weight
        yield sum_name(weight_power, 0), mass
        yield from _by_power_of_offset(offset, mass, weight_power)


def _by_power_of_offset(offset: Any, mass: Any, weight_power: int) -> Iterator[tuple[str, Any]]:
    term = mass
    for offset_power in range(1, _HIGHEST_POWER + 1):
        term = offset if term is None else term * offset
        yield sum_name(weight_power, offset_power), term


def power_sum(sums: Totals, weight_power: int, offset_power: int) -> Floats:
    """One of the sums, whether or not it had to be stored."""
    if sum_name(1, 0) in sums.sums:
        return sums.sums[sum_name(weight_power, offset_power)]
    # With no weights, every power of the weight is 1.
    return sums.sums[sum_name(1, offset_power)] if offset_power else sums.people


def power_sum_about(sums: Totals, origin: Floats, weight_power: int, offset_power: int) -> Floats:
    """The same sum with each offset measured from `origin`, by the binomial theorem."""
    total = np.zeros_like(sums.people)
    for power in range(offset_power + 1):
        factor = math.comb(offset_power, power) * (-origin) ** (offset_power - power)
        total = total + factor * power_sum(sums, weight_power, power)
    return total


def centre_near(mean: float, deviation: float) -> float:
    """A round number near the mean. Measured from it, powers lose no digits and tell of nobody."""
    scale = deviation or abs(mean)
    if not 0 < scale < math.inf:
        return 0.0
    return round(mean, -math.floor(math.log10(scale)))


class AmountSums(NamedTuple):
    """The sums over each of several sets of people, such as the groups that are compared."""

    sums: Totals
    centre: float
    # In each set, the people who have an amount and are left out so that it cannot be read.
    withheld: Floats


def sums_by_class(values: Floats, classes: NDArray[Any], length: int, who: Totals | None) -> Totals:
    """Add up rows, which have finite `values`, by their number in `classes`.

    `who` is each row's people, weight and batch, or None where each row is one person.
    """
    classes = classes.astype(np.intp, copy=False)
    people = weight = None
    if who is not None and not who.is_one_person_each:
        people = who.people
        if "weight" in who.sums:
            weight = who.weight / people

    sums = {"people": floats(np.bincount(classes, people, length))}
    for name, term in terms(values, people, weight):
        sums[name] = floats(np.bincount(classes, term, length))
    if who is not None and who.has_batch_numbers:
        place = classes * BATCHES + who.sums["batch"]
        for name, term in zip(
            BATCH_SUMS, (who.people, who.weight, who.weight * values), strict=True
        ):
            sums[name] = floats(np.bincount(place, term, length * BATCHES)).reshape(-1, BATCHES)
    return Totals(**sums)


@dataclass(frozen=True, eq=False)
class Amount:
    # What each amount's offset is measured from.
    centre: float
    # For each bucket, over its people who have an amount. See `sum_name`. With clusters there are
    # also the `BATCH_SUMS`, whose offsets are NaN where they are withheld.
    sums: Totals
    # For each bucket, how many have an amount, whether or not the sums hold it.
    people: Floats
    # Sets of buckets whose sums are known only together, and stand under the first of them.
    pools: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def of_rows(
        cls, values: Floats, bucket: NDArray[Any], buckets: int, who: Totals | None
    ) -> Self:
        """From rows in memory. A value that is NaN leaves its row out."""
        is_known = ~np.isnan(values)
        if not is_known.all():
            values, bucket = values[is_known], bucket[is_known]
            who = None if who is None else who[is_known]
        sample = values[:: 1 + len(values) // 10_000]
        centre = centre_near(float(sample.mean()), float(sample.std())) if len(sample) else 0.0
        sums = sums_by_class(values - centre, bucket, buckets, who)
        return cls(centre=centre, sums=sums, people=sums.people)

    def over(self, sets: Sequence[Sequence[int]]) -> AmountSums:
        """The sums over each set of buckets."""
        sums = Totals.stack([self.sums[self.usable(buckets)].pooled() for buckets in sets])
        people = floats([self.people[list(buckets)].sum() for buckets in sets])
        return AmountSums(sums=sums, centre=self.centre, withheld=people - sums.people)

    def usable(self, buckets: Sequence[int]) -> list[int]:
        """Those of a set of buckets whose amounts are not withheld. A pool must be there whole."""
        members = set(buckets)
        usable = {bucket for bucket in buckets if self.sums.people[bucket]}
        for pool in self.pools:
            if pool[0] in usable:
                usable = usable.union(pool) if members.issuperset(pool) else usable.difference(pool)
        return sorted(usable)

    def regrouped(self, new_buckets: Ints) -> Self:
        """Given each bucket's new number, or -1 if it is gone. Whole groups go, or none of one."""
        kept = np.flatnonzero(new_buckets >= 0)
        moved = new_buckets[kept]
        pools = [np.unique(new_buckets[list(pool)]).tolist() for pool in self.pools]
        regrouped = replace(
            self,
            sums=self.sums[kept].pooled_by(moved),
            people=floats(np.bincount(moved, self.people[kept])),
        )
        return regrouped._with_pools(pool for pool in pools if pool[0] >= 0)._recentred()

    def protected(
        self, groups: Iterable[Sequence[int]], least: int, by_batch: bool = False
    ) -> Self:
        """With no sum over fewer than `least` people, given the buckets of each finest group.

        A group's thin buckets are pooled, so its own totals stay exact. If it is too small itself,
        its sums are emptied. `by_batch` protects the sums of each batch of clusters too.
        """
        pools: list[list[int]] = []
        emptied: list[int] = []
        for buckets in groups:
            if self.sums.people[list(buckets)].sum() < least:
                emptied += buckets
            elif pool := self._pool_among(buckets, least, by_batch):
                pools.append(pool)
        is_kept = ~np.isin(np.arange(len(self.people)), emptied)
        sums = self.sums.map(lambda values: np.where(is_kept, values.T, 0.0).T)
        protected = replace(self, sums=sums)._with_pools(pools)
        return (protected._without_thin_batches(least) if by_batch else protected)._recentred()

    def _pool_among(self, buckets: Sequence[int], least: int, by_batch: bool) -> list[int]:
        """A group's earlier pool and thin buckets, and the next smallest while that is too few."""
        pool = [bucket for earlier in self.pools if earlier[0] in buckets for bucket in earlier]
        others = [bucket for bucket in buckets if bucket not in pool and self.sums.people[bucket]]
        others.sort(key=lambda bucket: self.sums.people[bucket])
        thin = [bucket for bucket in others if _is_thin(self.sums[bucket], least, by_batch)]
        pool += thin
        for bucket in others:
            if pool and bucket not in thin and _is_thin(self.sums[pool].pooled(), least, by_batch):
                pool.append(bucket)
        return sorted(pool)

    def _with_pools(self, pools: Iterable[Sequence[int]]) -> Self:
        kept = tuple(tuple(pool) for pool in pools if len(pool) > 1)
        stands_under = np.arange(len(self.people))
        for pool in kept:
            stands_under[list(pool)] = pool[0]
        return replace(self, sums=self.sums.pooled_by(stands_under, len(self.people)), pools=kept)

    def _without_thin_batches(self, least: int) -> Self:
        if "batch_people" not in self.sums.sums:
            return self
        offsets = self.sums.sums["batch_offsets"].copy()
        offsets[_are_few(self.sums.sums["batch_people"], least).any(axis=1)] = np.nan
        return replace(self, sums=Totals(**(self.sums.sums | {"batch_offsets": offsets})))

    def _recentred(self) -> Self:
        """Measured from a centre that those who have gone had no part in."""
        everyone = self.sums.pooled()
        weight = power_sum(everyone, 1, 0)
        mean = divide(power_sum(everyone, 1, 1), weight)
        variance = divide(power_sum_about(everyone, mean, 1, 2), weight)
        centre = centre_near(self.centre + float(mean), float(np.sqrt(np.abs(variance))))
        shift = floats(centre - self.centre)
        sums = dict(self.sums.sums)
        for weight_power in range(1, _HIGHEST_POWER + 1):
            for offset_power in range(1, _HIGHEST_POWER + 1):
                if (name := sum_name(weight_power, offset_power)) in sums:
                    sums[name] = power_sum_about(self.sums, shift, weight_power, offset_power)
        if "batch_offsets" in sums:
            sums["batch_offsets"] = sums["batch_offsets"] - shift * sums["batch_weights"]
        return replace(self, centre=centre, sums=Totals(**sums))


def _are_few(people: Floats, least: int) -> NDArray[np.bool_]:
    return (people > 0) & (people < least)


def _is_thin(sums: Totals, least: int, by_batch: bool) -> bool:
    people = sums.sums.get("batch_people", sums.people) if by_batch else sums.people
    return bool(_are_few(people, least).any())
