"""A part is the people of one bucket who share an outcome, or lack one. This numbers the parts.

Both ways of counting give each row the number of its part, gather the scores part by part, and hand
them to `Parts.splits`. A bucket's parts have consecutive numbers, in the order of `Split.parts`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import Split

# The codes of the outcomes. An array of booleans serves as codes too, with True for positive.
NEGATIVE, POSITIVE, NOT_KNOWN = 0, 1, 2

Part = TypeVar("Part")


@dataclass(frozen=True)
class Parts:
    buckets: int
    # Whether anyone's outcome is not known. Otherwise a bucket has only two parts.
    has_unknown: bool

    @property
    def _per_bucket(self) -> int:
        return 3 if self.has_unknown else 2

    @property
    def count(self) -> int:
        return self._per_bucket * self.buckets

    def numbers(self, bucket: NDArray[Any], outcome: NDArray[Any]) -> NDArray[Any]:
        """Each row's part, from its bucket and its outcome's code.

        It has the smallest type that serves, since NumPy sorts such numbers in linear time.
        """
        part: NDArray[Any] = bucket.astype(np.min_scalar_type(self.count))
        part *= self._per_bucket
        np.add(part, outcome, out=part, casting="unsafe")
        return part

    def buckets_of(self, part: NDArray[Any]) -> NDArray[Any]:
        """The bucket that each of these parts is in."""
        buckets: NDArray[Any] = part // self._per_bucket
        return buckets

    def splits(self, parts: Sequence[Distribution]) -> tuple[Split, ...]:
        """Each bucket's scores by outcome, from every part's in the order of their numbers."""
        return tuple(Split(*own) for own in self.by_bucket(parts))

    def by_bucket(self, parts: Sequence[Part]) -> list[Sequence[Part]]:
        firsts = range(0, self.count, self._per_bucket)
        return [parts[first : first + self._per_bucket] for first in firsts]


def lack_outcome(codes: NDArray[Any]) -> bool:
    """Whether any of these rows has no known outcome."""
    return codes.dtype != bool and bool((codes == NOT_KNOWN).any())
