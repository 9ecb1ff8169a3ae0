"""Cross the group columns and covariates into buckets: the people who share a level of each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Ints
from fairwidgets.core.counts.grouping import memberships
from fairwidgets.ingest import limits
from fairwidgets.ingest.factors import Coded


class Buckets(NamedTuple):
    # The number of each row's bucket.
    of_row: NDArray[Any]
    # Shape (buckets, factors): each bucket's level of each factor.
    levels: Ints


def cross(coded: Sequence[Coded], group_columns: int, models: int) -> Buckets:
    """Give a bucket to each combination of levels that occurs. The group columns come first.

    Factors are crossed in one at a time, and the limits are checked after each. So the table of
    possible combinations stays small, and the rows need no sorting or hashing.
    """
    first, *others = coded
    bucket = first.codes
    levels = np.arange(first.factor.bucket_codes).reshape(-1, 1)
    limits.check_buckets(len(levels), models)
    for position, (factor, codes) in enumerate(others, start=1):
        # Number every possible pair of a bucket so far and a level of this factor.
        width = factor.bucket_codes
        pair = bucket.astype(np.int32) * width + codes
        occurs = np.zeros(len(levels) * width, dtype=bool)
        occurs[pair] = True
        pairs_present = np.flatnonzero(occurs)
        old_bucket, level = np.divmod(pairs_present, width)
        levels = np.column_stack([levels[old_bucket], level])
        if position < group_columns:
            groups = memberships([each.factor for each in coded[: position + 1]], levels).codes
            limits.check_groups(len(np.unique(groups, axis=0)))
        limits.check_buckets(len(pairs_present), models)

        # The pairs that occur are the new buckets. The limit keeps their numbers within 16 bits.
        bucket_of_pair = (occurs.cumsum(dtype=np.int32) - 1).astype(np.uint16)
        bucket = bucket_of_pair[pair]
    return Buckets(of_row=bucket, levels=levels)
