"""Selection rates, as employment law compares them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.charts.estimates import VERDICT_SIGNS, EstimateRow, estimates
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, series_of
from fairwidgets.core import schema
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.results.selection.adverse_impact import (
    BENCHMARKS,
    FOUR_FIFTHS,
    UNKNOWN,
    adverse_impact,
    withheld_rows,
)
from fairwidgets.core.results.selection.local_law_144 import (
    Median,
    categories,
    checked_median_rule,
    local_law_144,
    median_for,
    selected_as,
)
from fairwidgets.text import numbers, selection, setting
from fairwidgets.widgets.estimating_view import EstimatingView
from fairwidgets.widgets.options import Option, choice, switch, switch_for_known_groups
from fairwidgets.wire import estimated
from fairwidgets.wire.catalogue import Listing, Tab

AXIS_TITLE = "Share {selected}, over {benchmark}"
AXIS_ENDS = {"highest": 1.25, "reference": 2}

# A table of ratios, with the comparison whose groups are its rows.
Section = tuple[Comparison, pd.DataFrame]


class AdverseImpact(EstimatingView):
    """How often each group gets the favourable decision, against the four-fifths line.

    It needs no outcome. `ll144=True` shows the layout of Local Law 144. `against`, `median_rule`
    and `exclude_small` are as in `Audit.adverse_impact`.

    Examples
    --------
    >>> fw.AdverseImpact(audit, ll144=True)
    <AdverseImpact>
    """

    _listing = Listing(
        "Adverse impact",
        question="The four-fifths rule",
        tab=Tab.GAPS,
        place=3,
        opens_without_outcome=True,
        works_with_estimated_groups=True,
    )

    ll144 = switch_for_known_groups()
    median_rule = Option(
        True, schema.among(True, False, "filtered"), lambda _, __, rule: checked_median_rule(rule)
    )
    exclude_small = switch()
    against = choice(*BENCHMARKS)

    @property
    def _against(self) -> str:
        return "highest" if self.ll144 else str(self.against)

    def _median(self, comparison: Comparison) -> Median | None:
        return median_for(comparison, self.median_rule) if self.ll144 else None

    def _rule(self, comparison: Comparison) -> str:
        return setting.median_rule(comparison, self._median(comparison))

    def _layout_of(self, comparison: Comparison) -> selection.Layout:
        return selection.Layout(
            against=self._against,
            ll144=self.ll144,
            median=self._median(comparison),
            exclude_small=self.exclude_small,
        )

    def _lead(self, comparison: Comparison) -> str:
        if comparison.is_estimated:
            return self._estimated(comparison).lead
        return selection.lead(comparison, self._layout_of(comparison))

    def _estimated(self, comparison: Comparison) -> estimated.Drawn:
        return estimated.of_selection(comparison, self.against)

    def _written_table(self, comparison: Comparison) -> pd.DataFrame:
        layout = self._layout_of(comparison)
        table = selection.written_selections(comparison, layout, self._table(comparison))
        if any(withheld := withheld_rows(table)):
            table = table.astype(object)
            table.loc[withheld, ["n", "selected"]] = NOT_SHOWN
        return table

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        table = self._selections(comparison)
        below = table["below_four_fifths"].map({True: "yes", False: "no"})
        return table.assign(below_four_fifths=below).drop(columns="benefit")

    def _selections(self, comparison: Comparison) -> pd.DataFrame:
        if self.ll144:
            return local_law_144(comparison, self.median_rule, self.exclude_small)
        return comparison.addressable(adverse_impact(comparison, self.against))

    def _sections(self, comparison: Comparison) -> list[Section]:
        table = self._selections(comparison)
        if not self.ll144:
            return [(comparison, table)]
        sections = []
        for columns in categories(comparison):
            known = table[table.index.get_level_values("category") == " × ".join(columns)].iloc[:-1]
            groups = tuple(comparison.study.grouping(columns).find(key) for _, key in known.index)
            if groups:
                sections.append((comparison.at(group_by=columns, groups=groups), known))
        return sections

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        if comparison.is_estimated:
            return [self._estimated(comparison).figure]
        selected, against = selected_as(comparison, self._median(comparison)), self._against
        title = AXIS_TITLE.format(selected=selected, benchmark=selection.BENCHMARK_NAMES[against])
        if not self.ll144:
            table = self._selections(comparison)
            known = [at for at in groups if not table["note"].iloc[at].startswith(UNKNOWN)]
            return [_figure(comparison, known or groups, table, title, against)]
        return [
            _figure(
                part,
                range(len(table)),
                table,
                f"{title}, by {' × '.join(part.state.group_by)}",
                against,
            )
            for part, table in self._sections(comparison)
        ]


def _benchmark(table: pd.DataFrame) -> int:
    """The row that alone has a ratio and no test, or -1."""
    return int(
        next(iter(np.flatnonzero(table["impact_ratio"].notna() & table["p_value"].isna())), -1)
    )


def _figure(
    comparison: Comparison, groups: Sequence[int], table: pd.DataFrame, title: str, against: str
) -> Figure:
    found = table[["impact_ratio", "ratio_low", "ratio_high"]].to_numpy()
    is_below, top = table["below_four_fifths"].fillna(False).to_numpy(), _benchmark(table)
    rows = [
        EstimateRow(
            series.label,
            series,
            found[group],
            against if group == top else VERDICT_SIGNS["outside"] if is_below[group] else "",
        )
        for group, series in zip(groups, series_of(comparison, groups), strict=True)
    ]
    axis = Axis(title, (0, AXIS_ENDS[against]), PLAIN_TICKS)
    return estimates(
        rows,
        axis,
        numbers.ratio_format(FOUR_FIFTHS),
        FOUR_FIFTHS,
        (FOUR_FIFTHS, AXIS_ENDS[against]),
    )
