"""An audit's main findings, for a terminal."""

from collections.abc import Callable, Sequence

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli.amounts import amount_summary
from fairwidgets.cli.output import as_named_text, keyed, printable
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.results.alternatives.capacity import each_model
from fairwidgets.core.results.alternatives.compare_models import compare_models
from fairwidgets.core.results.gaps.criteria import as_read, criteria
from fairwidgets.core.results.gaps.metric_table import confusion_with_unknown, metrics
from fairwidgets.core.results.selection.layouts import selection_table
from fairwidgets.core.results.selection.local_law_144 import Median
from fairwidgets.core.state import portable
from fairwidgets.text import numbers, selection, sentences, setting
from fairwidgets.text.estimated.words import method
from fairwidgets.text.findings import first_findings
from fairwidgets.text.snapshot import marked_withheld
from fairwidgets.text.tables import with_formats, written

_RATES = ["n", "prevalence", "selection_rate", "fpr", "fnr", "ppv", "auc"]
_ADVERSE = [
    "n",
    "selected",
    "selection_rate",
    "impact_ratio",
    "below_four_fifths",
    "to_four_fifths",
]
# With estimated groups, nobody can say how many more must be selected.
_ADVERSE_ESTIMATED = [
    "n",
    "selected",
    "selection_rate",
    "impact_ratio",
    "impact_ratio_linear",
    "below_four_fifths",
]
_IMPACT = ["mean", "reference_mean", "delta", "low", "high"]


def summary(audit: Audit, by: str | None, has_policy: bool, against: str, notes: list[str]) -> str:
    comparison = coordinator_of(audit).shown
    findings = first_findings(comparison)
    parts = [
        preamble(comparison),
        "\n".join(["Findings", *(f"- {printable(each)}" for each in findings)]),
    ]
    if comparison.study.has_decision:
        parts += _on_decisions(audit, findings, by, has_policy, against)
    if comparison.study.amounts:
        parts += amount_summary(audit, by)
    if notes:
        parts.append("\n".join(["Notes", *(f"- {printable(note)}" for note in notes)]))
    if comparison.others and comparison.study.has_decision:
        parts.append(sentences.verdict_legend(comparison))
    if comparison.study.estimated is not None:
        parts.append(method(comparison))
    return "\n\n".join(parts) + "\n"


def _on_decisions(
    audit: Audit, findings: list[str], by: str | None, has_policy: bool, against: str
) -> list[str]:
    comparison = coordinator_of(audit).shown
    metric = comparison.state.metric
    has_outcome, is_compared = comparison.study.outcome is not None, len(audit.groups) > 1
    reference = printable(comparison.labels[comparison.reference])
    heads = ["people"] if comparison.study.weighted else []
    parts = []
    of_pair = sentences.metric_lead(comparison, metric)
    if not any(finding.startswith(of_pair) for finding in findings):
        parts.append(printable(of_pair))

    strata = [comparison] if by is None else list(comparison.strata(by).values())

    def add(title: str, table: pd.DataFrame, split: str | None = None) -> None:
        parts.append(f"{title}\n{as_named_text(comparison, keyed(audit, table, split), split)}")

    def counted(build: Callable[[Comparison], pd.DataFrame]) -> pd.DataFrame:
        return comparison.table(
            lambda part: marked_withheld(part, written(build(part), strata)), by
        )

    if has_outcome:
        add("Rates", counted(metrics)[heads + _RATES], by)
        add("Confusion tables", counted(confusion_with_unknown), by)
    if is_compared:
        title = f"{comparison.metric.title} against {reference}"
        add(title, gaps(audit.disparities(metric, by=by), strata).droplevel(-1), by)
    if has_outcome and is_compared and not comparison.is_estimated:
        add("Criteria", _criteria(comparison))
    if has_policy and not comparison.study.why_errors_unknowable:
        add("Impact of the policy", written(audit.impact(by=by)[_IMPACT], strata), by)
    if not comparison.study.knows_errors or audit.favorable is not None or against != "highest":
        columns = _ADVERSE_ESTIMATED if comparison.is_estimated else _ADVERSE
        needed = {} if comparison.has_fractions else {"to_four_fifths": "Int64"}
        table = selection_table(comparison, "groups", against, by, True, False)
        shown = table[heads + columns + ["note"] * any(table["note"])].astype(needed)
        shown = with_expected_counts(comparison, shown)
        base = "the highest rate" if against == "highest" else reference
        layout = selection.Layout(against)
        title = f"Selection against {base}. The benefit: {printable(table['benefit'].iloc[0])}"
        lead = printable(selection.lead(comparison, layout))
        add(f"{title}\n{lead}", selection.written_selections(comparison, layout, shown), by)
    if len(comparison.study.tallies) > 1 and not comparison.is_estimated:
        models = compare_models(comparison, coordinator_of(audit).rows)
        add(
            "Models",
            written(models[["cutoff", metric, "gap"]], each_model(comparison, match=False)),
        )
    return parts


def preamble(comparison: Comparison, median: Median | None = None) -> str:
    rule = setting.median_rule(comparison, median)
    state = portable.encode(comparison.study, comparison.state)
    lines = [
        f"{rule}.",
        setting.assumption(comparison),
        setting.filters(comparison),
        setting.REFERENCE.format(group=comparison.labels[comparison.reference]),
        setting.policy_sentence(comparison.study, state),
        setting.exclusions(comparison),
        setting.expected_counts(comparison.study, comparison.state.group_by),
    ]
    if comparison.study.weighted and comparison.study.has_decision:
        lines.append("Counts are sums of weights; only the column people counts heads.")
    return "\n".join(printable(line) for line in lines if line)


def gaps(disparities: pd.DataFrame, comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """`comparisons` are those that the table's rows come from."""
    text = written(disparities, comparisons)
    spans = (text["ratio_low"] + " to " + text["ratio_high"]).where(
        disparities["ratio_low"].notna(), "-"
    )
    figures = text.filter(["value", "ratio", "ratio_linear"])
    shown = figures.assign(interval=spans, verdict=disparities["verdict"])
    return shown.assign(note=disparities["note"]) if (disparities["note"] != "").any() else shown


def with_expected_counts(comparison: Comparison, selections: pd.DataFrame) -> pd.DataFrame:
    """Those of estimated groups are rounded, as in the other tables."""
    counts = ("n", "selected", "people") if comparison.is_estimated else ()
    return with_formats(selections, dict.fromkeys(counts, numbers.expected_count))


def _criteria(comparison: Comparison) -> pd.DataFrame:
    verdicts = as_read(comparison, criteria(comparison))["verdict"]
    names = verdicts.index.unique("criterion")
    groups = verdicts.index.get_level_values("group")[:: len(names)]
    return pd.DataFrame(verdicts.to_numpy().reshape(-1, len(names)), index=groups, columns=names)
