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

    def _lead(self, c: Comparison) -> str:
        if c.focus == c.reference:
            return "Criteria compare two groups, and only one is chosen."
        verdicts = criteria(c.at(groups=(c.groups[c.focus], c.state.reference)))["verdict"]
        pairs = zip(criterion_names(c), verdicts, strict=True)
        said = "; ".join(f"{name.replace('_', ' ')}: {verdict}" for name, verdict in pairs)
        return f"{c.labels[c.focus]} against {c.labels[c.reference]}, {said}."

    def _table(self) -> pd.DataFrame:
        return self.audit.criteria()

    def _panels(self, c: Comparison) -> list[Spec]:
        return estimates.verdicts(c)


class Calibration(ChartView):
    """The outcome rate at each score, by group, and the logistic test of a group term.

    Examples
    --------
    >>> fw.Calibration(audit)
    <Calibration>
    """

    def _lead(self, c: Comparison) -> str:
        return f"The share who {c.study.words.phrases()['were_positive']}, at each score."

    def _table(self) -> pd.DataFrame:
        return self.audit.calibration()[["n", "rate", "low", "high"]]

    def _panels(self, c: Comparison) -> list[Spec]:
        return [curves.by_score(c)]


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

    def _lead(self, c: Comparison) -> str:
        if c.focus == c.reference:
            return f"The scores of {c.labels[c.focus]}; choose a second group to compare them."
        row = self._table().iloc[c.focus]
        if pd.isna(row["total_variation"]):
            return f"{c.labels[c.focus]} or {c.labels[c.reference]} has nobody here to compare."
        effect = "" if pd.isna(row["cohens_d"]) else f", and a Cohen's d of {row['cohens_d']:.2f}"
        return (
            f"The scores of {c.labels[c.focus]} and {c.labels[c.reference]} differ by a total "
            f"variation of {row['total_variation']:.1%}{effect}."
        )

    def _table(self) -> pd.DataFrame:
        return self.audit.distances(outcome=self.outcome)

    def _panels(self, c: Comparison) -> list[Spec]:
        return [curves.histograms(c, self.outcome)]
