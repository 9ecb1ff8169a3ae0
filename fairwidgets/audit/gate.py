"""What `Audit.check` returns, and what `fairwidgets check` prints."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import InputError, one_of
from fairwidgets.core.results.findings.conditions import group_conditions
from fairwidgets.core.results.findings.ranking import find
from fairwidgets.core.results.gaps.disparities import comparisons, gap_table, metric_names
from fairwidgets.core.tables import stack
from fairwidgets.text import claim_words, numbers, rounding, sentences
from fairwidgets.text.blocks import Block, as_html, as_text
from fairwidgets.text.named_table import with_names
from fairwidgets.text.tables import written


class Check:
    """Whether an audit's gaps pass. It is true if they do, so `assert audit.check()` is a test.

    Attributes
    ----------
    verdict
        "outside" if any gap is, "within" if all are, and otherwise "inconclusive".
    gaps
        As `Audit.disparities` gives them; with several models, under the name of each.
    """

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
        names = metric_names(comparison, metrics or comparison.state.metric)
        by_model = {model: comparison.at(model=model) for model in models}
        for each in by_model.values():
            _refuse_empty_check(each, names)
        together = sum(comparisons(each, names) for each in by_model.values())
        corrected = {name: gap_table(each, names, together) for name, each in by_model.items()}
        self._tables = corrected
        if correction is None:
            self._tables = {name: gap_table(each, names) for name, each in by_model.items()}
        self._named_tables = {
            name: with_names(comparison, table, renamed=sentences.small_names(comparison))
            for name, table in self._tables.items()
        }
        self._shown = {
            name: _shown(self._named_tables[name], each) for name, each in by_model.items()
        }
        self._contexts = {
            name: sentences.context(each, sentences.stated_rule(each))
            for name, each in by_model.items()
        }
        self._legend = sentences.verdict_legend(comparison, together if correction else 0)
        self.gaps = stack(self._tables, "model") if len(models) > 1 else self._tables[models[0]]
        found = set(self.gaps["verdict"])
        self.verdict = next((v for v in ("outside", "inconclusive") if v in found), "within")
        self._passes = self.verdict == "within" if require else self.verdict != "outside"
        self._of_gaps = _conclusion(self.gaps, stack(corrected, "model"), self.verdict, together)
        if require and self.verdict == "inconclusive":
            self._of_gaps += " That fails, since every gap is required to be within."
        unknowable = [name for name in names if not comparison.study.can_know(name)]
        self._has_gaps = unknowable != names
        if not self._has_gaps:  # A gate that has nothing to judge must not pass.
            self._passes = False
            self._of_gaps = (
                "INCONCLUSIVE: nothing was checked, so the check fails. "
                f"{_why_not_checked(comparison, unknowable)} "
                "Check selection instead: check('selection_rate') (--metric selection_rate)."
            )
        elif unknowable:
            self._of_gaps += f" {_why_not_checked(comparison, unknowable)}"
        self._comparison = comparison
        self._points_to_findings = not metrics and not unknowable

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
        for model, table in self._shown.items():
            blocks += [self._contexts[model], table]
        return [*blocks, self._legend]


def _unchecked_finding(comparison: Comparison) -> str:
    """A check that names no metric may be taken to cover everything, so it says if it does not."""
    claims = find(comparison).claims
    if not claims:
        return ""
    leading, groups = claims[0], group_conditions(comparison)
    sides = {leading.who, leading.against}
    is_against_reference = groups[comparison.reference] in sides and sides <= set(groups)
    if is_against_reference and leading.metric == comparison.state.metric:
        return ""
    metric = comparison.study.metrics.get(leading.metric)
    measure = (
        metric.name_in_sentence if metric else {"delta": "Δ"}.get(leading.metric, leading.metric)
    )
    way = "findings() (fairwidgets report)"
    if metric and is_against_reference:
        way = f"check({metric.name!r}) (--metric {metric.name})"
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
    people = comparison.counts.people
    present = [group for group in range(len(comparison.groups)) if people[group].total()]
    if comparison.reference not in present:
        raise InputError(
            "The filter leaves nobody in the reference group, so no gap can be checked."
        )
    if len(present) < 2:
        only = comparison.labels[comparison.reference]
        raise InputError(f"There is only the group {only!r}, so no gap can be checked.")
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
