"""What is remembered of each row, for the few results that need more than counts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import EVERYONE, FLAGGED, NOT_FLAGGED
from fairwidgets.core.counts.study import NEEDS_KNOWN_GROUPS
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError, one_of, unknown
from fairwidgets.core.formula import CELLS
from fairwidgets.ingest.columns import Columns
from fairwidgets.ingest.parts import NEGATIVE, NOT_KNOWN, POSITIVE
from fairwidgets.ingest.probabilities.reading import Chances

# The bucket of a row that is withheld, and the group of one that is not being compared.
_NOWHERE = -1
# The cells that each name stands for, in `Rows.of`.
_CELLS_NAMED = {
    **{cell: (cell,) for cell in CELLS},
    "flagged": FLAGGED,
    "not_flagged": NOT_FLAGGED,
}
# By the outcome's code: where those who are not flagged are counted, and where those who are.
_COUNTED_IN = {
    NEGATIVE: ("tn", "fp"),
    POSITIVE: ("fn", "tp"),
    NOT_KNOWN: ("unknown_not_flagged", "unknown_flagged"),
}
_POSITIONS = np.array([list(map(EVERYONE.index, names)) for names in _COUNTED_IN.values()])


@dataclass(frozen=True, eq=False)
class Rows:
    columns: Columns
    # Positions in the source of the rows that were counted; None when all were.
    kept: Ints | None
    # One entry per counted row. A bucket of -1 is withheld.
    bucket: NDArray[Any]
    # As `ingest.parts` codes it.
    outcome: NDArray[Any]
    scores: dict[str, NDArray[Any]]
    # By name, with NaN where one is missing.
    amounts: dict[str, Floats]
    # None where each row is one person with a weight of 1.
    per_row: Totals | None
    # Group columns and covariates before binning, over all rows of the source.
    raw: "dict[str, pd.Series[Any]]"
    # With `fw.Probabilities`, each row's chance of being in each group.
    chances: Chances | None = None

    def classify(self, comparison: Comparison) -> tuple[Ints, Ints]:
        """Each row's position among the compared groups (or -1), and its position in `EVERYONE`.

        Where groups overlap, it is only one of the row's groups. `members` has them all.
        """
        group_of_row = self._group_of_row(comparison)
        scores = self.scores[comparison.state.model]
        cutoffs = comparison.scale.exact(comparison.cutoffs)[group_of_row]
        flagged = scores >= cutoffs if comparison.study.inclusive else scores > cutoffs
        return group_of_row, _POSITIONS[self.outcome.view(np.int8), flagged.view(np.int8)]

    def members(self, comparison: Comparison) -> tuple[Ints, Ints]:
        """Rows, and a compared group that each is in. A row comes once for each of its groups."""
        if comparison.grouping.overlaps:
            rows = [np.flatnonzero(np.isin(self.bucket, each)) for each in comparison.buckets]
            return np.concatenate(rows), np.repeat(np.arange(len(rows)), list(map(len, rows)))
        group_of_row = self._group_of_row(comparison)
        compared = np.flatnonzero(group_of_row != _NOWHERE)
        return compared, group_of_row[compared]

    def _group_of_row(self, comparison: Comparison) -> Ints:
        comparison.need_known_groups("This result")
        # The extra entry, at the end, is the one that withheld rows look up.
        group_of_bucket = np.full(len(comparison.study.buckets) + 1, _NOWHERE, dtype=np.intp)
        for group, buckets in enumerate(comparison.buckets):
            group_of_bucket[list(buckets)] = group
        group_of_row: Ints = group_of_bucket[self.bucket]
        return group_of_row

    def totals(self, chosen: Bools | Ints) -> Totals:
        """Who stands behind each of the chosen rows."""
        if self.per_row is None:
            rows = np.count_nonzero(chosen) if chosen.dtype == bool else len(chosen)
            return Totals(people=np.ones(rows))
        return self.per_row[chosen]

    def regrouped(self, new_buckets: Ints) -> "Rows":
        """The rows after withholding, given each old bucket's new number, or -1 if it is gone."""
        return replace(self, bucket=np.append(new_buckets, _NOWHERE)[self.bucket])

    def of(self, comparison: Comparison, group: Any, cell: str | None) -> pd.DataFrame:
        """The rows of one group, or of all that are compared; and of one cell, or of all."""
        comparison.need_known_groups("Listing rows")
        if group is not None:
            codes = comparison.grouping.find(group)
            comparison = comparison.at(groups=(codes,), reference=codes, focus=None)
        groups, cells = self.classify(comparison)
        chosen = groups != _NOWHERE
        if cell is not None:
            wanted = _CELLS_NAMED[one_of("cell", cell, list(_CELLS_NAMED))]
            comparison.study.need_decision(f"The cell {cell!r}")
            if cell in CELLS:
                comparison.study.need_outcome(f"The cell {cell!r}")
            is_wanted = np.isin(EVERYONE, wanted)
            chosen &= is_wanted[cells]
        return self._take(chosen)

    def nobody(self) -> pd.DataFrame:
        """A frame with the user's columns, and no rows."""
        return self._take(np.zeros(len(self.bucket), dtype=bool))

    def _take(self, chosen: Bools) -> pd.DataFrame:
        """The user's own rows, with their own index."""
        # A row of a summary table is counted twice, once for each decision, but is given once.
        positions = np.unique(self._positions(chosen))
        if self.columns.frame is not None:
            return self.columns.frame.take(positions)
        index = self.columns.index
        loose = {name: series.array[positions] for name, series in self.columns.loose.items()}
        return pd.DataFrame(loose, index=positions if index is None else index[positions])

    def column(self, name: Any, chosen: Bools) -> "pd.Series[Any]":
        """Any column of the source, before binning, for the chosen ones of the counted rows."""
        if self.chances is not None and str(name) == self.chances.factor.name:
            raise InputError(NEEDS_KNOWN_GROUPS.format(what="A covariate", column=name))
        frame = self.columns.frame
        if str(name) in self.raw:
            series = self.raw[str(name)]
        elif frame is not None:
            series = frame.column(name)
        else:
            raise unknown("covariate", name, self.raw)
        return series.iloc[self._positions(chosen)].infer_objects()

    def _positions(self, chosen: Bools) -> Ints:
        """Where the chosen ones of the counted rows lie in the source."""
        return np.flatnonzero(chosen) if self.kept is None else self.kept[chosen]
