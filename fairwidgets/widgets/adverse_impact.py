"""Selection rates, as employment law compares them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.charts.estimates import VERDICT_SIGNS, EstimateRow, estimates
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, series_of
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.adverse_impact import FOUR_FIFTHS, adverse_impact, categories
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.options import switch
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Tab

LEAD = (
    "{below} four fifths of the highest rate ({highest}, {rate} {selected}{caveat}). "
    "The lowest ratio is {ratio}, for {lowest}."
)
NONE_BELOW, ONE_BELOW, SEVERAL_BELOW = (
    "No group is below",
    "1 group is below",
    "{count} groups are below",
)
ABOVE_MEDIAN = "above the median"
OF_ONLY = ", of only {people}"
LEAD_UNDEFINED = "Nobody is {acted}, so there are no impact ratios."
AXIS_TITLE = "Selection rate over the highest group's"
AXIS_DOMAIN = (0, 1.25)


class AdverseImpact(ChartView):
    """Selection rates against the highest, and the four-fifths line. It needs no outcome.

    `ll144=True` shows the layout of Local Law 144; `median_rule` and `exclude_small` are then as
    in `Audit.adverse_impact`.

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
    )

    ll144 = switch()
    median_rule = switch(True)
    exclude_small = switch()

    def _rule(self, comparison: Comparison) -> str:
        return sentences.median_rule(comparison) if self._by_median else super()._rule(comparison)

    @property
    def _by_median(self) -> bool:
        return bool(self.ll144 and self.median_rule and not self._coordinator.study.decided)

    def _lead(self, comparison: Comparison) -> str:
        sections = self._sections(comparison)
        if not sections or (top := _highest(sections[-1][1])) is None:
            return sentences.say(comparison, LEAD_UNDEFINED)
        part, table = sections[-1]
        lowest, below = (
            int(np.nanargmin(table["impact_ratio"].round(12))),
            table["below_four_fifths"].sum(),
        )
        people = table["people" if "people" in table else "n"].iloc[top]
        return LEAD.format(
            below=[NONE_BELOW, ONE_BELOW, SEVERAL_BELOW][min(below, 2)].format(count=below),
            highest=part.labels[top],
            rate=numbers.rough_percent(table["selection_rate"].iloc[top]),
            selected=ABOVE_MEDIAN if self._by_median else comparison.study.words.phrases["flagged"],
            caveat=OF_ONLY.format(people=people) if people < sentences.SMALL_GROUP else "",
            ratio=numbers.thousandths(table["impact_ratio"].iloc[lowest]),
            lowest=part.labels[lowest],
        )

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        table = self._selections(comparison)
        below = table["below_four_fifths"].map({True: "yes", False: "no"})
        return table.assign(below_four_fifths=below)

    def _selections(self, comparison: Comparison) -> pd.DataFrame:
        if not self.ll144:
            return adverse_impact(comparison)
        return adverse_impact(comparison, "ll144", self.median_rule, self.exclude_small)

    def _sections(self, comparison: Comparison) -> list[tuple[Comparison, pd.DataFrame]]:
        """Each table of ratios, with the comparison whose groups are its rows."""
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
        if not self.ll144:
            return [_figure(comparison, groups, self._selections(comparison), AXIS_TITLE)]
        return [
            _figure(
                part,
                range(len(table)),
                table,
                f"{AXIS_TITLE}, by {' × '.join(part.state.group_by)}",
            )
            for part, table in self._sections(comparison)
        ]


def _highest(table: pd.DataFrame) -> int | None:
    """The row that the others are measured against, which alone has a ratio and no test."""
    rows = np.flatnonzero(table["impact_ratio"].notna() & table["p_value"].isna())
    return int(rows[0]) if len(rows) else None


def _figure(
    comparison: Comparison, groups: Sequence[int], table: pd.DataFrame, title: str
) -> Figure:
    found = table[["impact_ratio", "ratio_low", "ratio_high"]].to_numpy()
    is_below, top = table["below_four_fifths"].fillna(False).to_numpy(), _highest(table)
    rows = [
        EstimateRow(
            series.label,
            series,
            found[group],
            "highest" if group == top else VERDICT_SIGNS["outside"] if is_below[group] else "",
        )
        for group, series in zip(groups, series_of(comparison, groups), strict=True)
    ]
    axis = Axis(title, AXIS_DOMAIN, PLAIN_TICKS)
    return estimates(rows, axis, numbers.decimal, FOUR_FIFTHS, (FOUR_FIFTHS, AXIS_DOMAIN[1]))
