"""`Audit`: what a user holds. Each method hands the present state to the code that answers."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
import traitlets

from fairwidgets.audit.decide import decide
from fairwidgets.audit.equalization import Equalization
from fairwidgets.audit.gate.check import Check, judge
from fairwidgets.audit.gate.scope import Scope
from fairwidgets.audit.traits import notify_observers, state_traits
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import unknown, warn
from fairwidgets.core.results.alternatives.capacity import cutoff_for
from fairwidgets.core.results.alternatives.compare_models import compare_models
from fairwidgets.core.results.alternatives.sweep import sweep
from fairwidgets.core.results.alternatives.trade_off import trade_off
from fairwidgets.core.results.amounts.gaps import amounts, check_kind
from fairwidgets.core.results.calibration.by_band import calibration
from fairwidgets.core.results.calibration.decision_curve import decision_curve
from fairwidgets.core.results.calibration.regression import calibration_test
from fairwidgets.core.results.calibration.summary import calibration_summary
from fairwidgets.core.results.explanations.adjusted import adjusted
from fairwidgets.core.results.explanations.drivers import explain
from fairwidgets.core.results.explanations.label_bias import label_bias
from fairwidgets.core.results.explanations.quantity import quantity_named
from fairwidgets.core.results.findings.subgroups import scan
from fairwidgets.core.results.gaps.criteria import criteria
from fairwidgets.core.results.gaps.disparities import disparities
from fairwidgets.core.results.gaps.distances import distances
from fairwidgets.core.results.gaps.impact import impact
from fairwidgets.core.results.gaps.metric_table import confusion, metrics, metrics_with_overall
from fairwidgets.core.results.over_time.trend import rate_named, trend_of, trend_table
from fairwidgets.core.results.selection.layouts import selection_table
from fairwidgets.core.results.stages.funnel import funnel
from fairwidgets.core.results.unknowable import blank_if_unknowable
from fairwidgets.core.state.changes import starting_state, with_settings
from fairwidgets.core.state.policies import Interpolation, MinMax
from fairwidgets.ingest import source
from fairwidgets.ingest.arguments import Arguments
from fairwidgets.ingest.calls.keywords import check_keywords
from fairwidgets.ingest.calls.lacking_roles import check_roles_given
from fairwidgets.ingest.calls.positions import only_data_by_position
from fairwidgets.notes.entries import anchor_of, new_note
from fairwidgets.notes.note import Note
from fairwidgets.sharing.document import Outline
from fairwidgets.sharing.note_list import NoteList, entry_of
from fairwidgets.sharing.report import write_report
from fairwidgets.sharing.saved import open_saved, save
from fairwidgets.sharing.workbook import write_workbook
from fairwidgets.text import sentences, setting
from fairwidgets.text.findings import findings_table
from fairwidgets.text.over_time.periods import cautions
from fairwidgets.text.paper_table import paper_table
from fairwidgets.wire import catalogue


class Audit(traitlets.HasTraits):
    """A score, a set of decisions or an amount, compared across groups. Display it to explore it.

    The rows are counted once. Every result and view then follows the state below.

    Parameters
    ----------
    data
        A pandas, polars, PyArrow, DuckDB, Dask or Spark frame, or a file path. Leave it out when
        the columns are given as arrays or Series.
    score
        A column of numbers or of ordered bands, or a list or dict of them: one model each. A
        fitted estimator stands for its chance of the positive outcome, from the columns of `data`.
    prediction
        Decisions already made, in place of `score`.
    selected
        For a summary table, in place of `score`: how many of each row's `count` were selected.
    stages
        Yes-or-no columns in order, in place of `score`. The score is then the furthest stage that
        each person passed, and the cutoff starts at the last. See `funnel`.
    outcome
        What happened. Without it there are only selection figures. People for whom it is missing
        count in those figures, and in no others.
    positive
        The outcome value that the score predicts. Inferred for 0/1, -1/1, yes/no and true/false.
        A list, where several codes mean it. With no outcome, the decision that means selected.
    amount
        A column of numbers, such as months or a price, or a list or dict of them. With no score it
        is what people were given. With a score, it is what the score should predict.
    group
        A column, or a list of columns to cross. Crossed groups are keyed by tuples. Give
        `Probabilities` for a group that is estimated, and `Overlapping` where a person can be in
        several.
    covariates
        Columns to filter and stratify by.
    period
        A column of dates, or of ordered values, for following each gap over time.
    bins
        `{column: edges or a number of quantile bins}` for numeric groups and covariates. Dates take
        "day", "week", "month", "quarter" or "year": for `period`, by default the finest that
        gives at most 36.
    missing
        `{column: [values]}` that mean "not known" or "not scored" there. An empty list says that
        none do, so that a group called "Unknown" or "NA" is taken as a real one.
    count, weight
        People per line of a frequency table; sampling weights.
    cluster
        Rows that share a value are not independent, as with one patient's visits. Every interval,
        test and verdict then allows for that. Counts are still of rows: name them in `labels`.
    formulas
        Your own metrics, by name: `{"profit": "(18 * tp - 82 * fp) / n"}`. A formula may use
        `tp fp fn tn n`, numbers, `+ - * /`, `sqrt` and `abs`.
    inclusive
        Flag when `score >= cutoff`, and not only when `score > cutoff`.
    favorable
        True if being flagged is a benefit, False if it is a harm. It decides who is worse off.
        With amounts alone, it says whether more is good.
        Left out, views and findings take a flag as a harm, or with stages or no outcome as a
        benefit, and `adverse_impact` takes it as a benefit. Each says so.
    labels
        Your words for the decision, the outcome and the people:
        `("high risk", "rearrested", "defendants")`. Write an outcome that people do as
        `"who repaid"`. As a dict, the keys are `decision`, `outcome`, `people`, and
        `no_decision` and `no_outcome` for the opposites. With no outcome, use a dict.
    notes
        A JSON file in which notes are kept. Those that it holds already are read.
    min_group_size
        Withhold smaller groups, and pool smaller strata, before anything leaves the audit.
    **state
        Starting values for the traits `cutoff`, `group_cutoffs`, `group_by`, `groups`, `reference`,
        `focus`, `where`, `model`, `metric`, `policy`, `tolerance` and `confidence`. With several
        models, `cutoff` may be a dict by model.

    Examples
    --------
    >>> audit = fw.Audit(fw.datasets.compas(), score="decile_score", outcome="two_year_recid",
    ...                  group="race", cutoff=4, reference="Caucasian", favorable=False)
    >>> audit.cutoff = 7
    >>> print(audit.confusion().loc["African-American", "fp"])
    284
    """

    vars().update(state_traits())
    # The same traits again, for editors, which complete only the names that they can see.
    model: str
    cutoff: Any
    group_by: Any
    groups: Any
    reference: Any
    focus: Any
    group_cutoffs: Any
    where: Any
    metric: str
    policy: Any
    tolerance: float
    confidence: float
    favorable: bool | None
    selection: tuple[Any, str] | None

    @only_data_by_position
    def __init__(
        self,
        data: Any = None,
        *,
        score: Any = None,
        prediction: Any = None,
        selected: Any = None,
        stages: Any = None,
        outcome: Any = None,
        positive: Any = None,
        amount: Any = None,
        group: Any = None,
        covariates: Any = None,
        period: Any = None,
        bins: Mapping[Any, int | str | Sequence[float]] | None = None,
        missing: Mapping[Any, Any] | None = None,
        count: Any = None,
        weight: Any = None,
        cluster: Any = None,
        formulas: Mapping[str, str] | None = None,
        inclusive: bool = False,
        favorable: bool | None = None,
        labels: Sequence[str] | Mapping[str, str] | None = None,
        notes: str | PathLike[str] | None = None,
        min_group_size: int | None = None,
        **state: Any,
    ) -> None:
        check_keywords(state)
        check_roles_given(data, locals() | state)
        study, rows = source.count(data, Arguments.among(locals()))
        self._attach(Coordinator(study, starting_state(study, state), rows))
        if notes is not None:
            self._coordinator.notes.keep_in(notes)

    def update(self, **settings: Any) -> None:
        """Change several `settings` of the state at once. If one is refused, none changes.

        Examples
        --------
        >>> audit.update(cutoff=7, groups=["African-American", "Caucasian"])
        >>> audit.cutoff
        7.0
        """
        self._coordinator.update(**settings)

    def copy(self, **state: Any) -> Self:
        """An independent audit on the same counts, with the settings in `state` changed.

        It starts with this audit's notes, but not with its notes file, views or observers.
        `copy.copy` and `copy.deepcopy` give the same. A pickle holds the rows, withheld ones too.

        Examples
        --------
        >>> stricter = audit.copy(cutoff=7)
        >>> audit.cutoff, stricter.cutoff
        (4.0, 7.0)
        """
        coordinator = self._coordinator.copy()
        coordinator.update(**state)
        return self._of(coordinator)

    @property
    def rule(self) -> str:
        """The decision rule, in words.

        Examples
        --------
        >>> audit.rule
        'Rated high risk when decile_score > 4'
        """
        return setting.rule(self._comparison)

    @property
    def excluded(self) -> dict[str, int]:
        """How many rows were left out, by reason.

        Examples
        --------
        >>> audit.excluded
        {}
        """
        return dict(self._comparison.study.excluded)

    def findings(self) -> pd.DataFrame:
        """What an auditor would say first: the gaps that stand out from chance, the worst first.

        `group` is the one that is worse off. `verdict` is "outside" where the gap is surely beyond
        the tolerance, and "inconclusive" where it is real but may not be. It is "within" where two
        high rates are close as a ratio but their opposites are not, as with 92% against 98% who
        repay. All allow for every comparison made. The last rows, with no `group`, say what was set
        aside, and what is within tolerance or unsettled.

        A gap in an amount is a finding whatever its ratio, so it is "real" unless it is "outside".
        Where nothing says whether more is good, its `group` only differs from the reference.

        Examples
        --------
        >>> audit.findings().loc[0, ["kind", "group", "metric", "verdict"]].tolist()
        ['gap', 'African-American', 'fpr', 'outside']
        """
        return findings_table(self._comparison)

    def scan(
        self,
        metric: str | None = None,
        *,
        depth: int = 3,
        min_size: int = 30,
        worse: Literal["higher", "lower"] | None = None,
    ) -> pd.DataFrame:
        """Each combination of levels of the group columns and covariates, against everyone else.

        Those who are most surely worse off come first. `low`, `high` and `p_value` hold over the
        whole search. `excess` is the number of people affected beyond the others' rate.

        Parameters
        ----------
        metric
            A rate. By default the audit's `metric`, except that "fpr" stands for the harmful
            error, which is "fnr" where being flagged is a benefit.
        depth
            The most levels in one combination.
        min_size
            The fewest people in a subgroup's denominator.
        worse
            Whether to search for "higher" rates or "lower" ones. By default it follows `favorable`.

        Examples
        --------
        >>> audit.scan(depth=1).loc[0, "where"]
        {'priors_count': '>10'}
        """
        return scan(self._comparison, metric, depth, min_size, worse)

    def confusion(self, *, by: str | None = None) -> pd.DataFrame:
        """Each group's `tp`, `fp`, `fn` and `tn`; with `by`, within each level of a column.

        Examples
        --------
        >>> audit.confusion().loc["African-American"].tolist()
        [1369, 805, 532, 990]
        """
        return self._coordinator.divisible_by(by).table(confusion, by)

    def metrics(self, *, by: str | None = None, overall: bool = False) -> pd.DataFrame:
        """Every metric for each group. Undefined is NaN. `overall` adds a row, `(all)`.

        With weights, `n` and `flagged` are sums of weights and `people` counts heads. Where scores
        are held on a grid, `auc` is approximate and `auc_error` bounds its error.

        `outcome_unknown`, where there are any, counts those with no known outcome. They are in `n`,
        `flagged` and `selection_rate` alone. If outcomes are known on only one side of the
        decision, as for loans, error rates are NaN.

        Examples
        --------
        >>> print(audit.metrics().loc["Caucasian", "fpr"].round(3))
        0.235
        """
        build = metrics_with_overall if overall else metrics
        return self._coordinator.divisible_by(by).table(build, by)

    def disparities(
        self,
        metrics: str | Sequence[str] | None = None,
        *,
        by: str | None = None,
        correction: Literal["holm", "simultaneous"] | None = None,
    ) -> pd.DataFrame:
        """Each metric's value, difference and ratio to the reference, with intervals and a test.

        By default it has every metric.

        `verdict` sets the ratio's interval against the tolerance, and `note` says why a figure is
        undefined. `correction="holm"` adjusts each metric's p-values for the number of comparisons.
        "simultaneous" makes every interval, verdict and p-value in the table hold at once.

        With `Probabilities`, `value`, `difference` and `ratio` are the weighted estimates, and
        those that end in `_linear` the regression's. Intervals, tests and verdicts span both.

        Examples
        --------
        >>> print(audit.disparities().loc[("African-American", "fpr"), "ratio"].round(2))
        1.91
        """
        return disparities(self._coordinator.divisible_by(by), metrics, by, correction)

    def amounts(
        self,
        kind: Literal["mean", "flagged", "same_score", "error", "absolute_error"] = "mean",
        *,
        by: str | None = None,
    ) -> pd.DataFrame:
        """Each group's mean amount and its gap to the reference, with intervals and a test.

        `n` counts those who have the amount. `verdict` sets the ratio's interval against the
        tolerance. With `Probabilities`, `difference_linear` is the regression's estimate, as in
        `disparities`.

        Parameters
        ----------
        kind
            "flagged" is the mean among those flagged. "same_score" compares people who have the
            same score: `value` is then the reference's mean plus that gap. "error" is the score
            less the amount, and "absolute_error" its size. These four need the rows.
        by
            A column, for a table within each of its levels.

        Examples
        --------
        >>> loans = fw.Audit(fw.datasets.german_credit(), amount="duration_months", group="age",
        ...                  bins={"age": [25]})
        >>> print(loans.amounts().loc[("<=25", "duration_months"), "difference"].round(2))
        -0.24
        """
        if check_kind(self._comparison, kind) != "mean":
            self._coordinator.need_rows(f"amounts({kind!r})")
        comparison, rows = self._coordinator.divisible_with_rows(by)
        return amounts(comparison, kind, rows, by)

    def check(
        self,
        metrics: str | Sequence[str] | None = None,
        *,
        by: str | None = None,
        require: Literal["within"] | None = None,
        correction: Literal["simultaneous"] | None = None,
    ) -> Check:
        """A gate on every model's gaps. The result is true unless one is outside the tolerance.

        By default it checks the audit's `metric`, which starts as "fpr", or as "selection_rate"
        with no outcome: name "fnr" where being flagged is a benefit. A gap in either direction
        fails, in every one of `audit.groups`, so leave out a group such as `(missing)` that should
        not count. It also fails if none of the metrics can be known, since it has then checked
        nothing.

        `metrics` may name amounts too, and with amounts alone the default is all of them. The ratio
        judged is that of the means or, with a score, that among people who have the same score.
        With `Probabilities` it is always that of the means.

        Parameters
        ----------
        by
            The period or another column, to judge every gap within each of its levels. Without it,
            a gap that has changed over time is judged both pooled and since the change.
        require
            "within" also fails a gap that is inconclusive.
        correction
            "simultaneous" allows for the number of gaps. Use it with more than a few groups.

        Examples
        --------
        >>> result = audit.check("fpr")
        >>> bool(result), result.verdict
        (False, 'outside')
        """
        models = list(self._comparison.study.tallies)
        scope = Scope(self._comparison, models, metrics, require, correction)
        return Check(judge(self._coordinator, scope, by))

    def trend(self, metric: str | None = None) -> pd.DataFrame:
        """A rate in each period, and each group's gap to the reference. It needs `period=`.

        `metric` is by default the audit's. `n` counts the people whom the rate is taken among.
        `changed` is true in the first period after a change that stands out over the whole series.
        In the latest periods, a rate that needs outcomes is NaN until most of those are in.

        Examples
        --------
        >>> hiring = fw.Audit({"year": [2023, 2023, 2024, 2024], "sex": ["F", "M", "F", "M"],
        ...                    "hired": [200, 205, 130, 210], "applied": [500] * 4},
        ...                   selected="hired", count="applied", group="sex", period="year",
        ...                   reference="M")
        >>> hiring.trend().loc["F", "changed"].tolist()
        [False, True]
        """
        comparison = self._comparison
        trend = trend_of(comparison, rate_named(comparison, metric))
        if caution := sentences.joined(*cautions(comparison, trend.metric)):
            warn(caution)
        return trend_table(comparison, trend)

    def sweep(
        self, cutoffs: Sequence[float] | None = None, *, cost_ratio: float = 1.0
    ) -> pd.DataFrame:
        """The counts and rates at each of `cutoffs`; by default, all that the slider rests on.

        `cost` is that of the mistakes, per person.

        Examples
        --------
        >>> print(audit.sweep().loc[("African-American", 7), "fp"])
        284
        """
        return sweep(self._comparison, cutoffs, cost_ratio)

    def impact(
        self,
        policy: MinMax | Interpolation | Callable[[Any], Any] | None = None,
        *,
        by: str | None = None,
        reference_outcome: int | None = None,
    ) -> pd.DataFrame:
        """Δ: each group's mean penalty less the reference's, among people with the same outcome.

        `policy` is a `MinMax`, an `Interpolation` or a function of the scores; by default the
        audit's own. `reference_outcome=0` or `1` compares both outcomes with that one of the
        reference's.

        `bound` is the policy's range times the total variation between the two sets of scores, and
        `ratio` the ratio of the means, which under `MinMax(0, 1)` reads as "times as likely".

        Examples
        --------
        >>> print(audit.impact(fw.MinMax(0, 24)).loc[("African-American", 1), "delta"].round(2))
        4.74
        """
        comparison = self._coordinator.divisible_by(by)
        if policy is not None:
            state = with_settings(comparison.study, comparison.state, {"policy": policy})
            comparison = Comparison(comparison.study, state)
        table = comparison.table(lambda stratum: impact(stratum, reference_outcome), by)
        return blank_if_unknowable(comparison.study, "Impact", table)

    def criteria(self, *, by: str | None = None) -> pd.DataFrame:
        """Each criterion's verdict against the reference: within, outside or inconclusive.

        `gap` is the absolute difference; for error rate balance, the larger of the two.

        Examples
        --------
        >>> audit.criteria().loc[("African-American", "error_rate_balance"), "verdict"]
        'outside'
        """
        return self._coordinator.divisible_by(by).table(criteria, by)

    def calibration(self, bins: int | Sequence[float] | None = None) -> pd.DataFrame:
        """The outcome rate at each score, or in each band of scores (labelled by its middle).

        `mean_score` is the group's own mean score in the band, which a probability should match.

        `bins` is a number of quantile bands or a list of edges. The default is each score where
        there are up to 20, and otherwise tenths.

        Examples
        --------
        >>> print(audit.calibration().loc[("Caucasian", 10), "rate"].round(2))
        0.7
        """
        return calibration(self._comparison, bins)

    def calibration_summary(self) -> pd.DataFrame:
        """For a probability, by group: observed over expected, intercept, slope and Brier score.

        A right probability has 1, 0 and 1 for the first three. Each has `_low` and `_high`.

        Examples
        --------
        >>> loans = fw.Audit(fw.datasets.german_credit(), score="default_probability",
        ...                  outcome="default", group="age", bins={"age": [25]})
        >>> loans.calibration_summary().index.tolist()
        ['<=25', '>25']
        """
        return self._comparison.table(calibration_summary)

    def decision_curve(self, cutoffs: Sequence[float] | None = None) -> pd.DataFrame:
        """For a probability: each group's `net_benefit` at each cutoff, and that of `treat_all`.

        Treating nobody has a net benefit of 0. By default `cutoffs` are 0.01 to 0.99.

        Examples
        --------
        >>> loans = fw.Audit(fw.datasets.german_credit(), score="default_probability",
        ...                  outcome="default", group="age", bins={"age": [25]})
        >>> print(loans.decision_curve([0.2]).loc[(">25", 0.2), "treat_all"].round(2))
        0.09
        """
        table = decision_curve(self._comparison, cutoffs)
        return blank_if_unknowable(self._comparison.study, "A decision curve", table)

    def cutoff_for(self, **target: float) -> float:
        """The shared cutoff that comes nearest to one `target`, among the people in view.

        A target for `selection_rate`, `flagged`, `fpr` or `fnr` is the most to allow, and one for
        `tpr` or `tnr` the least. Equal scores are never split, and a warning then says what was
        reached. Nothing is changed.

        Examples
        --------
        >>> audit.cutoff_for(flagged=1403)
        7.0
        """
        cutoff, remark = cutoff_for(self._comparison, target)
        if remark:
            warn(remark)
        return cutoff

    def decide(self, data: Any) -> "pd.Series[Any]":
        """Whether the cutoffs in force flag each row of `data`, a frame or a file.

        Cells are read as the audit read its own, with its `bins` and `missing`.
        A group that the audit has not seen gets the shared cutoff, and a row with no score gets
        `pd.NA`, each with a warning. The filter does not apply. A loaded audit can decide too.

        Examples
        --------
        >>> audit.decide({"decile_score": [4, 5], "race": ["Asian", "Other"]}).tolist()
        [False, True]
        """
        self._comparison.study.need_decision("decide()")
        return decide(self._comparison, data)

    def calibration_test(self) -> pd.DataFrame:
        """A logistic regression of the outcome on score, group and their interaction.

        A probability enters as its log-odds, and a curve replaces the straight line where that
        matters. The score is centred, so a group's term is its gap at the median score.

        Examples
        --------
        >>> audit.groups = ["African-American", "Caucasian"]
        >>> audit.calibration_test().index.tolist()
        ['Intercept', 'score', 'African-American', 'African-American × score']
        """
        return calibration_test(self._comparison)

    def distances(self, *, outcome: int | None = None, by: str | None = None) -> pd.DataFrame:
        """Cohen's d and total variation from the reference, and mean scores by outcome.

        `smd` is the standardized mean difference of fair lending: over the standard deviation of
        everyone compared, where d has that within the two groups. Both have `_low` and `_high`.
        `outcome=0` or `1` compares only the people with that outcome. An audit that has amounts and
        no score gets d and `smd` of each amount. `by` gives a table within each level of a column.

        Examples
        --------
        >>> print(audit.distances().loc["African-American", "cohens_d"].round(2))
        0.6
        """
        return self._coordinator.divisible_by(by).table(lambda each: distances(each, outcome), by)

    def trade_off(self) -> pd.DataFrame:
        """What each of the paper's strategies forces on a group, and whether cutoffs reach it.

        Examples
        --------
        >>> print(audit.trade_off().loc[("African-American", "i"), "fnr"].round(2))
        0.68
        """
        table = trade_off(self._comparison)
        return blank_if_unknowable(self._comparison.study, "The trade-off", table)

    def equalize(
        self,
        criterion: str,
        *,
        within: float | None = None,
        cost_ratio: float = 1.0,
        maximize: str | None = None,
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
        maximize
            A metric or a formula to make greatest, in place of making the cost least. `within` is
            then 0.02 by default.

        Examples
        --------
        >>> audit.equalize("error_rates").cutoffs["African-American"]
        6.0
        """
        return Equalization(self._coordinator, criterion, within, cost_ratio, maximize)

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
        table = label_bias(self._comparison, hidden)
        return blank_if_unknowable(self._comparison.study, "Label bias", table)

    def compare_models(self, *, match: Literal["selection_rate"] | None = None) -> pd.DataFrame:
        """Every model's metrics at its own cutoff, with the `gap` to the reference in `metric`.

        A model that flags fewer people can have another gap for that reason alone.
        `match="selection_rate"` cuts each to flag the share that the one in view flags.
        `gap_difference` is a model's gap less that one's. Its interval allows for their scoring
        the same people.

        Examples
        --------
        >>> print(audit.compare_models().loc[("decile_score", "African-American"), "gap"].round(2))
        0.21
        """
        return compare_models(self._comparison, self._coordinator.rows, match)

    def adverse_impact(
        self,
        *,
        layout: Literal["groups", "ll144"] = "groups",
        median_rule: bool | Literal["filtered"] = True,
        exclude_small: bool = False,
        against: Literal["highest", "reference"] = "highest",
        by: str | None = None,
    ) -> pd.DataFrame:
        """How often each group gets the favourable decision, over the highest group's rate.

        With `favorable=False`, that is not being flagged. The column `benefit` names it.

        Parameters
        ----------
        layout
            "ll144" is the table of New York City's Local Law 144: every group column and their
            crossing, with unknowns counted apart. The next two arguments belong to it.
        median_rule
            For scores, "selected" means above the whole sample's median, not above the cutoff, and
            `selection_rate` is then the law's scoring rate. With `favorable=False`, it means at or
            below the median.
            "filtered" takes the median of those whom the filter, and each stratum of `by`, keeps.
        exclude_small
            Leave categories under 2% of the sample out of the ratios.
        against
            "reference" divides by the reference's rate, and not by the highest.
        by
            A column, for a table within each of its levels.

        Examples
        --------
        >>> table = audit.adverse_impact(against="reference")
        >>> print(table.loc["African-American", "impact_ratio"].round(3))
        0.632
        """
        comparison = self._coordinator.divisible_by(by)
        return selection_table(comparison, layout, against, by, median_rule, exclude_small)

    def funnel(self) -> pd.DataFrame:
        """How each group narrows through `stages`, or through the tiers of a score of bands.

        `rate` is the share who passed among those who `entered` the stage, and `overall_rate` that
        among the whole group. Each ratio is against the reference, and the stages' own multiply to
        the overall one. To pass a tier is to be in it or above. The cutoff plays no part.

        Examples
        --------
        >>> hiring = fw.Audit(stages={"screen": [1, 1, 0, 1], "offer": [1, 0, None, 1]},
        ...                   group=["a", "a", "a", "b"])
        >>> hiring.funnel().loc["a", "passed"].to_dict()
        {'screen': 2, 'offer': 1}
        """
        return funnel(self._comparison)

    def rows(self, group: Any = None, cell: str | None = None) -> pd.DataFrame:
        """The original rows, with their index, of one `group` or `cell` or both.

        `cell` is "tp", "fp", "fn" or "tn"; or "flagged" or "not_flagged", which need no outcome.

        Examples
        --------
        >>> len(audit.rows(group="African-American", cell="fp"))
        805
        """
        return self._coordinator.need_rows("rows()").of(self._comparison, group, cell)

    @property
    def selected_rows(self) -> pd.DataFrame:
        """The rows of the confusion cell that was last clicked; none before a click.

        Examples
        --------
        >>> len(audit.selected_rows)
        0
        """
        rows, selection = self._coordinator.need_rows("selected_rows"), self.selection
        return rows.of(self._comparison, *selection) if selection else rows.nobody()

    def adjusted(self, metric: str, covariates: str | Sequence[str] = ()) -> pd.DataFrame:
        """A logistic regression of `metric` ("fpr", "fnr" or "selection_rate") on the group.

        `covariates` are any columns of the data, with their raw values: numbers enter as they are,
        and others as levels. `low` and `high` bound the odds ratio. `marginal_effect` is
        the mean change in the rate, against the reference or the first level, or for each unit.

        Examples
        --------
        >>> audit.groups = ["African-American", "Caucasian"]
        >>> fit = audit.adjusted("fpr", ["age", "sex", "priors_count", "c_charge_degree"])
        >>> print(fit.loc["African-American", "estimate"].round(3))
        0.547
        """
        self._comparison.study.need_decision("adjusted()")
        rows = self._coordinator.need_rows("adjusted()")
        return adjusted(self._comparison, rows, metric, covariates)

    def explain(self, covariates: str | Sequence[str], *, of: str | None = None) -> pd.DataFrame:
        """Each group's gap from the reference, as a part for each covariate and what is left.

        It is indexed by `(group, part)`, with the columns `gap`, `low`, `high` and `share`. The
        covariates' parts and "(unexplained)" add up to "(total)", in any order. This describes a
        gap and does not show its cause, and a covariate may itself be unfair.

        Parameters
        ----------
        covariates
            Any columns of the data. Numbers enter as they are, and any other column as one part.
        of
            An amount's name, "score", or a rate such as "fpr". By default it is the audit's
            metric, or its first amount if it has no score.

        Examples
        --------
        >>> parts = audit.explain(["priors_count", "age", "sex"], of="fpr")
        >>> print(parts.loc[("African-American", "(total)"), "gap"].round(3))
        0.214
        """
        rows, comparison = self._coordinator.need_rows("explain()"), self._comparison
        return explain(comparison, rows, covariates, quantity_named(comparison, of))

    @property
    def notes(self) -> NoteList:
        """The notes, in order: a sequence that can also edit, move, delete, merge and export.

        Examples
        --------
        >>> note = audit.annotate("The paper's cutoff.")
        >>> [note.text for note in audit.notes]
        ["The paper's cutoff."]
        """
        return NoteList(self._coordinator)

    def annotate(
        self,
        text: str,
        *,
        author: str | None = None,
        view: Any = None,
        group: Any = None,
        cell: str | None = None,
        metric: str | None = None,
    ) -> Note:
        """Write a note, pinned to the present state, figures and choices of the open views.

        Parameters
        ----------
        text, author
            Plain text. Markup in it is never interpreted.
        view
            Where to show a marker: a view, its class, or its name, such as "Calibration". The
            note keeps the options of a view that is given.
        group, cell, metric
            What the marker points at: a group's "tp", "fp", "fn" or "tn", or else a metric.

        Examples
        --------
        >>> audit.annotate("Not rearrested.", group="African-American", cell="fp")
        <Note 'Not rearrested.'>
        """
        comparison = self._coordinator.shown.at(tab=self._coordinator.tab_in_view())
        anchor = anchor_of(comparison, list(catalogue.results()), view, group, cell, metric)
        entry = new_note(comparison, text, author, anchor, self._coordinator.choices(view))
        self._coordinator.notes.apply({"op": "add", "note": entry})
        return Note(entry, comparison.study)

    def restore(self, note: Note | int) -> None:
        """Bring back a note's state, and the views' choices.

        Examples
        --------
        >>> note = audit.annotate("The paper's cutoff.")
        >>> audit.cutoff = 7
        >>> audit.restore(note)
        >>> audit.cutoff
        4.0
        """
        self._coordinator.restore(entry_of(self._coordinator, note))

    def save(self, path: str | PathLike[str], *, min_group_size: int | None = None) -> Path:
        """Write the counts, state and notes, but no rows, to a JSON file that `fw.load` opens.

        Parameters
        ----------
        path
            Where to write; it is returned. No existing file but a saved audit is replaced, and
            the notes that only that file has stay in it.
        min_group_size
            Leave smaller groups out of the file, and pool smaller strata.

        Examples
        --------
        >>> fw.load(audit.save("audit.json", min_group_size=50)).groups
        ['African-American', 'Caucasian', 'Hispanic', 'Other']
        """
        return save(self._coordinator, path, min_group_size)

    def to_html(
        self,
        path: str | PathLike[str],
        *,
        title: str | None = None,
        author: str | None = None,
        sections: Sequence[Any] | None = None,
        min_group_size: int | None = None,
    ) -> Path:
        """Write a report: a document to read or print, with live views and no need of Python.

        Parameters
        ----------
        path
            Where to write; it is returned. No existing file but a web page is replaced.
        title, author
            Plain text, for the first page.
        sections
            The views of the appendix, in order: names, classes, or views with their options. They
            are printed. By default it has every view, and is printed only if the reader asks.
        min_group_size
            Leave smaller groups out of the file, and pool smaller strata.

        Examples
        --------
        >>> audit.to_html("report.html", title="COMPAS by race",
        ...               sections=["ConfusionTables", fw.Strata(audit, by="priors_count")]).name
        'report.html'
        """
        outline = Outline(title, author, sections)
        return write_report(self._coordinator, path, outline, min_group_size)

    def to_excel(self, path: str | PathLike[str], *, min_group_size: int | None = None) -> Path:
        """Write a workbook with a sheet for each result, and one for the rule and the method.

        Parameters
        ----------
        path
            Where to write; it is returned. Only a workbook that this method wrote is replaced.
        min_group_size
            Leave smaller groups out of the file, and pool smaller strata.

        Examples
        --------
        >>> audit.to_excel("audit.xlsx").name
        'audit.xlsx'
        """
        return write_workbook(self._coordinator, path, min_group_size)

    def table(self, metrics: str | Sequence[str] | None = None) -> pd.DataFrame:
        """A table for a paper: each group's figures and intervals as text, under plain headings.

        `attrs["caption"]` states the rule, filter, reference and policy. `to_latex()` escapes every
        name, and uses that caption. By default it has the usual rates and AUC.

        Examples
        --------
        >>> audit.table("fpr").loc["African-American"].tolist()
        ['3,696', '0.45 (0.43 to 0.47)']
        """
        return paper_table(self._comparison, metrics)

    def close(self) -> None:
        """Close every view of this audit, in the kernel and on the page. Results still work.

        Examples
        --------
        >>> view = fw.ConfusionTables(audit)
        >>> audit.close()
        >>> view.comm is None
        True
        """
        self._coordinator.close()

    @classmethod
    def _of(cls, coordinator: Coordinator) -> Self:
        audit = cls.__new__(cls)
        audit._attach(coordinator)
        return audit

    def _attach(self, coordinator: Coordinator) -> None:
        super().__init__()
        self._coordinator = coordinator
        notify_observers(self, coordinator)

    @property
    def _comparison(self) -> Comparison:
        return self._coordinator.comparison

    def __setattr__(self, name: str, value: object) -> None:
        # `audit.cutof = 7` must not pass in silence.
        if not name.startswith("_") and not hasattr(type(self), name):
            raise unknown("setting", name, self.trait_names())
        super().__setattr__(name, value)

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._of, (self._coordinator,)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        from fairwidgets.widgets.explorer import default_display  # Views import this module.

        return default_display(self)._repr_mimebundle_(**kwargs)

    def __repr__(self) -> str:
        people, groups = round(self._comparison.tally.people.sum()), len(self._comparison.groups)
        counted = sentences.counted(self._comparison)
        return f"<Audit of {people:,} {counted} in {groups} groups. {self.rule}.>"


def coordinator_of(audit: Audit) -> Coordinator:
    """For the rest of the package. A user never needs it, so it is no attribute of an audit."""
    return audit._coordinator


def load(path: str | PathLike[str], *, notes: str | PathLike[str] | None = None) -> Audit:
    """Open an audit that `Audit.save` wrote. It has no rows, and drives every view but `Drivers`.

    Parameters
    ----------
    path
        The saved audit. It is only read.
    notes
        A file in which to keep notes from now on. Saved notes that it lacks are added to it.

    Examples
    --------
    >>> loaded = fw.load(audit.save("audit.json"))
    >>> loaded.cutoff = 7
    >>> print(loaded.confusion().loc["African-American", "fp"])
    284
    """
    return Audit._of(open_saved(path, notes))
