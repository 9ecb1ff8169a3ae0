"""Every metric, defined once as a formula. The page receives these definitions as data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.counts.cells import UNKNOWN, Cells, Counts
from fairwidgets.core.counts.totals import Totals
from fairwidgets.core.errors import InputError
from fairwidgets.core.formula import CELLS, Tree, as_proportion, cells_in, evaluate, parse
from fairwidgets.core.stats.correlation import correlation_of
from fairwidgets.core.stats.effective_size import Proportion, batch_pulls, effective_size_of_mean

# The rows and columns of a confusion table, under the names that `Words.phrases` gives them.
MARGINS = {
    "positive": ("tp", "fn"),
    "negative": ("fp", "tn"),
    "flagged": ("tp", "fp"),
    "clear": ("fn", "tn"),
}
# JSON has no infinity.
UNBOUNDED = (-1e300, 1e300)
NO_KNOWN_OUTCOME = "nobody in this group has a known outcome"
AMONG_KNOWN = ", among its known outcomes"
# A formula's slope is taken over this share of a table's people.
INFLUENCE_STEP = 1e-6
_LONGEST_FORMULA = 300
# Columns of the tables that metrics appear in.
_TAKEN = (
    *CELLS,
    "n",
    "people",
    "flagged",
    "outcome_unknown",
    "cutoff",
    "cost",
    "gap",
    "group",
    "delta",
    "calibration",
)
_Table = TypeVar("_Table", Cells, Counts)


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    # None for AUC alone, which needs the scores and not a confusion table.
    formula: str | None
    # The values that it can take, for the axis of a chart.
    domain: tuple[float, float] = (0, 1)
    # False for the selection rate alone. It counts everyone, and the others those with an outcome.
    needs_outcome: bool = True
    # Why one audit cannot know it, if it cannot. Its value is then NaN. See `Study.metrics`.
    why_unknowable: str = ""

    @cached_property
    def tree(self) -> Tree | None:
        return None if self.formula is None else parse(self.formula)

    @cached_property
    def numerator(self) -> tuple[str, ...]:
        """The counts above the line of a proportion; none for any other metric."""
        above, _ = self._as_proportion
        return above if self.needs_outcome else (*above, "unknown_flagged")

    @cached_property
    def denominator(self) -> tuple[str, ...]:
        _, below = self._as_proportion
        return below if self.needs_outcome else (*below, *UNKNOWN)

    @cached_property
    def _as_proportion(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return as_proportion(self.tree) if self.tree else ((), ())

    @property
    def is_rate(self) -> bool:
        return bool(self.denominator)

    @property
    def rests_on(self) -> list[tuple[str, ...]]:
        """The sets of cells that each need many people for the metric to be steady."""
        return [self.denominator] if self.is_rate else [MARGINS["positive"], MARGINS["negative"]]

    @property
    def is_bounded(self) -> bool:
        return self.domain != UNBOUNDED

    @property
    def follows_cutoff(self) -> bool:
        return self.name not in ("auc", "prevalence")

    @property
    def short_title(self) -> str:
        if self.name not in METRICS:
            return self.title
        is_initials = len(self.name) <= 3
        return self.name.upper() if is_initials else self.name.replace("_", " ").capitalize()

    @property
    def name_in_sentence(self) -> str:
        if self.name not in METRICS:
            return self.name
        return self.short_title if self.short_title.isupper() else self.short_title.lower()

    @property
    def given(self) -> str:
        """The margin that a rate is taken among, if any: "Of those <given>, 45% were <event>"."""
        for margin, cells in MARGINS.items():
            if set(cells) == set(self.denominator):
                return margin
        return ""

    @property
    def event(self) -> str:
        """The margin that a rate counts, if it can be put in that sentence. Accuracy cannot."""
        counted, among = map(set, self._as_proportion)
        if self.given or among == set(CELLS):
            for margin, cells in MARGINS.items():
                if among & set(cells) == counted:
                    return margin
        return ""

    def value(self, cells: Cells) -> Floats:
        assert self.tree is not None, "AUC is not a function of the cells"
        values = evaluate(self.tree, self.table(cells).by_name)
        return np.full_like(values, np.nan) if self.why_unknowable else values

    def needs_any(self, cells: Sequence[str]) -> bool:
        """Whether it depends on the outcomes of the people in any of these cells."""
        if self.tree is None:  # AUC ranks everyone.
            return bool(cells)
        return self.needs_outcome and not cells_in(self.tree).isdisjoint(cells)

    def table(self, counts: _Table) -> _Table:
        """The four cells that the formula is applied to."""
        return counts.known if self.needs_outcome else counts.by_decision

    def proportion(self, counts: Counts) -> Proportion:
        """For a rate: its value, and the effective size that it rests on."""
        size = effective_size_of_mean(*self._hits_and_misses(counts))
        return Proportion(self.value(counts.weight), size)

    def _hits_and_misses(self, counts: Counts) -> tuple[Floats, Totals]:
        """For each cell of a rate's denominator: 1 or 0 for whether it counts, and its people."""
        above, below = self._as_proportion
        return floats([cell in above for cell in below]), self.table(counts).as_classes(below)

    def influences(self, cells: Cells) -> Floats:
        """How far one more person moves the metric, with a first axis for the cell they are in."""
        step = INFLUENCE_STEP * cells.total()
        moved = [
            self.value(Cells(**(cells.held | {name: cell + step})))
            for name, cell in cells.held.items()
        ]
        return divide(floats(moved) - self.value(cells), step)

    def correlation(self, own: Counts, base: Counts) -> Floats:
        """Of the metric in some tables with that in a base: one for them all, or one for each."""
        return correlation_of(self.pulls(own), self.pulls(base))

    def pulls(self, counts: Counts) -> Floats:
        """The metric's `batch_pulls` in each table."""
        if not counts.tp.has_clusters:
            return np.zeros((*counts.tp.people.shape, 0))
        if self.is_rate:
            return batch_pulls(*self._hits_and_misses(counts))
        return batch_pulls(self.influences(counts.known.weight), counts.as_classes())

    def why_undefined(self, cells: Cells, phrases: dict[str, str]) -> str:
        """Which people are absent from one table, for a value that came out as NaN."""
        if self.why_unknowable:
            return self.why_unknowable
        if not cells.total():
            return phrases["none_at_all"]
        if not cells.known.total():
            return NO_KNOWN_OUTCOME
        for margin in [self.given] if self.given else MARGINS:
            if not cells.total(MARGINS[margin]):
                lacks_some = cells.total() > cells.known.total()
                return phrases[f"none_{margin}"] + (AMONG_KNOWN if lacks_some else "")
        return phrases["none_to_divide_by"]


