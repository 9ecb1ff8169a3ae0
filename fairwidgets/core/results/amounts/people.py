"""The rows behind a result on amounts that depends on the score."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import AmountRows, Comparison
from fairwidgets.core.counts.amount import Amount
from fairwidgets.core.counts.cells import EVERYONE, FLAGGED
from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.counts.withholding import minimum_of

# By an amount's name and the least number of people. Each stratum and each finding asks for it.
_PROTECTED: WeakKeyDictionary[Study, dict[tuple[str, int], Amount]] = WeakKeyDictionary()


class People(NamedTuple):
    """The compared people who have an amount. Each field has an entry for each row and group."""

    # A position among the compared groups.
    group: Ints
    score: Floats
    is_flagged: Bools
    amount: Floats
    who: Totals

    def take(self, chosen: Bools) -> "People":
        return People(
            group=self.group[chosen],
            score=self.score[chosen],
            is_flagged=self.is_flagged[chosen],
            amount=self.amount[chosen],
            who=self.who[chosen],
        )


def protected_amount(study: Study, name: str, least: int) -> Amount:
    """An amount of which no filter, nor one filter less another, gives under `least` people's."""
    if least <= minimum_of(study):  # Withholding has already seen to it.
        return study.amounts[name]
    known = _PROTECTED.setdefault(study, {})
    if (name, least) not in known:
        known[name, least] = study.amounts[name].protected(study.buckets_of_finest_groups, least)
    return known[name, least]


def people_with(comparison: Comparison, rows: AmountRows, amount: str, least: int = 0) -> People:
    """They are the same people whom the sums of the `protected_amount` count."""
    protected = protected_amount(comparison.study, amount, least)
    usable = [bucket for buckets in comparison.buckets for bucket in protected.usable(buckets)]
    members, group = rows.members(comparison)
    has_amount = (np.isin(rows.bucket, usable) & ~np.isnan(rows.amounts[amount]))[members]
    chosen = members[has_amount]
    _, cell = rows.classify(comparison)
    return People(
        group=group[has_amount],
        score=floats(rows.scores[comparison.state.model][chosen]),
        is_flagged=np.isin(EVERYONE, FLAGGED)[cell[chosen]],
        amount=rows.amounts[amount][chosen],
        who=rows.totals(chosen),
    )
