"""Rows that are not independent, such as one patient's visits, go into a batch together."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.counts.totals import BATCHES, FEWEST_CLUSTERS, Totals
from fairwidgets.core.errors import InputError, warn
from fairwidgets.ingest import limits, values


def with_clusters(per_row: Totals | None, ids: "pd.Series[Any]", group: NDArray[Any]) -> Totals:
    """Each row's sums, with those that clusters add. They do not depend on the rows' order."""
    if len(ids) > limits.MOST_CLUSTERED_ROWS:
        raise InputError(
            f"cluster= takes up to {limits.MOST_CLUSTERED_ROWS:,} rows, and there are "
            f"{len(ids):,}. Audit a sample of whole clusters."
        )
    cluster = _numbered(ids)
    sums = {} if per_row is None else per_row.sums
    weight = None if per_row is None else per_row.weight
    batch = _batches(cluster, group)
    cluster_weight = _weight_of_own_cluster(cluster, group, weight)
    if weight is not None:
        cluster_weight *= weight
    _warn_of_few_clusters(str(ids.name), group, weight, cluster_weight)
    return Totals(**sums, cluster_weight=cluster_weight, batch=batch)


def _batches(cluster: Ints, group: NDArray[Any]) -> NDArray[Any]:
    """Clusters are dealt round like cards, group by group, so each group fills all that it can."""
    first_group = np.full(cluster.max() + 1, group.max())
    np.minimum.at(first_group, cluster, group)
    batch_of_cluster = _ranks(first_group) % BATCHES
    return batch_of_cluster.astype(np.int8)[cluster]


def _weight_of_own_cluster(cluster: Ints, group: NDArray[Any], weight: Floats | None) -> Floats:
    """A cluster can reach into several groups, and each group is weighed by its own piece of it."""
    piece = group.astype(np.int64) * len(cluster) + cluster
    piece = np.unique(piece).searchsorted(piece)
    return floats(np.bincount(piece, weight))[piece]


def _numbered(ids: "pd.Series[Any]") -> Ints:
    """Each row's cluster, numbered in the order of the names as text, whatever their type."""
    codes, found = values.factorize(ids)
    has_no_id, named = codes < 0, len(found)
    # Each name's text takes its place, so that the two lists are never held at once.
    for position, name in enumerate(found):
        found[position] = values.plain_spelling(name)
    # The extra entry, at the end, is the one that rows with no name look up.
    cluster: Ints = np.append(_ranks(np.array(found, dtype=object)), 0)[codes]
    if unknown := np.count_nonzero(has_no_id):
        warn(f"{unknown:,} rows have no {ids.name!r}. Each counts as a cluster of its own.")
        cluster[has_no_id] = named + np.arange(unknown)
    return cluster


def _ranks(items: NDArray[Any]) -> Ints:
    """Where each would stand if they were sorted, equal ones keeping their order."""
    return np.argsort(np.argsort(items, kind="stable"))


def _warn_of_few_clusters(
    name: str, group: NDArray[Any], weight: Floats | None, cluster_weight: Floats
) -> None:
    """Clusters of unequal size are worth fewer, by Kish's formula."""
    effective = np.bincount(group, weight) ** 2 / np.bincount(group, cluster_weight)
    if few := np.count_nonzero(effective < FEWEST_CLUSTERS - 1e-9):
        warn(
            f"{few} of the {len(effective)} groups {'has' if few == 1 else 'have'} in effect fewer "
            f"than {FEWEST_CLUSTERS} clusters of {name!r}: too few for steady intervals. Clusters "
            "of unequal size count as fewer."
        )
