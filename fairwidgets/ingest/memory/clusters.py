"""Rows that are not independent, such as one patient's visits, go into a batch together."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Ints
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
    # A cluster can reach into several groups, and each group is weighed by its own piece of it.
    piece, pieces = pd.factorize(group.astype(np.int64) * len(ids) + cluster)
    _warn_of_few_clusters(str(ids.name), by_group=np.bincount(pieces // len(ids)))
    # Clusters are dealt round like cards, group by group, so each group fills all that it can.
    first_group = pd.Series(group).groupby(cluster).min().to_numpy()
    batch = _ranks(first_group)[cluster] % BATCHES

    per_row = per_row or Totals(people=np.ones(len(ids)))
    weight = per_row.weight
    batch_weights = np.zeros((len(ids), BATCHES))
    batch_weights[np.arange(len(ids)), batch] = weight
    cluster_weight = weight * np.bincount(piece, weight)[piece]
    return Totals(**per_row.sums, cluster_weight=cluster_weight, batch_weights=batch_weights)


def _numbered(ids: "pd.Series[Any]") -> Ints:
    """Each row's cluster, numbered in the order of the names as text, whatever their type."""
    codes, found = values.factorize(ids)
    has_id = codes >= 0
    cluster = np.empty(len(ids), dtype=np.intp)
    cluster[has_id] = _ranks(np.array(list(map(values.plain_spelling, found))))[codes[has_id]]
    if unknown := np.count_nonzero(~has_id):
        warn(f"{unknown:,} rows have no {ids.name!r}. Each counts as a cluster of its own.")
        cluster[~has_id] = len(found) + np.arange(unknown)
    return cluster


def _ranks(items: NDArray[Any]) -> Ints:
    """Where each would stand if they were sorted, equal ones keeping their order."""
    return np.argsort(np.argsort(items, kind="stable"))


def _warn_of_few_clusters(name: str, by_group: NDArray[Any]) -> None:
    if few := int(((by_group > 0) & (by_group < FEWEST_CLUSTERS)).sum()):
        warn(
            f"{few} of the {np.count_nonzero(by_group)} groups {'has' if few == 1 else 'have'} "
            f"fewer than {FEWEST_CLUSTERS} clusters of {name!r}: too few for steady intervals."
        )
