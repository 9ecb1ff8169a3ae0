"""What is remembered of each row, for the few results that need more than counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.core.arrays import Bools, Floats, Ints
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import unknown
from fairwidgets.ingest.columns import Columns


@dataclass(frozen=True, eq=False)
class Rows:
    columns: Columns
    # Positions in the source of the rows that were counted; None when all were.
    kept: Ints | None
    # One entry per counted row. A cell of -1 is withheld.
    cell: NDArray[Any]
    positive: Bools
    scores: dict[str, NDArray[Any]]
    amounts: Floats | None
    # Group columns and covariates before binning, over all rows of the source.
    raw: "dict[str, pd.Series[Any]]"

    def classify(self, c: Comparison) -> tuple[Ints, Ints]:
        """Each row's position among the compared groups (or -1), and its position in `CELLS`."""
        group_of_cell = np.full(len(c.study.cells) + 1, -1, dtype=np.intp)
        for group, cells in enumerate(c.cells):
            group_of_cell[list(cells)] = group
        group = group_of_cell[self.cell]
        scores, cutoffs = self.scores[c.state.model], c.scale.exact(c.cutoffs)[group]
        flagged = scores >= cutoffs if c.study.inclusive else scores > cutoffs
        return group, np.where(flagged, 0, 2) + ~self.positive

    def take(self, chosen: Bools) -> pd.DataFrame:
        """The user's own rows, with their own index."""
        positions, frame, index = self._positions(chosen), self.columns.frame, self.columns.index
        if frame is not None:
            return frame.take(positions)
        loose = {name: series.array[positions] for name, series in self.columns.loose.items()}
        return pd.DataFrame(loose, index=positions if index is None else index[positions])

    def column(self, name: Any, chosen: Bools) -> "pd.Series[Any]":
        frame = self.columns.frame
        if str(name) in self.raw:
            series = self.raw[str(name)]
        elif frame is not None:
            series = frame.column(name)
        else:
            raise unknown("covariate", name, self.raw)
        return series.iloc[self._positions(chosen)].infer_objects()

    def _positions(self, chosen: Bools) -> Ints:
        return np.flatnonzero(chosen) if self.kept is None else self.kept[chosen]
