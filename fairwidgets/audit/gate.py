"""What `Audit.check` returns, and what `fairwidgets check` prints."""

import shlex
from collections.abc import Collection, Sequence
from functools import cached_property

import pandas as pd

from fairwidgets.audit.checked_amounts import CheckedAmounts, split_names
from fairwidgets.audit.checked_changes import CheckedChanges
from fairwidgets.audit.checked_stages import (
    legend,
    on_the_whole,
    stage_blocks,
    stage_comparisons,
    with_stages,
)
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.order import OF_STAGES
from fairwidgets.core.results.findings.ranking import find
from fairwidgets.core.results.gaps.disparities import comparisons, gap_table, metric_names
from fairwidgets.core.tables import stack
from fairwidgets.text import claim_words, numbers, rounding, sentences, written_claims
from fairwidgets.text.blocks import Block, as_html, as_text
from fairwidgets.text.named_table import with_names
from fairwidgets.text.tables import written

REQUIRED = "That fails, since every gap is required to be within."


class Check:
    """Whether an audit's gaps pass. It is true if they do, so `assert audit.check()` is a test.

    Attributes
    ----------
    verdict
        "outside" if any gap is, "within" if all are, and otherwise "inconclusive". With `period=`,
        a gap that has changed also counts as it has been since.
    gaps
        As `Audit.disparities` gives them; with several models, under the name of each. An amount
        has its name under `metric`. With stages, each has a row such as "stage: screen", and the
        whole has "all stages" unless the selection rate is that already.
    """

    # The conclusion on the gaps that were checked. Each step below adds to it.
    _of_gaps: str

    def __init__(
        self,
        comparison: Comparison,
        models: Sequence[str],
        metrics: str | Sequence[str] | None,
        require: str | None,
        correction: str | None,
    ) -> None:
        if require is not None:
            one_of("requirement", require, ["within"])
        if correction not in (None, "simultaneous"):
            raise InputError(
                f"A check takes correction='simultaneous', not {correction!r}: its verdicts come "
                "from intervals, and Holm's method corrects only p-values."
            )
        asked, amount_names = split_names(comparison, metrics)
        names = metric_names(comparison, asked)
        by_model = {model: comparison.at(model=model) for model in models}
        for each in by_model.values():
            _refuse_empty_check(each, names)
        together = sum(_comparisons(each, names, amount_names) for each in by_model.values())
        # How many comparisons the verdicts allow for.
        allowed_for = together if correction else 0

        self._amounts, self._tables = _judged(by_model, names, amount_names, allowed_for)
        self.gaps = stack(self._tables, "model") if len(models) > 1 else self._tables[models[0]]
        self._changes = CheckedChanges(
            [*by_model.values()], names, allowed_for, are_named=bool(metrics)
        )
        # Among many gaps some seem real by chance, so that claim always allows for their number.
        corrected_amounts, corrected = _judged(by_model, names, amount_names, together)
        self._reach_verdict(stack(corrected, "model"), together, require)
        self._add_real_gaps(corrected_amounts.values())
        whole = [on_the_whole(each, names, allowed_for) for each in by_model.values()]
        self._of_gaps = sentences.joined(self._of_gaps, *dict.fromkeys(whole))

        unknowable = [name for name in names if not comparison.study.can_know(name)]
        self._has_gaps = unknowable != names or bool(amount_names)
        self._add_unknowable(comparison, unknowable)
        self._comparison = comparison
        self._points_to_findings = not metrics and not unknowable
        self._legend = legend(comparison, names, allowed_for)
        self._lay_out(by_model, names)

    def _reach_verdict(self, corrected: pd.DataFrame, together: int, require: str | None) -> None:
        """The worst of the pooled gaps, and then of those since a change."""
        found = set(self.gaps["verdict"])
        pooled = next((worst for worst in ("outside", "inconclusive") if worst in found), "within")
        of_pooled = _conclusion(self.gaps, corrected, pooled, together)
        self._of_gaps = self._changes.with_conclusion(pooled, of_pooled, is_pooled=True)
        self.verdict = self._changes.with_verdict(pooled)
        self._passes = self.verdict == "within" if require else self.verdict != "outside"
        if require and self.verdict == "inconclusive":
            self._of_gaps += f" {REQUIRED}"

    def _add_real_gaps(self, of_models: Collection[CheckedAmounts]) -> None:
        """A real gap in an amount is always said. If it has no ratio to judge, it fails."""
        unjudged = [said for amounts in of_models for said in amounts.real_with_no_ratio()]
        within = [said for amounts in of_models for said in amounts.real_and_within()]
        self._passes = self._passes and not unjudged
        self._of_gaps = sentences.joined(self._of_gaps, *dict.fromkeys([*unjudged, *within]))

    def _add_unknowable(self, comparison: Comparison, unknowable: list[str]) -> None:
        if not self._has_gaps:  # A gate that has nothing to judge must not pass.
            self._passes = False
            self._of_gaps = (
                "INCONCLUSIVE: nothing was checked, so the check fails. "
                f"{_why_not_checked(comparison, unknowable)} "
                "Check selection instead: check('selection_rate') (--metric selection_rate)."
            )
        elif unknowable:
            self._of_gaps += f" {_why_not_checked(comparison, unknowable)}"

    def _lay_out(self, by_model: dict[str, Comparison], names: Sequence[str]) -> None:
        """What is printed for each model. Amounts and stages have tables of their own."""
        self._contexts: dict[str, str] = {}
        self._stages: dict[str, list[Block]] = {}
        self._named_tables: dict[str, pd.DataFrame] = {}
        self._shown: dict[str, pd.DataFrame] = {}
        for model, each in by_model.items():
            table = self._tables[model]
            self._contexts[model] = sentences.context(each, sentences.stated_rule(each))
            self._stages[model] = stage_blocks(each, names, table)
            if names:
                of_metrics = table[table.index.get_level_values("metric").isin(names)]
                named = with_names(each, of_metrics, renamed=sentences.small_names(each))
                self._named_tables[model], self._shown[model] = named, _shown(named, each)

    @cached_property
    def _conclusion(self) -> str:
        """Worked out when it is read, since a test that only asserts has no use for findings."""
        if not self._points_to_findings:
            return self._of_gaps
        return sentences.joined(self._of_gaps, _unchecked_finding(self._comparison))

    def __bool__(self) -> bool:
        return self._passes

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [self._conclusion]
        if not self._has_gaps:
            return blocks
        for model, context in self._contexts.items():
            blocks.append(context)
            if model in self._shown:
                blocks.append(self._shown[model])
            blocks += [*self._stages[model], *self._amounts[model].blocks()]
        return [*blocks, self._legend]