METRICS = {
    metric.name: metric
    for metric in (
        Metric("prevalence", "Prevalence", "(tp + fn) / n"),
        Metric("selection_rate", "Selection rate", "(tp + fp) / n", needs_outcome=False),
        Metric("tpr", "True positive rate", "tp / (tp + fn)"),
        Metric("fpr", "False positive rate", "fp / (fp + tn)"),
        Metric("fnr", "False negative rate", "fn / (tp + fn)"),
        Metric("tnr", "True negative rate", "tn / (fp + tn)"),
        Metric("ppv", "Positive predictive value", "tp / (tp + fp)"),
        Metric("npv", "Negative predictive value", "tn / (fn + tn)"),
        Metric("fdr", "False discovery rate", "fp / (tp + fp)"),
        Metric("for", "False omission rate", "fn / (fn + tn)"),
        Metric("accuracy", "Accuracy", "(tp + tn) / n"),
        Metric("balanced_accuracy", "Balanced accuracy", "(tp / (tp + fn) + tn / (fp + tn)) / 2"),
        Metric("f1", "F1 score", "2 * tp / (2 * tp + fp + fn)"),
        Metric(
            "mcc",
            "Matthews correlation",
            "(tp * tn - fp * fn) / sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))",
            domain=(-1, 1),
        ),
        Metric("auc", "Area under the ROC curve", None),
    )
}


OTHER_NAMES = {
    "recall": "tpr",
    "sensitivity": "tpr",
    "specificity": "tnr",
    "precision": "ppv",
}


def own_metric(name: object, formula: object) -> Metric:
    """A metric of the user's. One that is some people out of more is a rate like any other."""
    if not (isinstance(name, str) and re.fullmatch(r"[^\W\d_][\w ]{0,39}", name)):
        raise InputError(f"A formula's name must be a short word, such as 'profit', not {name!r}.")
    if name in METRICS or name in _TAKEN:
        raise InputError(f"The name {name!r} is taken. Give the formula another.")
    if not isinstance(formula, str) or len(formula) > _LONGEST_FORMULA:
        raise InputError(
            f"The formula for {name!r} must be text of up to {_LONGEST_FORMULA} characters."
        )
    metric = Metric(name, name[0].upper() + name[1:], formula)
    if not metric.needs_any(CELLS):
        raise InputError(f"The formula for {name!r} must use tp, fp, fn, tn or n.")
    return metric if metric.is_rate else replace(metric, domain=UNBOUNDED)
