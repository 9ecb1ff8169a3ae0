"""Amounts at the command line. Its output is an export, so nobody's amount can be read from it."""

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli.output import as_text, printable
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.results.amounts.distances import amount_distances
from fairwidgets.core.results.amounts.gaps import (
    AmountGaps,
    amount_gaps,
    amounts,
    check_kind,
    main_kind,
)
from fairwidgets.text import amount_words, numbers, sentences

# The mean among those flagged is left out: at one cutoff less the next, it is one person's amount.
KINDS = ("mean", "same_score", "error", "absolute_error")
_LEGEND = "In brackets: {level} intervals, not corrected for the number of comparisons."


def amounts_table(audit: Audit, by: str | None = None, kind: str = "mean") -> pd.DataFrame:
    coordinator = coordinator_of(audit)
    if check_kind(coordinator.comparison, kind) != "mean":
        coordinator.need_rows(f"--kind {kind}")
    return amounts(coordinator.comparison, kind, coordinator.rows, by, least=FEWEST_SHOWN)


def distances_table(audit: Audit) -> pd.DataFrame:
    comparison = coordinator_of(audit).comparison
    if comparison.study.decided and comparison.study.amounts:
        return amount_distances(comparison, least=FEWEST_SHOWN)
    return audit.distances()


def amount_summary(audit: Audit, by: str | None) -> list[str]:
    """A table for each amount, of the gaps that its findings are about."""
    comparison = coordinator_of(audit).shown
    kind = "mean" if comparison.rows is None else main_kind(comparison.study)
    strata = {"": comparison} if by is None else comparison.labelled_strata(by)
    parts = []
    for name in comparison.study.amounts:
        whole = _gaps(comparison, name, kind)
        digits = amount_words.digits_of(whole)
        tables = {
            label: _table(stratum, _gaps(stratum, name, kind), digits)
            for label, stratum in strata.items()
        }
        table = tables[""] if by is None else pd.concat(tables, names=["stratum"])
        title = amount_words.title(comparison, name, kind)
        lines = [
            printable(title + (", weighted" if comparison.study.weighted else "")),
            as_text(table),
            printable(amount_words.cautions(comparison, name, whole, comparison.ranked)),
        ]
        parts.append("\n".join(filter(None, lines)))
    return [*parts, _LEGEND.format(level=sentences.confidence_level(comparison))]


def _gaps(comparison: Comparison, name: str, kind: str) -> AmountGaps:
    return amount_gaps(comparison, name, kind, comparison.rows, least=FEWEST_SHOWN)


def _table(comparison: Comparison, gaps: AmountGaps, digits: numbers.Digits) -> pd.DataFrame:
    as_gap, in_deviations = map(numbers.signed, (digits.size, amount_words.in_deviations.size))
    rows = []
    for group in range(len(comparison.groups)):
        is_withheld = gaps.withheld[group] or comparison.is_withheld(group)
        people = gaps.people[group]
        row = {
            "n": NOT_SHOWN if is_withheld and not people else numbers.count(people),
            "mean": numbers.with_interval(floats(gaps.mean.take(group)), digits.value),
            "gap": numbers.with_interval(floats(gaps.gap.take(group)), as_gap),
        }
        if gaps.span is None:
            row["in_sd"] = in_deviations(gaps.standardized[group])
        else:
            row["gap_linear"] = as_gap(gaps.span.linear.gap.value[group])
        rows.append(row)
    labels = sentences.marked_labels(comparison)
    return pd.DataFrame(rows, index=pd.Index(labels, name="group"))
