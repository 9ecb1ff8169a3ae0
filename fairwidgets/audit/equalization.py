"""What `Audit.equalize` returns."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np
import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.alternatives.equalize import (
    EQUALIZED,
    choose_cutoffs,
    criterion_named,
    gaps_to_expect,
    remaining_gaps,
    why_no_proposal,
    with_cutoffs,
)
from fairwidgets.core.results.alternatives.hardt import randomised_optimum
from fairwidgets.core.results.alternatives.sweep import expected_cost
from fairwidgets.core.results.gaps.impact import impact
from fairwidgets.text import numbers, sentences, setting
from fairwidgets.text.blocks import Block, as_html, as_text, figure

_REPORTED = ("selection_rate", "fpr", "fnr", "ppv", "accuracy")


class Equalization:
    """Proposed cutoffs, with what they achieve and cost. Nothing changes until `apply()`.

    Attributes
    ----------
    criterion
        What was made equal.
    cutoffs
        The cutoff for each group compared.
    gaps
        Each group's remaining distance from the reference; for two rates, the larger. It is
        measured on the people whom the cutoffs were fitted to: see `expected_gaps`.
    cost, cost_before
        The expected cost of errors per person, with and without these cutoffs.
    """

    def __init__(
        self,
        coordinator: Coordinator,
        criterion: str,
        within: float | None,
        cost_ratio: float,
        maximize: str | None,
    ) -> None:
        before, criterion = coordinator.comparison, criterion_named(criterion)
        cutoffs = choose_cutoffs(before, criterion, within, cost_ratio, maximize)
        self._why_none = why_no_proposal(before, criterion, within, maximize)
        self._coordinator, self._cost_ratio = coordinator, cost_ratio
        self._before, self._after = before, with_cutoffs(before, cutoffs)
        self.criterion, self._maximized = criterion, maximize and before.study.metric(maximize)
        self.cutoffs: dict[Hashable, float] = dict(zip(before.keys, cutoffs.tolist(), strict=True))
        gaps = pd.DataFrame({"gap": remaining_gaps(self._after, criterion)}, index=before.index())
        self.gaps: pd.Series[float] = before.addressable(gaps)["gap"]
        self.cost, self.cost_before = self._cost(self._after), self._cost(before)

    def apply(self) -> None:
        """Put the cutoffs in force.

        Examples
        --------
        >>> audit.groups = ["African-American", "Caucasian"]
        >>> audit.equalize("error_rates").apply()
        >>> audit.group_cutoffs
        {'African-American': 6.0}
        """
        proposal, coordinator = self._after, self._coordinator
        model, group_by = proposal.state.model, proposal.state.group_by
        own = proposal.state.group_cutoffs.get(model, {})
        with coordinator.lock:
            if (coordinator.state.model, coordinator.state.group_by) != (model, group_by):
                raise InputError("The model or the grouping has changed. Call equalize() again.")
            coordinator.update(
                cutoff=proposal.state.cutoffs[model],
                group_cutoffs={proposal.grouping.key(codes): own[codes] for codes in own},
            )

    @cached_property
    def expected_gaps(self) -> pd.DataFrame:
        """The `gap` to expect on new people, from `low` to `high`. `gaps` flatters the cutoffs.

        Examples
        --------
        >>> print(audit.equalize("fpr").expected_gaps.loc["Hispanic", "gap"].round(2))
        0.02
        """
        gap, low, high = gaps_to_expect(self._after, self.criterion)
        table = pd.DataFrame({"gap": gap, "low": low, "high": high}, index=self._before.index())
        return self._before.addressable(table)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Each metric before and after, with its gap to the reference.

        The gaps in `penalty_negative` and `penalty_positive` are Δ under the audit's policy.

        Examples
        --------
        >>> changes = audit.equalize("error_rates").changes
        >>> print(changes.loc[("African-American", "ppv"), "gap_after"].round(3))
        0.095
        """
        comparison, columns = self._before, {}
        for when, side in (("before", comparison), ("after", self._after)):
            names = _REPORTED if comparison.study.outcome is not None else _REPORTED[:1]
            values = {name: side.values(name) for name in (*names, *dict(side.study.formulas))}
            if comparison.study.knows_errors:
                means = impact(side)["mean"].to_numpy().reshape(-1, 2).T
                values |= {"penalty_negative": means[0], "penalty_positive": means[1]}
            table = floats(list(values.values())).T
            columns[when] = table.ravel()
            columns[f"gap_{when}"] = (table - table[comparison.reference]).ravel()
        frame = pd.DataFrame(columns, index=comparison.index(metric=list(values)))
        return frame[["before", "after", "gap_before", "gap_after"]]

    @cached_property
    def randomised(self) -> "pd.Series[float]":
        """Hardt's bound: the least cost of exact equality if decisions may use chance.

        Examples
        --------
        >>> audit.equalize("error_rates").randomised.index.tolist()
        ['cost', 'accuracy', 'fpr', 'fnr']
        """
        return pd.Series(randomised_optimum(self._before, self._equalized, self._cost_ratio))

    @property
    def _equalized(self) -> tuple[str, ...]:
        return EQUALIZED[self.criterion]

    def _cost(self, comparison: Comparison) -> float:
        if not comparison.study.knows_errors:
            return float("nan")
        return float(expected_cost(comparison.counts.weight.pooled(), self._cost_ratio))

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        comparison = self._before
        if self._why_none:
            return [self._why_none]
        cutoffs = {
            "cutoff now": [setting.stop_text(comparison, each) for each in comparison.cutoffs],
            "proposed": [setting.stop_text(comparison, each) for each in self.cutoffs.values()],
            "gap that remains": [figure(gap) for gap in self.gaps],
            "gap to expect on new people": [
                numbers.DASH
                if group == comparison.reference
                else numbers.with_interval(row, numbers.thousandths)
                for group, row in enumerate(self.expected_gaps.to_numpy())
            ],
        }
        blocks: list[Block] = [
            f"Cutoffs that bring {' and '.join(self._equalized)} close to those of "
            f"{comparison.labels[comparison.reference]}. Nothing changes until you call .apply().",
            pd.DataFrame(cutoffs, index=sentences.marked_labels(comparison)),
        ]
        blocks += filter(None, [sentences.decides_nothing(comparison, self._after)])
        if comparison.others:
            blocks += ["Each gap to the reference, now → proposed:", self._gap_table()]
        return [*blocks, *self._cost_sentences(), sentences.LEGAL_NOTE]

    def _gap_table(self) -> pd.DataFrame:
        comparison, phrases = self._before, self._before.study.words.phrases
        moves = [
            f"{figure(before, '+.3f')} → {figure(after, '+.3f')}"
            for before, after in self.changes[["gap_before", "gap_after"]].to_numpy()
        ]
        titles = {f"penalty_{y}": f"Δ, {phrases['those_' + y]}" for y in ("negative", "positive")}
        names = [titles.get(name, name) for name in self.changes.index.unique("metric")]
        table = np.reshape(moves, (len(comparison.groups), -1))[comparison.others]
        return pd.DataFrame(
            table.T, index=names, columns=[comparison.labels[group] for group in comparison.others]
        )

    def _cost_sentences(self) -> list[str]:
        if np.isnan(self.cost):
            return []
        if metric := self._maximized:
            now, then = (
                metric.value(side.counts.weight.pooled()) for side in (self._before, self._after)
            )
            return [f"{metric.title} over all groups: {now:.4f} now, {then:.4f} proposed."]
        sentences = [
            f"Cost of errors per person: {self.cost_before:.4f} now, {self.cost:.4f} proposed "
            f"(a false negative costs 1, a false positive {numbers.plain(self._cost_ratio)})."
        ]
        if not np.isnan(self.randomised["cost"]):
            sentences.append(
                f"Hardt's bound: no rule on these cutoffs, even one that uses chance, makes the "
                f"gap exactly zero for less than {self.randomised['cost']:.4f}. It may move every "
                "cutoff, the reference's too."
            )
        return sentences
