"""The checks of an amount, which memory and the engines share."""

from typing import NamedTuple

import numpy as np

from fairwidgets.core.arrays import Floats
from fairwidgets.core.counts.amount import Amount
from fairwidgets.core.errors import InputError, warn
from fairwidgets.core.stats.means import spread_of
from fairwidgets.ingest.not_numbers import as_not_known
from fairwidgets.ingest.stray_codes import stray_among

# Beyond this, the cube of an amount times that of a weight could overflow.
LARGEST_AMOUNT = 1e50


class Seen(NamedTuple):
    """What was noticed while an amount was added up."""

    everyone: float
    infinite: float
    # Sorted amounts that include both ends, and their neighbours as `stray_among` needs them.
    # It may be empty where neither end looks like a code.
    extremes: Floats
    is_frequency_table: bool


def check_range(name: str, low: float, high: float) -> None:
    if low > high:
        raise InputError(
            f"The amount {name!r} is missing in every row. Choose another column.", about="amount"
        )
    if max(-low, high) > LARGEST_AMOUNT:
        code = max(low, high, key=abs)
        raise InputError(
            f"The amount {name!r} has the value {code:g}, which is too large to be one. If it "
            f'means "not known", give missing={ {name: [code]} }.',
            about="amount",
            remedies=[as_not_known(name, [code])],
        )


def warn_about_amount(name: str, amount: Amount, seen: Seen) -> None:
    known = amount.people.sum()
    if lacking := seen.everyone - known:
        why = f"missing or infinite ({seen.infinite:,.0f})" if seen.infinite else "missing"
        warn(
            f"The amount {name!r} is {why} for {lacking:,.0f} of {seen.everyone:,.0f} people. They "
            "are left out of that amount, and of nothing else.",
            about="amount",
        )
    for code in stray_among(seen.extremes, known):
        warn(
            f"{name!r} has the value {code}, which lies apart from its other values and may mean "
            f'"not known". It is used as an amount. To leave it out, give '
            f"missing={ {name: [code]} } (--missing on the command line).",
            about="amount",
            remedies=[as_not_known(name, [code])],
        )
    varies_within_buckets = np.nan_to_num(spread_of(amount.sums).variance).any()
    if seen.is_frequency_table and not varies_within_buckets:
        warn(
            f"In each group, everyone has the same {name!r}. If those are means, no interval or "
            "test here holds: they need each person's own amount.",
            about="amount",
        )
