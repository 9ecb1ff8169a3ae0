"""An amount's sums as JSON. No sum in a file is over so few people that one could be read."""

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.amount import BATCH_SUMS, FEWEST_SHOWN, Amount, sum_names
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import BATCHES, Totals
from fairwidgets.core.errors import warn
from fairwidgets.core.schema import NUMBER, OBJECT, TEXT, Json, record
from fairwidgets.sharing.counts import indices, numbers

# Expected numbers of people, added up in another order, can differ by this much.
_ROUNDING = 1e-3
_LIST = {"type": "array"}
AMOUNT = record({"name": TEXT, "centre": NUMBER, "people": _LIST, "pools": _LIST, "sums": OBJECT})


def amounts_to_save(study: Study) -> dict[str, Amount]:
    saved = {}
    for name, whole in study.amounts.items():
        saved[name] = whole.protected(study.buckets_of_finest_groups, FEWEST_SHOWN, by_batch=True)
        _warn_of_losses(name, whole, saved[name])
    return saved


def encode_amount(name: str, amount: Amount) -> Json:
    return {
        "name": name,
        "centre": amount.centre,
        "people": amount.people.tolist(),
        "pools": [list(pool) for pool in amount.pools],
        "sums": {key: _listed(values) for key, values in amount.sums.sums.items()},
    }


def _warn_of_losses(name: str, whole: Amount, saved: Amount) -> None:
    def lacking_batches(amount: Amount) -> bool:
        return bool(np.isnan(amount.sums.sums.get("batch_offsets", 0.0)).any())

    losses = []
    if saved.pools != whole.pools:
        losses.append("thin strata are pooled within their group")
    if saved.sums.people.sum() < whole.sums.people.sum() - _ROUNDING:
        losses.append(f"groups of under {FEWEST_SHOWN} have no mean")
    if lacking_batches(saved) and not lacking_batches(whole):
        losses.append("groups with few rows in each batch of clusters have no intervals")
    if losses:
        warn(f"So that nobody's {name!r} can be read from the file, {' and '.join(losses)}.")


def decode_amount(data: Json, buckets: int, weighted: bool, clustered: bool) -> Amount:
    sums = {}
    for name in sum_names(weighted, clustered):
        given = data["sums"][name]
        sums[name] = _by_batch(given, buckets) if name in BATCH_SUMS else numbers(given, (buckets,))
    people = numbers(data["people"], (buckets,))
    pools = [tuple(indices(pool, (len(pool),), buckets).tolist()) for pool in data["pools"]]
    if (
        (sums["people"] < 0).any()
        or sums["people"].sum() > people.sum() + _ROUNDING
        or not all(pools)
    ):
        raise ValueError(f"the sums of {data['name']!r} do not fit its people")
    return Amount(centre=data["centre"], sums=Totals(**sums), people=people, pools=tuple(pools))


def _listed(values: Floats) -> list[object]:
    """A bucket whose sums by batch are withheld has null in their place."""
    return [None if np.isnan(own).any() else own.tolist() for own in values]


def _by_batch(given: list[object], buckets: int) -> Floats:
    if len(given) != buckets:
        raise ValueError(f"expected sums for each of the {buckets} buckets")
    withheld = np.full(BATCHES, np.nan)
    return np.array([withheld if own is None else numbers(own, (BATCHES,)) for own in given])
