"""A part is the people of one bucket who share an outcome. This is how parts are numbered.

Both ways of counting give each row the number of its part, gather the scores part by part, and hand
them to `splits_of`. A bucket's parts have consecutive numbers, in the order of `OUTCOMES`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.tally import OUTCOMES, Split

# The codes of the outcomes. An array of booleans serves as codes too, with True for positive.
NEGATIVE, POSITIVE = OUTCOMES


def number_of_parts(buckets: int) -> int:
    return len(OUTCOMES) * buckets


def part_numbers(bucket: NDArray[Any], outcome: NDArray[Any], buckets: int) -> NDArray[Any]:
    """Each row's part, from its bucket and its outcome's code.

    The result has the smallest type that serves, since NumPy sorts such numbers in linear time.
    """
    smallest_type = np.min_scalar_type(number_of_parts(buckets))
    part = bucket.astype(smallest_type)
    part *= len(OUTCOMES)
    np.add(part, outcome, out=part, casting="unsafe")
    return part


def splits_of(parts: Sequence[Distribution]) -> tuple[Split, ...]:
    """Each bucket's scores by outcome, from every part's scores in the order of their numbers."""
    return tuple(
        Split(negatives=parts[first + NEGATIVE], positives=parts[first + POSITIVE])
        for first in range(0, len(parts), len(OUTCOMES))
    )


def parts_of(splits: Sequence[Split]) -> list[Distribution]:
    """The reverse of `splits_of`."""
    return [part for split in splits for part in split.parts]
