"""Per-group cutoffs that bring a criterion as close to equal as the score allows."""

from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np
import pandas as pd

from fairwidgets.core import metrics as rates
from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.distribution import WEIGHT
from fairwidgets.core.errors import InputError, number, one_of
from fairwidgets.core.results.hardt import randomised_optimum
from fairwidgets.core.results.impact import impact
from fairwidgets.core.results.metric_table import expected_cost, total_cost
from fairwidgets.text.blocks import Block, as_html, as_text, figure
from fairwidgets.text.sentences import plain

EQUALIZED = {
    "selection_rate": ("selection_rate",),
    "fpr": ("fpr",),
    "fnr": ("fnr",),
    "ppv": ("ppv",),
    "error_rates": ("fpr", "fnr"),
}
_REPORTED = ("selection_rate", "fpr", "fnr", "ppv", "accuracy")
_LEGAL_NOTE = "Different cutoffs by protected group are unlawful in US employment testing."


class Equalization:
    """Proposed cutoffs, with what they achieve and cost. Nothing changes until `apply()`.

    Attributes
    ----------
    cutoffs
        The cutoff for each group compared.
    gaps
        Each group's remaining distance from the reference; for two rates, the larger.
    cost, cost_before
        The expected cost of errors per person, with and without these cutoffs.
    """

    def __init__(
        self,
        before: Comparison,
        criterion: str,
        cutoffs: Floats,
        cost_ratio: float,
        apply: Callable[[Comparison], None],
    ) -> None:
        state = before.state
        shared = float(cutoffs[before.reference])
        # Groups that are not compared keep the cutoff they had.
        every = {codes: state.cutoff_of(codes) for codes in before.grouping.buckets}
        every |= dict(zip(before.groups, cutoffs.tolist(), strict=True))
        own = {codes: cutoff for codes, cutoff in every.items() if cutoff != shared}
        others = {m: kept for m, kept in state.group_cutoffs.items() if m != state.model}
        self._before, self._cost_ratio, self._apply = before, cost_ratio, apply
        self._after = before.at(
            cutoffs={**state.cutoffs, state.model: shared},
            group_cutoffs=others | ({state.model: own} if own else {}),
        )
        self.criterion = criterion
        self.cutoffs: dict[Hashable, float] = dict(zip(before.keys, cutoffs.tolist(), strict=True))
        values = _values(criterion, self._after.counts[WEIGHT])
        gaps = np.abs(values - values[:, [before.reference]]).max(axis=0)
        table = before.addressable(pd.DataFrame({"gap": gaps}, index=before.index()))
        self.gaps: pd.Series[float] = table["gap"]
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
        self._apply(self._after)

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
            values = {name: rates.value(name, side.counts[WEIGHT]) for name in names}
            if comparison.study.outcome is not None:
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
        if comparison.study.outcome is None:
            return float("nan")
        return float(expected_cost(comparison.counts[WEIGHT].sum(axis=1), self._cost_ratio))

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        comparison = self._before
        cutoffs = {
            "cutoff now": [plain(cutoff) for cutoff in comparison.cutoffs],
            "proposed": [plain(cutoff) for cutoff in self.cutoffs.values()],
            "gap that remains": [figure(gap) for gap in self.gaps],
        }
        blocks: list[Block] = [
            f"Cutoffs that bring {' and '.join(self._equalized)} close to those of "
            f"{comparison.labels[comparison.reference]}. Nothing changes until you call .apply().",
            pd.DataFrame(cutoffs, index=comparison.labels),
        ]
        if comparison.others:
            blocks += ["Each gap to the reference, now → proposed:", self._gap_table()]
        return [*blocks, *self._cost_sentences(), _LEGAL_NOTE]

    def _gap_table(self) -> pd.DataFrame:
        comparison, phrases = self._before, self._before.study.words.phrases()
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
        sentences = [
            f"Cost of errors per person: {self.cost_before:.4f} now, {self.cost:.4f} proposed "
            f"(a false negative costs 1, a false positive {plain(self._cost_ratio)})."
        ]
        if not np.isnan(self.randomised["cost"]):
            sentences.append(
                f"Hardt's bound: no rule on these cutoffs, even one that uses chance, makes the "
                f"gap exactly zero for less than {self.randomised['cost']:.4f}. It may move every "
                "cutoff, the reference's too."
            )
        return sentences


def choose_cutoffs(
    comparison: Comparison, criterion: str, within: float | None, cost_ratio: float
) -> Floats:
    one_of("criterion", criterion, list(EQUALIZED))
    number("cost_ratio", cost_ratio, 0)
    comparison.study.need_score("Equalizing")
    if criterion != "selection_rate" or within is not None:
        comparison.study.need_outcome("This way of equalizing")
    stops = np.union1d(comparison.scale.stops, comparison.cutoffs[comparison.reference])
    cells = comparison.counts_across(stops)[WEIGHT]
    values = _values(criterion, cells)
    if within is None:
        return _holding_reference(comparison, criterion, stops, values)
    within = number("within", within, 0, 1)
    return _cheapest(comparison, stops, values, total_cost(cells, cost_ratio), within)


def _values(criterion: str, cells: Floats) -> Floats:
    return floats([rates.value(name, cells) for name in EQUALIZED[criterion]])


def _holding_reference(
    comparison: Comparison, criterion: str, stops: Floats, values: Floats
) -> Floats:
    held = comparison.cutoffs[comparison.reference]
    target = values[:, comparison.reference, stops.searchsorted(held)]
    if np.isnan(target).any():
        raise InputError(
            f"{criterion} is undefined for the reference group at its cutoff, so there is nothing "
            "to match. Choose another cutoff or reference."
        )
    gaps = np.abs(values - target[:, None, None]).max(axis=0).round(12)
    # Of equally good cutoffs take the nearest; a group with no such rate then keeps the shared one.
    nearest_first = np.argsort(np.abs(stops - held), kind="stable")
    best = np.nan_to_num(gaps[:, nearest_first], nan=2).argmin(axis=1)
    return floats(stops[nearest_first[best]])


def _cheapest(
    comparison: Comparison, stops: Floats, values: Floats, costs: Floats, within: float
) -> Floats:
    """For every cutoff of the reference, each group's cheapest match; then the cheapest of all."""
    total = costs[comparison.reference].copy()
    picks = np.tile(np.arange(len(stops)), (len(comparison.groups), 1))
    for group in comparison.others:
        if not np.isnan(values[:, group]).any(axis=0).all():
            gaps = np.abs(values[:, comparison.reference, :, None] - values[:, group, None, :])
            allowed = np.where((gaps <= within + 1e-12).all(axis=0), costs[group], np.inf)
            picks[group] = allowed.argmin(axis=1)
            total += allowed.min(axis=1)
        else:
            total += costs[group]
    if np.isinf(total).all():
        raise InputError(
            f"No cutoffs bring every group within {within:g} of the reference. "
            "Allow a wider gap, or compare fewer groups."
        )
    return stops[picks[:, total.argmin()]]
