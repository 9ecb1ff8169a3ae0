"""The results that need rows, and not only counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.audit.results import Results
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of, warn
from fairwidgets.core.metrics import CELLS, METRICS
from fairwidgets.core.state.changes import checked_metric
from fairwidgets.core.stats import regression
from fairwidgets.ingest.rows import Rows


class RowResults(Results):
    _rows: Rows | None

    def rows(self, group: Any = None, cell: str | None = None) -> pd.DataFrame:
        """The original rows, with their index, of one group or cell or both.

        `cell` is "tp", "fp", "fn" or "tn"; or "flagged" or "not_flagged", which need no outcome.

        Examples
        --------
        >>> len(audit.rows(group="African-American", cell="fp"))
        805
        """
        comparison, rows = self._now, self._need_rows("rows()")
        if group is not None:
            codes = comparison.grouping.find(group)
            comparison = comparison.at(groups=(codes,), reference=codes, focus=None)
        groups, cells = rows.classify(comparison)
        chosen = groups >= 0
        if cell in ("flagged", "not_flagged"):
            chosen &= (cells < 2) == (cell == "flagged")
        elif cell is not None:
            one_of("cell", cell, [*CELLS, "flagged", "not_flagged"])
            comparison.study.need_outcome(f"The cell {cell!r}")
            chosen &= cells == CELLS.index(cell)
        return rows.take(chosen)

    @property
    def selected_rows(self) -> pd.DataFrame:
        """The rows of the confusion cell that was last clicked; none before a click.

        Examples
        --------
        >>> len(audit.selected_rows)
        0
        """
        rows, selection = self._need_rows("selected_rows"), self.selection
        return self.rows(*selection) if selection else rows.take(np.zeros(len(rows.bucket), bool))

    def adjusted(self, metric: str, covariates: str | Sequence[str] = ()) -> pd.DataFrame:
        """A logistic regression of "fpr", "fnr" or "selection_rate" on group and covariates.

        A covariate is any column of the data, with its raw values: numbers enter as they are, and
        other columns as levels. `low` and `high` bound the odds ratio.

        Examples
        --------
        >>> audit.groups = ["African-American", "Caucasian"]
        >>> fit = audit.adjusted("fpr", ["age", "sex", "priors_count", "c_charge_degree"])
        >>> print(fit.loc["African-American", "estimate"].round(3))
        0.547
        """
        return self._adjusted(self._now, metric, covariates)

    def _adjusted(
        self, comparison: Comparison, metric: str, covariates: str | Sequence[str]
    ) -> pd.DataFrame:
        one_of("metric to adjust named", metric, regression.ADJUSTABLE)
        rate, rows = (
            METRICS[checked_metric(comparison.study, metric)],
            self._need_rows("adjusted()"),
        )
        names = [covariates] if isinstance(covariates, str) else list(dict.fromkeys(covariates))
        groups, cells = rows.classify(comparison)
        chosen = (groups >= 0) & np.isin(CELLS, rate.denominator)[cells]
        complete = np.ones(chosen.sum(), dtype=bool)
        for name in names:
            values = rows.column(name, chosen)
            complete &= ~(values.isna() | values.isin([np.inf, -np.inf])).to_numpy(dtype=bool)
        if not complete.all():
            warn(f"The regression leaves out {(~complete).sum():,} rows with a missing covariate.")
            chosen[chosen] = complete
        if not chosen.any():
            raise InputError("Nobody is left for the regression. Widen the groups or the filter.")
        events = np.isin(CELLS, rate.numerator)[cells[chosen]]
        amounts = np.ones((3, len(events))) if rows.amounts is None else rows.amounts[:, chosen]
        columns = [(str(name), rows.column(name, chosen)) for name in names]
        return regression.adjusted(comparison, groups[chosen], events, amounts, columns)

    def _need_rows(self, what: str) -> Rows:
        if self._rows is None:
            raise InputError(
                f"{what} needs the rows, and this audit holds only counts. "
                "Build the audit from a frame that is in memory."
            )
        return self._rows