def _comparisons(comparison: Comparison, names: Sequence[str], amounts: Sequence[str]) -> int:
    of_amounts = CheckedAmounts(comparison, amounts).comparisons
    return comparisons(comparison, names) + of_amounts + stage_comparisons(comparison, names)


def _judged(
    by_model: dict[str, Comparison], names: Sequence[str], amounts: Sequence[str], together: int
) -> tuple[dict[str, CheckedAmounts], dict[str, pd.DataFrame]]:
    """Each model's amounts and its table of gaps, allowing for `together` comparisons."""
    checked = {model: CheckedAmounts(each, amounts, together) for model, each in by_model.items()}
    tables = {
        model: _table(each, names, together, checked[model]) for model, each in by_model.items()
    }
    return checked, tables


def _table(
    comparison: Comparison, names: Sequence[str], together: int, amounts: CheckedAmounts
) -> pd.DataFrame:
    """A row for each group, and within it for each metric and then each amount."""
    if not amounts.by_name:
        return with_stages(comparison, names, together, gap_table(comparison, names, together))
    if not names:
        return amounts.table()
    both = pd.concat([gap_table(comparison, names, together), amounts.table()])
    both = both.reindex(comparison.index(metric=[*names, *amounts.by_name]))
    return with_stages(comparison, names, together, both)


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


def _why_not_checked(comparison: Comparison, names: Sequence[str]) -> str:
    study = comparison.study
    said = sentences.listed([study.metrics[name].name_in_sentence for name in names])
    return sentences.UNKNOWABLE.format(
        what=sentences.capitalised(said), reason=study.why_errors_unknowable
    )


def _shown(table: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    ratios = table[["ratio", "ratio_low", "ratio_high"]].to_numpy()
    form = rounding.ratio_format(comparison)
    columns = {
        "metric": table.index.get_level_values("metric"),
        "value": written(table, [comparison])["value"].tolist(),
        "ratio": [numbers.with_interval(ratio, form) for ratio in ratios],
        "verdict": table["verdict"].tolist(),
    } | ({"note": table["note"].tolist()} if any(table["note"]) else {})
    return pd.DataFrame(columns, index=table.index.get_level_values("group").tolist())


def _refuse_empty_check(comparison: Comparison, names: Sequence[str]) -> None:
    """A gate that has nothing to judge must not pass."""
    present = [group for group, split in enumerate(comparison.splits) if split.total.people]
    if comparison.reference not in present:
        raise InputError(
            "The filter leaves nobody in the reference group, so no gap can be checked."
        )
    if len(present) < 2:
        only = comparison.labels[comparison.reference]
        raise InputError(f"There is only the group {only!r}, so no gap can be checked.")
    if not names:
        return
    people = comparison.counts.people
    flagged, spared = people.flagged.sum(), people.not_flagged.sum()
    if any(comparison.study.metrics[name].follows_cutoff for name in names) and not (
        flagged and spared
    ):
        fix = "that column and positive=" if comparison.study.decided else "the cutoff"
        raise InputError(
            f"{sentences.rule(comparison)}: that flags {'everybody' if flagged else 'nobody'}, so "
            f"there is no gap to check. Check {fix}."
        )


def _conclusion(gaps: pd.DataFrame, corrected: pd.DataFrame, verdict: str, together: int) -> str:
    verdicts = gaps["verdict"].to_numpy()
    total, is_outside = (verdicts != "reference").sum(), verdicts == "outside"
    of_all = f"of {total} {'gap' if total == 1 else 'gaps'}"
    # Among many gaps some seem real by chance, so that claim always allows for their number.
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
