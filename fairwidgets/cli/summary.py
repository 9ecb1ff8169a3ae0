"""An audit's main findings, for a terminal."""

import pandas as pd

from fairwidgets.audit import Audit, coordinator_of
from fairwidgets.cli.output import as_text, figure, keyed, printable
from fairwidgets.text import sentences

_RATES = ["n", "prevalence", "selection_rate", "fpr", "fnr", "ppv", "auc"]
_ADVERSE = [
    "n",
    "selected",
    "selection_rate",
    "impact_ratio",
    "below_four_fifths",
    "to_four_fifths",
]
_IMPACT = ["mean", "reference_mean", "delta", "low", "high"]


def summary(audit: Audit, by: str | None, has_policy: bool, notes: list[str]) -> str:
    comparison, metric = coordinator_of(audit).comparison, audit.metric
    has_outcome, is_compared = comparison.study.outcome is not None, len(audit.groups) > 1
    heads = ["people"] if comparison.study.weighted else []
    parts = [preamble(audit), printable(sentences.metric_lead(comparison, metric))]

    def add(title: str, table: pd.DataFrame, split: str | None = None) -> None:
        parts.append(f"{title}\n{as_text(keyed(audit, table, split))}")

    if has_outcome:
        add("Rates", audit.metrics(by=by)[heads + _RATES], by)
        add("Confusion tables", audit.confusion(by=by), by)
    if is_compared:
        title = f"{comparison.metric.title} against {printable(audit.reference)}"
        add(title, gaps(audit.disparities(metric, by=by).droplevel(-1)), by)
    if has_outcome and is_compared:
        add("Criteria", _criteria(audit))
    if has_policy:
        add("Impact of the policy", audit.impact(by=by)[_IMPACT], by)
    if not has_outcome or comparison.study.words.favorable:
        needed = {} if comparison.study.weighted else {"to_four_fifths": "Int64"}
        selections = audit.adverse_impact()[heads + _ADVERSE]
        add("Selection against the highest rate", selections.astype(needed))
    if len(comparison.study.tallies) > 1:
        add("Models", audit.compare_models()[["cutoff", metric, "gap"]])
    if notes:
        parts.append("\n".join(["Notes", *(f"- {printable(note)}" for note in notes)]))
    if is_compared:
        parts.append(legend(audit))
    return "\n\n".join(parts) + "\n"


def preamble(audit: Audit, by_median: bool = False) -> str:
    comparison = coordinator_of(audit).comparison
    rule = sentences.median_rule(comparison) if by_median else audit.rule
    lines = [f"{rule}.", sentences.filters(comparison), sentences.exclusions(comparison)]
    if comparison.study.weighted:
        lines.append("Counts are sums of weights; only the column people counts heads.")
    return "\n".join(printable(line) for line in lines if line)


def gaps(disparities: pd.DataFrame) -> pd.DataFrame:
    ends = zip(disparities["ratio_low"], disparities["ratio_high"], strict=True)
    spans = [f"{figure(low)} to {figure(high)}" if low == low else "-" for low, high in ends]
    shown = disparities[["value", "ratio"]].assign(interval=spans, verdict=disparities["verdict"])
    return shown.assign(note=disparities["note"]) if (disparities["note"] != "").any() else shown


def legend(audit: Audit) -> str:
    return (
        f"A verdict sets the {audit.confidence * 100:g}% interval of a ratio against the range "
        f"{audit.tolerance:g} to {1 / audit.tolerance:.3g}.\n"
        "Intervals are not corrected for the number of comparisons."
    )


def _criteria(audit: Audit) -> pd.DataFrame:
    verdicts = audit.criteria()["verdict"]
    names = verdicts.index.unique("criterion")
    groups = verdicts.index.get_level_values("group")[:: len(names)]
    return pd.DataFrame(verdicts.to_numpy().reshape(-1, len(names)), index=groups, columns=names)
