"""Selection rates, as employment law compares them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.charts.estimates import VERDICT_SIGNS, EstimateRow, estimates
from fairwidgets.charts.figure import PLAIN_TICKS, Axis, Figure, series_of
from fairwidgets.core import schema
from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.withholding import has_withheld_groups
from fairwidgets.core.results.selection.adverse_impact import (
    BENCHMARKS,
    FOUR_FIFTHS,
    UNKNOWN,
    adverse_impact,
)
from fairwidgets.core.results.selection.local_law_144 import (
    TOO_SMALL,
    Median,
    categories,
    checked_median_rule,
    local_law_144,
    median_for,
    selected_as,
)
from fairwidgets.text import numbers, sentences
from fairwidgets.widgets.options import Option, choice, switch
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Tab

LEAD = (
    "{below} four fifths of {benchmark} ({top}, {rate} {selected}{caveat}). "
    "The lowest ratio is {ratio}, for {lowest}."
)
NONE_BELOW, ONE_BELOW = "No group is below", "1 group is below"
SEVERAL_BELOW = "{count} groups are below"
# Local Law 144's tables hold the same people, so it is tables that are counted and not groups.
NONE_IN_TABLES, IN_TABLES = (
    "No category is below",
    "In {count} of {total} tables, a category is below",
)
IN_THE_TABLE = "A category is below"
BENCHMARK_NAMES = {"highest": "the highest rate", "reference": "the reference's rate"}
OF_ONLY = ", of only {people}"
BY_CHANCE = "Chance alone could explain that."
SOME_UNRATED = "Categories under 2% are not in the ratios."
SOME_WITHHELD = "Small groups are withheld, and are not in the ratios."
LEAD_NOBODY = "Nobody in {where} is {selected}, so there are no impact ratios."
NOBODY_WHERE = {"highest": "any known group", "reference": "the reference group"}
LEAD_ALONE = "Impact ratios compare two known groups, and there are not two here."
AXIS_TITLE = "Share {selected}, over {benchmark}"
AXIS_ENDS = {"highest": 1.25, "reference": 2}

# A table of ratios, with the comparison whose groups are its rows.
Section = tuple[Comparison, pd.DataFrame]


class AdverseImpact(ChartView):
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
    )

    ll144 = switch()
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
        return sentences.median_rule(comparison, self._median(comparison))

    def _lead(self, comparison: Comparison) -> str:
        selected, sections = (
            selected_as(comparison, self._median(comparison)),
            self._sections(comparison),
        )
        is_trimmed = any((table["note"].str.startswith(TOO_SMALL)).any() for _, table in sections)
        return sentences.joined(
            self._finding(comparison, sections, selected),
            SOME_UNRATED if is_trimmed else "",
            SOME_WITHHELD if has_withheld_groups(comparison.study) else "",
        )

    def _finding(self, comparison: Comparison, sections: list[Section], selected: str) -> str:
        tested = [(part, table) for part, table in sections if table["p_value"].notna().any()]
        rated = [(part, table) for part, table in tested if table["impact_ratio"].notna().any()]
        if not rated:
            nobody = LEAD_NOBODY.format(where=NOBODY_WHERE[self._against], selected=selected)
            return nobody if tested else LEAD_ALONE
        part, table = min(rated, key=lambda section: _ratios(section[1]).min())
        lowest, top = int(_ratios(table).argmin()), _benchmark(table)
        people = table["people" if "people" in table else "n"].iloc[top]
        below = [table[table["below_four_fifths"].fillna(False)] for _, table in rated]
        lead = LEAD.format(
            below=self._how_many([len(rows) for rows in below]),
            benchmark=BENCHMARK_NAMES[self._against],
            top=part.labels[top],
            rate=numbers.rough_percent(table["selection_rate"].iloc[top]),
            selected=selected,
            caveat=OF_ONLY.format(people=people) if people < sentences.SMALL_GROUP else "",
            ratio=numbers.thousandths(table["impact_ratio"].iloc[lowest]),
            lowest=part.labels[lowest],
        )
        tests = [p for rows in below for p in rows["p_value"]]
        is_unsure = tests and min(tests) >= 1 - comparison.state.confidence
        return sentences.joined(lead, BY_CHANCE if is_unsure else "")

    def _how_many(self, below: list[int]) -> str:
        """From the number of rows below four fifths in each table."""
        if not self.ll144:
            return [NONE_BELOW, ONE_BELOW, SEVERAL_BELOW][min(below[0], 2)].format(count=below[0])
        if not any(below):
            return NONE_IN_TABLES
        wording = IN_TABLES if len(below) > 1 else IN_THE_TABLE
        return wording.format(count=np.count_nonzero(below), total=len(below))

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
        selected, against = selected_as(comparison, self._median(comparison)), self._against
        title = AXIS_TITLE.format(selected=selected, benchmark=BENCHMARK_NAMES[against])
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


def _ratios(table: pd.DataFrame) -> Floats:
    """Of the rows that are measured against the benchmark; infinite for the rest."""
    return floats(table["impact_ratio"].where(table["p_value"].notna()).round(12).fillna(np.inf))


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
    return estimates(rows, axis, numbers.decimal, FOUR_FIFTHS, (FOUR_FIFTHS, AXIS_ENDS[against]))
