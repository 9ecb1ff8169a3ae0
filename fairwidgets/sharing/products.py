"""For `fw.Probabilities`: the sums by pair of buckets, as JSON."""

import numpy as np

from fairwidgets.core.arrays import Ints, floats
from fairwidgets.core.counts.amount import FEWEST_SHOWN, Amount, power_sum_about, sum_name
from fairwidgets.core.counts.products import (
    AMOUNT_POWERS,
    AmountProducts,
    HeldScores,
    Products,
    SavedScores,
)
from fairwidgets.core.counts.tally import Split, Tally, merge_splits
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.schema import OBJECT, TEXT, Json, many, record
from fairwidgets.sharing import counts

_LIST = {"type": "array"}
PRODUCTS = record(
    {
        "pairs": _LIST,
        "models": many(OBJECT, least=1),
        "amounts": many(record({"name": TEXT, "pairs": _LIST, "sums": OBJECT})),
    }
)
_AMOUNT_SUMS = ("people", *(sum_name(*powers) for powers in AMOUNT_POWERS))


def encode_products(
    products: Products, tallies: dict[str, Tally], amounts: dict[str, Amount], weighted: bool
) -> Json:
    """`tallies` and `amounts` are as the file has them. Nothing finer than those is written."""
    pairs, members = _distinct(products.pairs)
    by_pair = {
        name: _on_grid(products.models[name], members, tally) for name, tally in tallies.items()
    }
    return {
        "pairs": pairs.tolist(),
        "models": [
            counts.encode_model(name, tally, weighted, whole=False)
            for name, tally in by_pair.items()
        ],
        "amounts": [
            {"name": name, **_encode_amount(products.amounts[name], amount)}
            for name, amount in amounts.items()
        ],
    }


def _distinct(pairs: Ints) -> tuple[Ints, list[list[int]]]:
    """Each pair once, and where it stood. Withholding repeats a pair, or takes a bucket away."""
    members: dict[tuple[int, int], list[int]] = {}
    for place, (first, second) in enumerate(pairs.tolist()):
        if min(first, second) >= 0:
            members.setdefault((first, second), []).append(place)
    in_order = sorted(members)
    return np.array(in_order, dtype=np.intp).reshape(-1, 2), [members[pair] for pair in in_order]


def _on_grid(scores: HeldScores | SavedScores, members: list[list[int]], like: Tally) -> Tally:
    """One pair at a time, since each takes as much memory as the scores do."""
    edges = like.scale.levels if like.edges is None else like.edges
    assert edges is not None
    splits: list[Split] = []
    for places in members:
        merged = merge_splits([scores.of_pair(place) for place in places])
        splits += Tally(like.scale, (merged,)).on_grid(edges)
    return Tally(like.scale, tuple(splits), like.edges)


def _encode_amount(products: AmountProducts, amount: Amount) -> Json:
    """Pooled and withheld as the `amount` is, and measured from its centre."""
    # The extra entry, at the end, is the one that a bucket of -1 looks up.
    stands_under = np.append(np.arange(len(amount.people)), -1)
    for pool in amount.pools:
        stands_under[list(pool)] = pool[0]
    is_withheld = np.append(amount.sums.people, 0)[stands_under] == 0
    pairs, members = _distinct(np.where(is_withheld, -1, stands_under)[products.pairs])

    shift = floats(amount.centre - products.centre)
    by_place = {"people": products.sums.people} | {
        sum_name(*powers): power_sum_about(products.sums, shift, *powers)
        for powers in AMOUNT_POWERS
    }
    sums = {
        name: floats([own[places].sum() for places in members]) for name, own in by_place.items()
    }
    is_shown = sums["people"] >= FEWEST_SHOWN
    return {
        "pairs": pairs[is_shown].tolist(),
        "sums": {name: values[is_shown].tolist() for name, values in sums.items()},
    }


def decode_products(
    data: Json, tallies: dict[str, Tally], amounts: dict[str, Amount], weighted: bool
) -> Products:
    buckets = len(next(iter(tallies.values())).buckets)
    pairs = _decode_pairs(data["pairs"], buckets)
    models = {own["name"]: own for own in data["models"]}
    of_amounts = {own["name"]: own for own in data["amounts"]}
    return Products(
        pairs,
        models={
            name: SavedScores(
                counts.decode_model(
                    models[name], len(pairs), weighted, clustered=False, whole=False
                ).buckets
            )
            for name in tallies
        },
        amounts={
            name: _decode_amount(of_amounts[name], amount.centre, buckets)
            for name, amount in amounts.items()
        },
    )


def _decode_pairs(given: list[object], buckets: int) -> Ints:
    if not given:
        return np.zeros((0, 2), dtype=np.intp)
    return counts.indices(given, (len(given), 2), buckets)


def _decode_amount(data: Json, centre: float, buckets: int) -> AmountProducts:
    pairs = _decode_pairs(data["pairs"], buckets)
    sums = {name: counts.numbers(data["sums"][name], (len(pairs),)) for name in _AMOUNT_SUMS}
    return AmountProducts(centre, pairs, Totals(**sums))
