"""The groups that some columns form: who is in each, and what each is called."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Ints
from fairwidgets.core.counts.factor import Factor
from fairwidgets.core.counts.names import LevelName, group_name
from fairwidgets.core.errors import InputError, unknown

# A group, as the code of its level in each column that is grouped by.
Codes = tuple[int, ...]


class Memberships(NamedTuple):
    """A row for each bucket and each group that its people are in, in the order of the buckets."""

    bucket: Ints
    # The group's level in each column.
    codes: Ints


def memberships(factors: Sequence[Factor], bucket_codes: Ints) -> Memberships:
    """`bucket_codes` has a row for each bucket, and a column for each of the factors."""
    if not any(factor.combinations for factor in factors):
        return Memberships(np.arange(len(bucket_codes)), bucket_codes)
    rows = [
        (bucket, *group)
        for bucket, codes in enumerate(bucket_codes.tolist())
        for group in product(*map(Factor.levels_at, factors, codes))
    ]
    table = np.array(rows, dtype=np.intp).reshape(-1, 1 + len(factors))
    return Memberships(bucket=table[:, 0], codes=table[:, 1:])


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups that one column, or a crossing of several, makes of the buckets."""

    factors: tuple[Factor, ...]
    # For each of the factors, the names of its levels.
    level_names: tuple[tuple[LevelName, ...], ...]
    buckets: dict[Codes, tuple[int, ...]]
    people: dict[Codes, float]
    # Groups with a level that means "not known". They are no benchmark for anyone.
    unknown: frozenset[Codes]

    @property
    def overlaps(self) -> bool:
        """Whether a bucket can be in several groups."""
        return any(factor.combinations for factor in self.factors)

    def need_separate(self, what: str) -> None:
        if self.overlaps:
            raise InputError(
                f"{what} needs each person to be in one group, and these overlap. Give a plain "
                'group column, with one value such as "Two or more" for those who are in several.'
            )

    @cached_property
    def by_size(self) -> list[Codes]:
        return sorted(self.buckets, key=lambda codes: -self.people[codes])

    def largest(self, among: Collection[Codes]) -> Codes:
        """The largest known group among some; an unknown one only if there is no other."""
        candidates = [codes for codes in self.by_size if codes in among]
        known = [codes for codes in candidates if codes not in self.unknown]
        return (known or candidates)[0]

    def key(self, codes: Codes) -> Hashable:
        """The group as Python shows it: its value, or a tuple of values."""
        values = tuple(f.levels[code] for f, code in zip(self.factors, codes, strict=True))
        return values if len(values) > 1 else values[0]

    def labels(self, codes: Codes) -> list[str]:
        return [f.labels[code] for f, code in zip(self.factors, codes, strict=True)]

    def levels(self, codes: Codes) -> list[LevelName]:
        return [levels[code] for levels, code in zip(self.level_names, codes, strict=True)]

    def label(self, codes: Codes) -> str:
        """What people read for the group."""
        return group_name(self.levels(codes))

    def find(self, key: object) -> Codes:
        """The group that a user names by its value, or by a tuple of values."""
        crossed = len(self.factors) > 1
        values = key if crossed and isinstance(key, tuple | list) else (key,)
        if len(values) == len(self.factors):
            codes = tuple(f.code(value) for f, value in zip(self.factors, values, strict=True))
            if codes in self.buckets:
                return codes
        raise unknown("group", key, map(self.key, self.buckets))

    def find_labels(self, labels: Sequence[str]) -> Codes:
        """The group that a page or a file names by its labels."""
        if len(labels) != len(self.factors):
            raise unknown("group", labels, map(self.key, self.buckets))
        codes = tuple(f.code_of_label(text) for f, text in zip(self.factors, labels, strict=True))
        return self.find(self.key(codes))
