"""The amounts that a check judges: their rows in its table, and what its verdict leaves unsaid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairwidgets.audit.gate.estimated import linear_ratios
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.results.amounts.gaps import (
    AmountGaps,
    amount_gaps,
    by_group_and_amount,
    main_kind,
    surely,
)
from fairwidgets.core.results.gaps.disparities import linear_columns
from fairwidgets.core.stats.intervals import shared_confidence
from fairwidgets.text import amount_words, numbers, rounding, sentences
from fairwidgets.text.blocks import Block

_NO_RATIO = "there is no ratio where a mean is not above zero"
_NO_GAP = "too few people to compare"
_IS_REAL = (
    "Whatever its ratio, the gap in “{name}” is real for {groups}. To fail a gap of that size, set "
    "a tolerance nearer to 1."
)
_CANNOT_PASS = (
    "The check fails, since the gap in “{name}” is real for {groups}, and has no ratio to judge."
)


def split_names(
    comparison: Comparison, given: str | Sequence[str] | None
) -> tuple[list[str], list[str]]:
    """The metrics and the amounts among the names given. A name that is both is the metric's."""
    study = comparison.study
    if not given and study.stages:  # Each stage is judged along with selection.
        return [comparison.state.metric, "selection_rate"], []
    if not given:
        return ([comparison.state.metric], []) if study.has_decision else ([], list(study.amounts))
    names = list(dict.fromkeys([given] if isinstance(given, str) else given))
    if not study.has_decision:
        return [], [one_of("amount", name, list(study.amounts)) for name in names]
    amounts = [name for name in names if name in list(study.amounts) and name not in study.metrics]
    return [name for name in names if name not in amounts], amounts


class CheckedAmounts:
    """Some amounts under one model: their means, or with a score their gaps at the same score."""

    def __init__(
        self,
        comparison: Comparison,
        names: Sequence[str],
        together: int = 0,
        may_be_empty: bool = False,
    ) -> None:
        """With `together`, intervals and tests hold for that many comparisons at once."""
        self.comparison, self.kind = comparison, main_kind(comparison.study)
        self._together = together
        if names and self.kind == "same_score" and comparison.rows is None:
            raise InputError(
                f"A check on {names[0]!r} compares people who have the same score, which needs the "
                "rows. Build the audit from a frame that is in memory."
            )
        self._level = level = shared_confidence(comparison.state.confidence, together)
        # A check is printed in logs, so it holds no more than an export does.
        self.by_name = {
            name: amount_gaps(
                comparison, name, self.kind, comparison.rows, confidence=level, least=FEWEST_SHOWN
            )
            for name in names
        }
        for name, gaps in self.by_name.items():
            if np.isnan(gaps.gap.low).all() and not may_be_empty:
                raise InputError(
                    f"No group can be compared with the reference on {name!r}, so no gap can be "
                    f"checked. Each needs at least {FEWEST_SHOWN} people who have that amount."
                )

    @property
    def comparisons(self) -> int:
        return sum(int(np.isfinite(gaps.gap.low).sum()) for gaps in self.by_name.values())

    def table(self) -> pd.DataFrame:
        """With the columns of `Audit.disparities`, and each amount's name under `metric`."""
        columns = {name: self._columns(gaps) for name, gaps in self.by_name.items()}
        return by_group_and_amount(self.comparison, columns).rename_axis(["group", "metric"])

    def _columns(self, gaps: AmountGaps) -> dict[str, NDArray[Any]]:
        notes = np.where(np.isnan(gaps.ratio.value), _NO_RATIO, "")
        linear = {} if gaps.span is None else linear_columns(gaps.span)
        return {
            **gaps.shared_columns(),
            "ratio_low": gaps.ratio.low,
            "ratio_high": gaps.ratio.high,
            "p_value": np.minimum(gaps.p_value * max(self._together, 1), 1),
            **linear,
            "verdict": gaps.verdict,
            "note": np.where(np.isnan(gaps.gap.value), _NO_GAP, notes),
        }

    def blocks(self) -> list[Block]:
        """As people read them. It is empty if there are none."""
        if not self.by_name:
            return []
        cautions = self._cautions()
        return [self._shown(), cautions] if cautions else [self._shown()]

    def _shown(self) -> pd.DataFrame:
        """A row for each amount, and within it for each group."""
        comparison, rows, labels = self.comparison, [], []
        as_ratio = rounding.ratio_format(comparison)
        for name, gaps in self.by_name.items():
            digits, columns = amount_words.digits_of(gaps), self._columns(gaps)
            linear = linear_ratios(comparison, pd.DataFrame(columns))
            as_gap = numbers.signed(digits.size)
            for group, label in enumerate(sentences.marked_labels(comparison)):
                labels.append(label)
                row = {
                    "amount": amount_words.title(comparison, name, self.kind),
                    "value": digits.value(gaps.mean.value[group]),
                    "gap": numbers.with_interval(floats(gaps.gap.take(group)), as_gap),
                    "ratio": numbers.with_interval(floats(gaps.ratio.take(group)), as_ratio),
                    **{heading: ratios[group] for heading, ratios in linear.items()},
                    "verdict": str(gaps.verdict[group]),
                    "note": str(columns["note"][group]),
                }
                rows.append(row)
        table = pd.DataFrame(rows, index=pd.Index(labels, dtype=object))
        return table if any(table["note"]) else table.drop(columns="note")

    def _cautions(self) -> str:
        groups = self.comparison.ranked
        return sentences.joined(
            *(
                amount_words.cautions(self.comparison, name, gaps, groups)
                for name, gaps in self.by_name.items()
            )
        )

    def real_and_within(self) -> list[str]:
        """A ratio means little for a rate of interest, so "within" must not stand alone."""
        return self._on_real_gaps(_IS_REAL, has_ratio=True)

    def real_with_no_ratio(self) -> list[str]:
        return self._on_real_gaps(_CANNOT_PASS, has_ratio=False)

    def _on_real_gaps(self, wording: str, has_ratio: bool) -> list[str]:
        said = []
        for name, gaps in self.by_name.items():
            _, low, high = surely(gaps, self.comparison.reference, self._level).gap
            is_real = (low > 0) | (high < 0)
            is_meant = gaps.verdict == "within" if has_ratio else np.isnan(gaps.ratio.low)
            as_gap = numbers.signed(amount_words.digits_of(gaps).size)
            groups = [
                f"{self.comparison.labels[group]} ({as_gap(gaps.gap.value[group])})"
                for group in np.flatnonzero(is_real & is_meant)
            ]
            if groups:
                said.append(wording.format(name=name, groups=sentences.first_few_phrases(groups)))
        return said
