"""What a gap is a gap in: a number that each person has, whose mean the groups differ in."""

from dataclasses import dataclass

import numpy as np

from fairwidgets.core.arrays import Floats, Ints, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.study import Study
from fairwidgets.core.errors import InputError, unknown
from fairwidgets.core.metrics import METRICS, OTHER_NAMES, Metric
from fairwidgets.core.results.amounts.gaps import AmountGaps, amount_gaps
from fairwidgets.core.results.amounts.people import protected_amount
from fairwidgets.core.results.explanations.covariates import RowSource, counted_in
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.core.results.gaps.disparities import gaps
from fairwidgets.core.stats.intervals import Estimate

SCORE = "score"


@dataclass(frozen=True)
class Rate:
    metric: Metric

    @property
    def name(self) -> str:
        return self.metric.name

    def of_rows(self, comparison: Comparison, rows: RowSource, cells: Ints) -> Floats:
        """Each row's number, given its cell. NaN for a row that does not count."""
        comparison.study.knowable_metric(self.name)
        is_in_numerator, is_in_denominator = counted_in(self.metric, cells)
        return np.where(is_in_denominator, floats(is_in_numerator), np.nan)

    def stated_gaps(self, comparison: Comparison) -> Estimate | None:
        """Each group's gap from the reference as other results give it, if any does."""
        found = gaps(comparison, self.name)
        return Estimate(found["difference"], found["difference_low"], found["difference_high"])


@dataclass(frozen=True)
class Score:
    name = SCORE

    def of_rows(self, comparison: Comparison, rows: RowSource, cells: Ints) -> Floats:
        return floats(rows.scores[comparison.state.model])

    def stated_gaps(self, comparison: Comparison) -> Estimate | None:
        return None


@dataclass(frozen=True)
class MeanAmount:
    name: str
    # As in `amount_gaps`. Above zero, the figures are to leave Python.
    least: int = 0

    def gaps(self, comparison: Comparison) -> AmountGaps:
        return amount_gaps(comparison, self.name, least=self.least)

    def of_rows(self, comparison: Comparison, rows: RowSource, cells: Ints) -> Floats:
        amount = protected_amount(comparison.study, self.name, self.least)
        usable = [bucket for buckets in comparison.buckets for bucket in amount.usable(buckets)]
        return np.where(np.isin(rows.bucket, usable), rows.amounts[self.name], np.nan)

    def stated_gaps(self, comparison: Comparison) -> Estimate | None:
        return self.gaps(comparison).gap

    def known_sets(self, study: Study) -> Ints:
        """For each bucket, a number for the smallest set around it whose mean a page can have."""
        sets = np.arange(len(study.buckets))
        for pool in protected_amount(study, self.name, self.least).pools:
            sets[list(pool)] = pool[0]
        return sets


Quantity = Rate | Score | MeanAmount


def _usual(comparison: Comparison) -> str:
    """The name of what the audit is about."""
    study = comparison.study
    return shown_rate(comparison) if study.has_decision else next(iter(study.amounts))


def quantity_named(comparison: Comparison, given: object, least: int = 0) -> Quantity:
    """`least` is for an amount, as in `amount_gaps`."""
    study = comparison.study
    name = _usual(comparison) if given is None else str(given)
    if name in study.amounts:
        return MeanAmount(name, least)
    if name == SCORE:
        study.need_score("A gap in the score")
        return Score()
    if name not in METRICS | study.metrics and name.casefold() not in OTHER_NAMES:
        raise unknown("amount, score or rate named", given, _names(study))
    study.need_decision(f"A gap in {name!r}")
    metric = study.metric(name)
    if not metric.is_rate:
        raise InputError(
            f"{metric.title} is not a mean over people, so its gap cannot be split. Choose a "
            "rate, such as 'fpr' or 'selection_rate'."
        )
    return Rate(metric)


def _names(study: Study) -> list[str]:
    rates = [metric.name for metric in study.metrics.values() if metric.is_rate]
    score = [] if study.decided else [SCORE]
    return [*study.amounts, *score, *(rates if study.has_decision else ())]
