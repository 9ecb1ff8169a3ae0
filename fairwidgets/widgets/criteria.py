"""Views of which criteria hold."""

import pandas as pd

from fairwidgets.charts import curves, estimates
from fairwidgets.charts.templates import Spec
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.criteria import criteria, criterion_names
from fairwidgets.core.results.distances import distances
from fairwidgets.widgets.view import ChartView, Option, View


class Criteria(ChartView):
    """The paper's four criteria, each with its verdict, evidence and the cutoffs where it holds.

    Examples
    --------
    >>> fw.Criteria(audit)
    <Criteria>
    """

    def _lead(self, comparison: Comparison) -> str:
        if comparison.focus == comparison.reference:
            return "Criteria compare two groups, and only one is chosen."
        verdicts = criteria(
            comparison.at(groups=(comparison.groups[comparison.focus], comparison.state.reference))
        )["verdict"]
        pairs = zip(criterion_names(comparison), verdicts, strict=True)
        said = "; ".join(f"{name.replace('_', ' ')}: {verdict}" for name, verdict in pairs)
        return f"{comparison.labels[comparison.focus]} against {comparison.labels[comparison.reference]}, {said}."

    def _table(self) -> pd.DataFrame:
        return self.audit.criteria()

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return estimates.verdicts(comparison)


class Calibration(ChartView):
    """The outcome rate at each score, by group, and the logistic test of a group term.

    Examples
    --------
    >>> fw.Calibration(audit)
    <Calibration>
    """

    def _lead(self, comparison: Comparison) -> str:
        return f"The share who {comparison.study.words.phrases()['were_positive']}, at each score."

    def _table(self) -> pd.DataFrame:
        return self.audit.calibration()[["n", "rate", "low", "high"]]

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [curves.by_score(comparison)]


def _outcome(view: View, _: str, outcome: int | None) -> int | None:
    if outcome is not None:
        distances(view.audit._now, outcome)  # Raises unless the audit has such an outcome.
    return None if outcome is None else int(outcome)


class ScoreDistribution(ChartView):
    """Two groups' scores with their total variation shaded; `outcome=0` or `1` for one class.

    Examples
    --------
    >>> fw.ScoreDistribution(audit, outcome=0)
    <ScoreDistribution>
    """

    outcome = Option(None, _outcome)

    def _lead(self, comparison: Comparison) -> str:
        if comparison.focus == comparison.reference:
            return f"The scores of {comparison.labels[comparison.focus]}; choose a second group to compare them."
        row = self._table().iloc[comparison.focus]
        if pd.isna(row["total_variation"]):
            return f"{comparison.labels[comparison.focus]} or {comparison.labels[comparison.reference]} has nobody here to compare."
        effect = "" if pd.isna(row["cohens_d"]) else f", and a Cohen's d of {row['cohens_d']:.2f}"
        return (
            f"The scores of {comparison.labels[comparison.focus]} and {comparison.labels[comparison.reference]} differ by a total "
            f"variation of {row['total_variation']:.1%}{effect}."
        )

    def _table(self) -> pd.DataFrame:
        return self.audit.distances(outcome=self.outcome)

    def _panels(self, comparison: Comparison) -> list[Spec]:
        return [curves.histograms(comparison, self.outcome)]
