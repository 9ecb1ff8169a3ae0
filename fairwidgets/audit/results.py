"""The audit's results: thin methods that hand the present state to the core."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from fairwidgets.audit.settings import Settings
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.metrics import metric_names
from fairwidgets.core.results import adverse_impact as adverse
from fairwidgets.core.results import calibration
from fairwidgets.core.results import metric_table as tables
from fairwidgets.core.results.criteria import criteria
from fairwidgets.core.results.disparities import disparities, with_holm
from fairwidgets.core.results.distances import distances
from fairwidgets.core.results.equalize import Equalization, choose_cutoffs
from fairwidgets.core.results.impact import impact
from fairwidgets.core.results.label_bias import label_bias
from fairwidgets.core.results.trade_off import trade_off
from fairwidgets.core.state.changes import change, checked_metric, settle
from fairwidgets.core.state.policies import Interpolation, MinMax
from fairwidgets.core.stats import regression
from fairwidgets.text import sentences


class Results(Settings):
    @property
    def rule(self) -> str:
        """The decision rule, in words.

        Examples
        --------
        >>> audit.rule
        'Rated high risk when decile_score > 4'
        """
        return sentences.rule(self._now)

    @property
    def excluded(self) -> dict[str, int]:
        """How many rows were left out, by reason.

        Examples
        --------
        >>> audit.excluded
        {}
        """
        return dict(self._now.study.excluded)

    def confusion(self, *, by: str | None = None) -> pd.DataFrame:
        """Each group's `tp`, `fp`, `fn` and `tn`; with `by`, within each stratum of a covariate.

        Examples
        --------
        >>> audit.confusion().loc["African-American"].tolist()
        [1369, 805, 532, 990]
        """
        return self._now.table(tables.confusion, by)

    def metrics(self, *, by: str | None = None) -> pd.DataFrame:
        """Every metric for each group. An undefined value is NaN.

        With weights, `n` and `flagged` are sums of weights and `people` counts heads. Where scores
        are held on a grid, `auc` is approximate and `auc_error` bounds its error.

        Examples
        --------
        >>> print(audit.metrics().loc["Caucasian", "fpr"].round(3))
        0.235
        """
        return self._now.table(tables.metrics, by)

    def disparities(
        self,
        metrics: str | Sequence[str] | None = None,
        *,
        by: str | None = None,
        correction: Literal["holm"] | None = None,
    ) -> pd.DataFrame:
        """Each metric's value, difference and ratio to the reference, with intervals and a test.

        `verdict` sets the ratio's interval against the tolerance, and `note` says why a figure is
        undefined. `correction="holm"` adjusts each metric's p-values for the number of comparisons.

        Examples
        --------
        >>> print(audit.disparities().loc[("African-American", "fpr"), "ratio"].round(2))
        1.91
        """
        study = self._now.study
        given = [metrics] if isinstance(metrics, str) else metrics
        asked = [checked_metric(study, name) for name in dict.fromkeys(given or ())]
        names = asked or metric_names(study.outcome is not None)
        if correction is not None:
            one_of("correction", correction, ["holm"])
        table = self._now.table(lambda comparison: disparities(comparison, names), by)
        return with_holm(table) if correction else table

    def sweep(
        self, cutoffs: Sequence[float] | None = None, *, cost_ratio: float = 1.0
    ) -> pd.DataFrame:
        """The cells and rates at every stop of the slider, or at the given cutoffs.

        `cost` is per person, when a false negative costs 1 and a false positive `cost_ratio`.

        Examples
        --------
        >>> print(audit.sweep().loc[("African-American", 7), "fp"])
        284
        """
        return tables.sweep(self._now, cutoffs, cost_ratio)

    def impact(
        self,
        policy: MinMax | Interpolation | Callable[[Any], Any] | None = None,
        *,
        by: str | None = None,
        reference_outcome: int | None = None,
    ) -> pd.DataFrame:
        """Δ: each group's mean penalty less the reference's, among people with the same outcome.

        `reference_outcome=0` or `1` compares both outcomes with that one of the reference's.
        `bound` is the policy's range times the total variation between the two sets of scores, and
        `ratio` the ratio of the means, which under `MinMax(0, 1)` reads as "times as likely".

        Examples
        --------
        >>> print(audit.impact(fw.MinMax(0, 24)).loc[("African-American", 1), "delta"].round(2))
        4.74
        """
        now = self._now
        if policy is not None:
            now = Comparison(now.study, change(now.study, now.state, {"policy": policy}))
        return now.table(lambda comparison: impact(comparison, reference_outcome), by)

    def criteria(self) -> pd.DataFrame:
        """Each criterion's verdict against the reference: within, outside or inconclusive.

        `gap` is the absolute difference; for error rate balance, the larger of the two.

        Examples
        --------
        >>> audit.criteria().loc[("African-American", "error_rate_balance"), "verdict"]
        'outside'
        """
        return criteria(self._now)

    def calibration(self, bins: int | Sequence[float] | None = None) -> pd.DataFrame:
        """The outcome rate at each score, or in each band of scores (labelled by its middle).

        `bins` is a number of quantile bands or a list of edges. The default is each score where
        there are up to 20, and otherwise tenths.

        Examples
        --------
        >>> print(audit.calibration().loc[("Caucasian", 10), "rate"].round(2))
        0.7
        """
        return calibration.calibration(self._now, bins)

    def calibration_test(self) -> pd.DataFrame:
        """A logistic regression of the outcome on score, group and their interaction.

        The score is centred at its median, so a group's term is its gap at a typical score.

        Examples
        --------
        >>> audit.groups = ["African-American", "Caucasian"]
        >>> audit.calibration_test().index.tolist()
        ['Intercept', 'score', 'African-American', 'African-American × score']
        """
        return regression.calibration_test(self._now)

    def distances(self, *, outcome: int | None = None) -> pd.DataFrame:
        """Cohen's d and total variation from the reference, and mean scores by outcome.

        Examples
        --------
        >>> print(audit.distances().loc["African-American", "cohens_d"].round(2))
        0.6
        """
        return self._now.table(lambda comparison: distances(comparison, outcome), None)

    def trade_off(self) -> pd.DataFrame:
        """What each of the paper's strategies forces on a group, and whether cutoffs reach it.

        Examples
        --------
        >>> print(audit.trade_off().loc[("African-American", "i"), "fnr"].round(2))
        0.68
        """
        return trade_off(self._now)

    def equalize(
        self, criterion: str, *, within: float | None = None, cost_ratio: float = 1.0
    ) -> Equalization:
        """Propose a cutoff for each group. Nothing changes until the result's `apply()`.

        Parameters
        ----------
        criterion
            "selection_rate", "fpr", "fnr", "ppv" or "error_rates".
        within
            By default the reference keeps its cutoff and each group comes as close as it can.
            Given a gap such as 0.02, all cutoffs move to the cheapest that stay within it.
        cost_ratio
            The cost of a false positive, where a false negative costs 1.

        Examples
        --------
        >>> audit.equalize("error_rates").cutoffs["African-American"]
        6.0
        """
        now = self._now
        cutoffs = choose_cutoffs(now, criterion, within, cost_ratio)
        return Equalization(now, criterion, cutoffs, cost_ratio, self._take_cutoffs)

    def _take_cutoffs(self, proposal: Comparison) -> None:
        with self._lock:
            study, state, new = self._now.study, self._now.state, proposal.state
            if (state.model, state.group_by) != (new.model, new.group_by):
                raise InputError("The model or the grouping has changed. Call equalize() again.")
            others = {m: own for m, own in state.group_cutoffs.items() if m != new.model}
            own = {m: own for m, own in new.group_cutoffs.items() if m == new.model}
            cutoffs = {**state.cutoffs, new.model: new.cutoffs[new.model]}
            self._adopt(settle(study, replace(state, cutoffs=cutoffs, group_cutoffs=others | own)))

    def label_bias(self, hidden: float | Mapping[Any, float] = 0.1) -> pd.DataFrame:
        """The rates if a share of recorded negatives were really positive.

        `hidden` is one share for all, or a share by group. `corrected` assumes that those people
        are unrelated to the score; `low` and `high` assume nothing. `vanishes_at` is the least
        share at which the gap to the reference could be zero.

        Examples
        --------
        >>> print(audit.label_bias(0.1).loc[("African-American", "fpr"), "low"].round(3))
        0.387
        """
        return label_bias(self._now, hidden)

    def compare_models(self) -> pd.DataFrame:
        """Every model's metrics at its own cutoff, with the `gap` to the reference in `metric`.

        Examples
        --------
        >>> print(audit.compare_models().loc[("decile_score", "African-American"), "gap"].round(2))
        0.21
        """
        return tables.compare_models(self._now)

    def adverse_impact(
        self,
        *,
        layout: Literal["groups", "ll144"] = "groups",
        median_rule: bool = True,
        exclude_small: bool = False,
    ) -> pd.DataFrame:
        """Each selection rate over the highest group's, and the selections that would close gaps.

        Parameters
        ----------
        layout
            "ll144" is the table of New York City's Local Law 144: every group column and their
            crossing, with unknowns counted apart. The other two arguments belong to it.
        median_rule
            For scores, "selected" means above the whole sample's median, not above the cutoff.
        exclude_small
            Leave categories under 2% of the sample out of the ratios.

        Examples
        --------
        >>> print(audit.adverse_impact().loc["Caucasian", "impact_ratio"].round(2))
        0.52
        """
        if one_of("layout", layout, ["groups", "ll144"]) == "ll144":
            return adverse.local_law_144(self._now, median_rule, exclude_small)
        if exclude_small:
            raise InputError("exclude_small belongs to layout='ll144'. Otherwise set audit.groups.")
        return self._now.table(adverse.adverse_impact, None)
