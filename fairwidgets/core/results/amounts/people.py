"""The rows behind a result on amounts that depends on the score."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE, FLAGGED
from fairwidgets.core.counts.totals import Totals


class AmountRows(Protocol):
    """What such a result asks of the rows."""

    @property
    def amounts(self) -> Mapping[str, Floats]: ...

    @property
    def scores(self) -> Mapping[str, NDArray[Any]]: ...

    def totals(self, chosen: Bools) -> Totals: ...

    def classify(self, comparison: Comparison) -> tuple[Ints, Ints]: ...


class People(NamedTuple):
    """The compared people who have an amount. Each field has an entry for each row."""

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


def people_with(comparison: Comparison, rows: AmountRows, amount: str) -> People:
    group, cell = rows.classify(comparison)
    chosen = (group >= 0) & ~np.isnan(rows.amounts[amount])
    return People(
        group=group[chosen],
        score=floats(rows.scores[comparison.state.model][chosen]),
        is_flagged=np.isin(EVERYONE, FLAGGED)[cell[chosen]],
        amount=rows.amounts[amount][chosen],
        who=rows.totals(chosen),
    )
