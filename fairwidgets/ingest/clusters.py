"""Rows that are not independent, such as one patient's visits, are dealt into lots together."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.distribution import FEWEST_CLUSTERS, FIRST_LOT, LOTS, SHARED, WEIGHT
from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest import limits, values


def with_lots(amounts: Floats | None, ids: "pd.Series[Any]", group: NDArray[Any]) -> Floats:
    """Each row's measures. The lots do not depend on the order of the rows."""
    if len(ids) > limits.MOST_CLUSTERED_ROWS:
        raise InputError(
            f"cluster= takes up to {limits.MOST_CLUSTERED_ROWS:,} rows, and there are "
            f"{len(ids):,}. Audit a sample of whole clusters."
        )
    codes, found = values.factorize(ids)
    cluster = np.argsort(np.argsort(np.array(list(map(values.plain_spelling, found)))))
    cluster = np.append(cluster, -1)[codes]
    if unknown := int((codes < 0).sum()):
        warn(f"{unknown:,} rows have no {ids.name!r}. Each counts as a cluster of its own.")
        cluster[codes < 0] = len(found) + np.arange(unknown)
    part, pairs = pd.factorize(group.astype(np.int64) * len(ids) + cluster)
    _warn_of_few_clusters(str(ids.name), np.bincount(pairs // len(ids)))
    # Dealt group by group, so that each group has as many lots as it can.
    first_group = pd.Series(group).groupby(cluster).min().to_numpy()
    lot = np.argsort(np.argsort(first_group, kind="stable"))[cluster] % LOTS

    measures = np.zeros((FIRST_LOT + LOTS, len(ids)))
    measures[:SHARED] = 1 if amounts is None else amounts
    measures[SHARED] = measures[WEIGHT] * np.bincount(part, measures[WEIGHT])[part]
    measures[FIRST_LOT + lot, np.arange(len(ids))] = measures[WEIGHT]
    return measures


def _warn_of_few_clusters(name: str, by_group: NDArray[Any]) -> None:
    if few := int(((by_group > 0) & (by_group < FEWEST_CLUSTERS)).sum()):
        warn(
            f"{few} of the {np.count_nonzero(by_group)} groups {'has' if few == 1 else 'have'} "
            f"fewer than {FEWEST_CLUSTERS} clusters of {name!r}: too few for steady intervals."
        )
