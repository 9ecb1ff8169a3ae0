"""An audit's main findings, for a terminal."""

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.cli.output import as_text, figure, printable
from fairwidgets.core import sentences
from fairwidgets.core.rates import METRICS

_RATES = ["n", "prevalence", "selection_rate", "fpr", "fnr", "ppv", "auc"]
_ADVERSE = ["n", "selected", "selection_rate", "impact_ratio", "below_four_fifths"]


def summary(audit: Audit, by: str | None, has_policy: bool, notes: list[str]) -> str:
    now, metric = audit._now, audit.metric
    has_outcome, is_compared = now.study.outcome is not None, len(audit.groups) > 1
    parts = [preamble(audit), printable(sentences.metric_lead(now, metric))]
    if has_outcome:
        parts.append(_section("Rates", audit.metrics(by=by)[_RATES]))
        parts.append(_section("Confusion tables", audit.confusion(by=by)))
    if is_compared:
        title = f"{METRICS[metric].title} against {printable(audit.reference)}"
        parts.append(_section(title, gaps(audit.disparities(metric, by=by).droplevel(-1))))
    if has_outcome and is_compared:
        verdicts = audit.criteria()["verdict"]
        names = verdicts.index.unique("criterion")
        wide = verdicts.to_numpy().reshape(-1, len(names))
        groups = verdicts.index.get_level_values("group")[:: len(names)]
        parts.append(_section("Criteria", pd.DataFrame(wide, index=groups, columns=names)))
    if has_policy:
        costs = audit.impact(by=by)[["mean", "reference_mean", "delta", "low", "high"]]
        parts.append(_section("Impact of the policy", costs))
    if not has_outcome or now.study.words.favorable:
        adverse = audit.adverse_impact()[[*_ADVERSE, "to_four_fifths"]]
        parts.append(_section("Selection against the highest rate", adverse))
    if len(now.study.tallies) > 1:
        parts.append(_section("Models", audit.compare_models()[["cutoff", metric, "gap"]]))
    if notes:
        parts.append("\n".join(["Notes", *(f"- {printable(note)}" for note in notes)]))
    if is_compared:
        parts.append(legend(audit))
    return "\n\n".join(parts) + "\n"


def preamble(audit: Audit) -> str:
    now = audit._now
    lines = [f"{audit.rule}.", sentences.filters(now), sentences.exclusions(now)]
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


def _section(title: str, table: pd.DataFrame) -> str:
    return f"{title}\n{as_text(table)}"
