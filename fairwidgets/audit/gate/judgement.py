"""From a check's gaps to its verdict, whether it passes, and the sentences that say why."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairwidgets.audit.gate.estimated import disagreement
from fairwidgets.audit.gate.scope import Scope
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.order import OF_STAGES
from fairwidgets.core.results.findings.ranking import find
from fairwidgets.core.tables import stack
from fairwidgets.text import claim_words, sentences, written_claims
from fairwidgets.text.blocks import Block

_REQUIRED = "That fails, since every gap is required to be within."
_NOTHING_CHECKED = (
    "INCONCLUSIVE: nothing was checked, so the check fails. {why} "
    "Check selection instead: check('selection_rate') (--metric selection_rate)."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Judgement:
    scope: Scope
    # By model: the gaps that are judged, and the same allowing for `together` comparisons.
    tables: Mapping[str, pd.DataFrame]
    corrected: Mapping[str, pd.DataFrame]
    together: int
    is_pooled: bool
    # Sentences on the tables, which follow their verdict; and others, which end the conclusion.
    on_tables: Sequence[str] = ()
    closing: Sequence[str] = ()
    # The tables as people read them, and how to read their verdicts.
    evidence: Sequence[Block]
    legend: str

    @cached_property
    def gaps(self) -> pd.DataFrame:
        first, *others = self.tables.values()
        return stack(dict(self.tables), "model") if others else first

    @cached_property
    def _verdict_of_tables(self) -> str:
        found = set(self.gaps["verdict"])
        return next((worst for worst in ("outside", "inconclusive") if worst in found), "within")

    @property
    def verdict(self) -> str:
        """The worst in the tables, and of the gaps since a change."""
        return self.scope.changes.with_verdict(self._verdict_of_tables)

    @cached_property
    def _real_with_no_ratio(self) -> list[str]:
        of_models = self.scope.corrected.values()
        return [said for gaps in of_models for said in gaps.amounts.real_with_no_ratio()]

    @property
    def passes(self) -> bool:
        """A gate must not pass if it has nothing to judge, or a real gap that it cannot judge."""
        if not self.scope.has_gaps or self._real_with_no_ratio:
            return False
        return self.verdict == "within" if self.scope.requires_within else self.verdict != "outside"

    @cached_property
    def conclusion(self) -> str:
        """Worked out when it is read, since a test that only asserts has no use for findings."""
        scope, of_tables = self.scope, self._verdict_of_tables
        why_not_checked = _why_not_checked(scope.comparison, scope.unknowable)
        if not scope.has_gaps:
            return _NOTHING_CHECKED.format(why=why_not_checked)
        corrected = stack(dict(self.corrected), "model")
        in_figures = _in_figures(self.gaps, corrected, of_tables, self.together)
        on_tables = sentences.joined(in_figures, *dict.fromkeys(self.on_tables))
        points_to_findings = not scope.are_named and not scope.unknowable
        return sentences.joined(
            scope.changes.with_conclusion(of_tables, on_tables, self.is_pooled),
            _REQUIRED if scope.requires_within and self.verdict == "inconclusive" else "",
            disagreement(scope.comparison, self.gaps) if self.passes else "",
            *dict.fromkeys([*self._real_with_no_ratio, *self.closing]),
            why_not_checked,
            _unchecked_finding(scope.comparison) if points_to_findings else "",
        )


def _in_figures(gaps: pd.DataFrame, corrected: pd.DataFrame, verdict: str, together: int) -> str:
    verdicts = gaps["verdict"].to_numpy()
    total, is_outside = (verdicts != "reference").sum(), verdicts == "outside"
    of_all = f"of {total} {'gap' if total == 1 else 'gaps'}"
    is_unequal = ((corrected["ratio_low"] > 1) | (corrected["ratio_high"] < 1)).to_numpy()
    real = ((verdicts == "inconclusive") & is_unequal).sum()
    unsure = (verdicts == "inconclusive").sum() - real
    fragile = (is_outside & (corrected["verdict"].to_numpy() != "outside")).sum()
    opening = {
        "outside": f"OUTSIDE the tolerance: {is_outside.sum()} {of_all}.",
        "inconclusive": "INCONCLUSIVE.",
        "within": f"WITHIN the tolerance: {total} {of_all}.",
    }
    which = "This failure" if fragile == is_outside.sum() else f"{fragile} of those"
    return sentences.joined(
        opening[verdict],
        f"{which} would not survive a correction for making {together} comparisons: see "
        "correction='simultaneous' (--correction simultaneous)."
        if fragile
        else "",
        f"For {real} {of_all} the gap is real, but whether it is beyond the tolerance is open."
        if real
        else "",
        f"For {unsure} {of_all} the evidence is inconclusive: it cannot tell either way."
        if unsure
        else "",
    )


def _why_not_checked(comparison: Comparison, names: Sequence[str]) -> str:
    if not names:
        return ""
    study = comparison.study
    said = sentences.listed([study.metrics[name].name_in_sentence for name in names])
    return sentences.UNKNOWABLE.format(
        what=sentences.capitalised(said), reason=study.why_errors_unknowable
    )


def _unchecked_finding(comparison: Comparison) -> str:
    """A check that names no metric may be taken to cover everything, so it says if it does not."""
    claims = find(comparison).claims
    if not claims:
        return ""
    leading, groups = claims[0], group_conditions(comparison)
    if leading.kind in ("change", "past_change"):  # Such a check judges these too.
        return ""
    sides = {leading.who, leading.against}
    is_against_reference = groups[comparison.reference] in sides and sides <= set(groups)
    # With amounts alone, all of them are checked.
    is_checked = leading.metric == comparison.state.metric or not comparison.study.has_decision
    if is_against_reference and (is_checked or leading.kind in OF_STAGES):
        return ""
    metric = comparison.study.metrics.get(leading.metric)
    measure = (
        metric.name_in_sentence if metric else {"delta": "Δ"}.get(leading.metric, leading.metric)
    )
    way = "findings() (fairwidgets report)"
    if metric and is_against_reference:
        way = f"check({metric.name!r}) (--metric {metric.name})"
    if leading.basis is not None:
        words = written_claims.written(leading)
        measure = words.measure
        if is_against_reference and words.name in comparison.study.amounts:
            way = f"check({words.name!r}) (--metric {shlex.quote(words.name)})"
    who = claim_words.named(comparison, leading.who)
    others = claim_words.others_of(comparison, leading)
    return (
        f"The leading finding, on {measure} for {who} against {others}, was not checked: see {way}."
    )
