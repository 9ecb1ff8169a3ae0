"""The paper's four criteria."""

import pandas as pd

from fairwidgets.charts.estimates import VERDICT_SIGNS, EstimateRow, estimates, ratio_axis
from fairwidgets.charts.figure import Figure, series_of
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.gaps.criteria import (
    CRITERIA,
    as_read,
    criteria,
    criterion_names,
    unknowable_criteria,
)
from fairwidgets.text import rounding, sentences
from fairwidgets.widgets.view import ChartView
from fairwidgets.wire.catalogue import Listing, Tab

LEAD = "For {group} against {base}, {findings}."
FINDING = "{criteria} {are} {verdict}"
UNKNOWABLE = "{criteria} cannot be known"
OTHERS_OUTSIDE = "Among the other groups, a criterion is outside tolerance for {groups}."
MOST_IN_LEAD = 3
CANNOT_BE_KNOWN = "These outcomes cannot answer that."
LEAD_ALONE = "Criteria compare two groups, and only one is chosen."


class Criteria(ChartView):
    """The paper's four criteria, each with its verdict, evidence and the cutoffs where it holds.

    Examples
    --------
    >>> fw.Criteria(audit)
    <Criteria>
    """

    _listing = Listing("Verdicts", question="Which criteria hold?", tab=Tab.CRITERIA, place=1)

    def _lead(self, comparison: Comparison) -> str:
        if comparison.focus == comparison.reference:
            return LEAD_ALONE
        names = criterion_names(comparison)
        every = criteria(comparison)["verdict"].to_numpy().reshape(-1, len(names))
        by_group = dict(zip(comparison.others, every.tolist(), strict=True))
        unknowable = unknowable_criteria(comparison)
        own = dict(zip(names, by_group[comparison.focus], strict=True))
        findings = []
        for verdict, said in sentences.VERDICTS.items():
            if met := [name for name in names if own[name] == verdict and name not in unknowable]:
                are = "are" if len(met) > 1 else "is"
                findings.append(FINDING.format(criteria=_listed(met), are=are, verdict=said))
        if unknowable:
            findings.append(UNKNOWABLE.format(criteria=_listed(unknowable)))
        group, base = (comparison.labels[side] for side in comparison.pair)
        lead = LEAD.format(group=group, base=base, findings="; ".join(findings))
        labels = sentences.marked_labels(comparison)
        others = [group for group in comparison.ranked if group not in comparison.pair]
        outside = [labels[group] for group in others if "outside" in by_group[group]]
        return sentences.joined(
            sentences.of_pair(comparison, lead),
            OTHERS_OUTSIDE.format(groups=sentences.first_few(outside, MOST_IN_LEAD))
            if outside
            else "",
            sentences.score_is_off(comparison) if "calibration" in names else "",
        )

    def _table(self, comparison: Comparison) -> pd.DataFrame:
        return as_read(comparison, criteria(comparison))

    def _figures(self, comparison: Comparison, groups: list[int]) -> list[Figure]:
        """The live view shows these as cards."""
        table, unknowable = criteria(comparison), unknowable_criteria(comparison)
        names = [name for name in criterion_names(comparison) if name not in unknowable]
        return [_figure(comparison, groups, table, name) for name in names]


def _listed(names: list[str]) -> str:
    return sentences.listed([name.replace("_", " ") for name in names])


def _figure(comparison: Comparison, groups: list[int], table: pd.DataFrame, name: str) -> Figure:
    found = table[table.index.get_level_values("criterion") == name].set_axis(comparison.others)
    others = [group for group in groups if group != comparison.reference]
    rows = []
    for series, (_, row) in zip(
        series_of(comparison, others), found.loc[others].iterrows(), strict=True
    ):
        # Of a criterion's two rates, the one with the wider gap is drawn.
        rate = f" ({row['metric'].upper()})" if len(CRITERIA[name]) > 1 else ""
        ratio = row[["ratio", "ratio_low", "ratio_high"]].tolist()
        rows.append(EstimateRow(series.label + rate, series, ratio, VERDICT_SIGNS[row["verdict"]]))
    title = (
        f"{name.replace('_', ' ').capitalize()}: ratio to {comparison.labels[comparison.reference]}"
    )
    tolerance = comparison.state.tolerance
    return estimates(
        rows, ratio_axis(title), rounding.ratio_format(comparison), 1, (tolerance, 1 / tolerance)
    )
