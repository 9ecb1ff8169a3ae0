"""Every metric, defined once as a formula. The page receives these definitions as data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fairwidgets.core.arrays import Floats, floats
from fairwidgets.core.counts.distribution import WEIGHT, size_behind
from fairwidgets.core.errors import InputError
from fairwidgets.core.formula import CELLS, Tree, as_proportion, evaluate, parse

# The rows and columns of a confusion table, under the names that `Words.phrases` gives them.
MARGINS = {
    "positive": ("tp", "fn"),
    "negative": ("fp", "tn"),
    "flagged": ("tp", "fp"),
    "clear": ("fn", "tn"),
}
# JSON has no infinity.
UNBOUNDED = (-1e300, 1e300)
_LONGEST_FORMULA = 300
# Columns of the tables that metrics appear in.
_TAKEN = (
    *CELLS,
    "n",
    "people",
    "flagged",
    "cutoff",
    "cost",
    "gap",
    "group",
    "delta",
    "calibration",
)


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    # None for AUC alone, which needs the scores and not a confusion table.
    formula: str | None
    # The values that it can take, for the axis of a chart.
    domain: tuple[float, float] = (0, 1)

    @cached_property
    def tree(self) -> Tree | None:
        return None if self.formula is None else parse(self.formula)

    @cached_property
    def numerator(self) -> tuple[str, ...]:
        """The cells above the line of a proportion; none for any other metric."""
        return as_proportion(self.tree)[0] if self.tree else ()

    @cached_property
    def denominator(self) -> tuple[str, ...]:
        return as_proportion(self.tree)[1] if self.tree else ()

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
        return (
            self.name.upper() if len(self.name) <= 3 else self.name.replace("_", " ").capitalize()
        )

    @property
    def name_in_sentence(self) -> str:
        if self.name not in METRICS:
            return self.name
        return self.short_title if self.short_title.isupper() else self.short_title.lower()

    @property
    def given(self) -> str:
        """The margin that a rate is taken among, if any: "Of those <given>, 45% were <event>"."""
        among = set(self.denominator)
        return next((margin for margin, cells in MARGINS.items() if set(cells) == among), "")

    @property
    def event(self) -> str:
        among, counted = set(self.denominator), set(self.numerator)
        matches = (margin for margin, cells in MARGINS.items() if among & set(cells) == counted)
        return next(matches, "") if self.given or among == set(CELLS) else ""

    def value(self, cells: Floats) -> Floats:
        """From cells with shape (4, ...)."""
        assert self.tree is not None, "AUC is not a function of the cells"
        return evaluate(self.tree, cells)

    def proportion(self, counts: Floats) -> tuple[Floats, Floats]:
        """From counts with shape (3, 4, ...): a rate, and the effective size that it rests on."""
        among = [CELLS.index(cell) for cell in self.denominator]
        is_counted = floats([cell in self.numerator for cell in self.denominator])
        return self.value(counts[WEIGHT]), size_behind(is_counted, counts[:, among])

    def why_undefined(self, cells: Floats, phrases: dict[str, str]) -> str:
        """Which people are absent, for a value that came out as NaN."""
        if not cells.any():
            return phrases["none_at_all"]
        margins = [self.given] if self.given else MARGINS
        empty = (margin for margin in margins if not add_cells(cells, MARGINS[margin]))
        return phrases[f"none_{next(empty, 'to_divide_by')}"]


METRICS = {
    metric.name: metric
    for metric in (
        Metric("prevalence", "Prevalence", "(tp + fn) / n"),
        Metric("selection_rate", "Selection rate", "(tp + fp) / n"),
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
    if not any(cell in str(metric.tree) for cell in CELLS):
        raise InputError(f"The formula for {name!r} must use tp, fp, fn, tn or n.")
    return metric if metric.is_rate else replace(metric, domain=UNBOUNDED)


def add_cells(cells: Floats, names: Sequence[str]) -> Floats:
    """Sum the named cells of an array with shape (4, ...)."""
    total: Floats = cells[[CELLS.index(name) for name in names]].sum(axis=0)
    return total
