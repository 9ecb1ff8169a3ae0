"""Charts of estimates with their intervals."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.charts.drawing import NEUTRAL, panel, series_of
from fairwidgets.charts.templates import Spec
from fairwidgets.core.arrays import floats
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.metrics import METRICS, RATES
from fairwidgets.core.results import adverse_impact as adverse
from fairwidgets.core.results.criteria import CRITERIA, criteria, criterion_names
from fairwidgets.core.results.disparities import gaps
from fairwidgets.core.results.impact import impact
from fairwidgets.core.state.policies import ScoreFunction

# A row's label, the series that colours it, and its value, low and high.
Estimate = tuple[str, str, Iterable[float]]
_PERCENT = ".0%"
_IMPACT_RATIO = ["impact_ratio", "ratio_low", "ratio_high"]


def dots(
    estimates: Sequence[Estimate],
    series: Mapping[str, int],
    title: str,
    centre: float | None = None,
    band: Sequence[float] = (),
    **blanks: Any,
) -> Spec:
    rows: list[Spec] = []
    form = ".1%" if blanks.get("x_format") == _PERCENT else ".3f"
    for label, group, (value, low, high) in estimates:
        text = "–" if np.isnan(value) else f"{value:{form}}"
        text += "" if np.isnan(low + high) else f" ({low:{form}} to {high:{form}})"
        text = text.replace("-", "−").replace("inf", "∞")
        ends = {"value": value, "low": low, "high": high}
        rows.append({"label": label, "group": group, "text": text, "tip": text, **ends})
    figures = floats([*(end for row in estimates for end in row[2]), *band, centre or 0])
    finite = figures[np.isfinite(figures)]
    domain = [min(1.1 * finite.min(initial=0), 0), 1.1 * finite.max(initial=0) or 1]
    for row in rows:  # An interval with no upper end runs to the edge.
        row["high"] = np.minimum(row["high"], domain[1])
    data: dict[str, list[Spec]] = {
        "rows": rows,
        "rules": [] if centre is None or np.isnan(centre) else [{"x": centre}],
        "band": [{"low": band[0], "high": band[1]}] if band and not np.isnan(band).any() else [],
    }
    labels = [row[0] for row in estimates]
    frame = {"labels": labels, "height": 27 * max(len(rows), 1), "x_title": title, "legend": None}
    return panel(
        "intervals", series, data, **(frame | {"x_domain": list(map(float, domain))} | blanks)
    )


def disparities(comparison: Comparison, mode: str) -> Spec:
    name, tolerance = comparison.state.metric, comparison.state.tolerance
    found = gaps(comparison, name)
    columns = ("value", "low", "high") if mode == "value" else (mode, f"{mode}_low", f"{mode}_high")
    rows = list(
        zip(
            comparison.labels,
            comparison.labels,
            floats([found[key] for key in columns]).T,
            strict=True,
        )
    )
    base, title = float(found["value"][comparison.reference]), METRICS[name].title
    if mode == "ratio":
        band = (tolerance, 1 / tolerance)
        return dots(
            rows,
            series_of(comparison),
            f"{title}: ratio to {comparison.labels[comparison.reference]}",
            1,
            band,
        )
    shift = base if mode == "difference" else 0
    band = (base * tolerance - shift, base / tolerance - shift)
    title += (
        f": difference from {comparison.labels[comparison.reference]}"
        if mode == "difference"
        else ""
    )
    return dots(rows, series_of(comparison), title, base - shift, band, x_format=_ticks(name))


def verdicts(comparison: Comparison) -> list[Spec]:
    table, names = criteria(comparison), criterion_names(comparison)
    ratios = table[["ratio", "ratio_low", "ratio_high"]].to_numpy().reshape(-1, len(names), 3)
    band = (comparison.state.tolerance, 1 / comparison.state.tolerance)
    metrics = table["metric"].to_numpy().reshape(-1, len(names))

    def estimate(row: int, column: int) -> Estimate:
        # Of a criterion's two rates, the one with the wider gap is drawn.
        rate = f" ({metrics[row, column].upper()})" if len(CRITERIA[names[column]]) > 1 else ""
        label = comparison.labels[comparison.others[row]]
        return label + rate, label, ratios[row, column]

    return [
        dots(
            [estimate(row, column) for row in range(len(comparison.others))],
            series_of(comparison),
            f"{name.replace('_', ' ').capitalize()}: ratio to {comparison.labels[comparison.reference]}",
            1,
            band,
        )
        for column, name in enumerate(names)
    ]


def deltas(comparison: Comparison) -> list[Spec]:
    """Δ by group; or, where the range follows a covariate, the paper's Figure 4."""
    phrases, policy = comparison.study.words.phrases(), comparison.state.policy
    unit = "" if isinstance(policy, ScoreFunction) or not policy.unit else f" ({policy.unit})"
    outcomes = [phrases["negative"] + unit, phrases["positive"] + unit]
    if not isinstance(policy, ScoreFunction) and policy.by is not None:
        means = [impact(part)["mean"].to_numpy() for part in comparison.strata(policy.by).values()]
        values = np.array(means).reshape(len(means), -1, 2, 1)
        limits = [0, float(np.nanmax(values, initial=1)) * 1.1]
        return [
            _by_stratum(
                comparison, policy.by, values[:, :, y], f"Mean {phrases['stake']}, {text}", limits
            )
            for y, text in enumerate(outcomes)
        ]
    figures = impact(comparison)[["delta", "low", "high"]].to_numpy().reshape(-1, 2, 3)
    return [
        dots(
            [
                (comparison.labels[group], comparison.labels[group], figures[group, y])
                for group in comparison.others
            ],
            series_of(comparison),
            f"Δ against {comparison.labels[comparison.reference]}, {text}",
            0,
        )
        for y, text in enumerate(outcomes)
    ]


def strata(comparison: Comparison, by: str) -> Spec:
    name = comparison.state.metric
    found = [gaps(part, name) for part in comparison.strata(by).values()]
    values = np.array([[part[key] for key in ("value", "low", "high")] for part in found])
    return _by_stratum(
        comparison, by, values.swapaxes(1, 2), METRICS[name].title, value_domain(name), name
    )


def stratum_deltas(comparison: Comparison, by: str) -> list[Spec]:
    found = [impact(part)[["delta", "low", "high"]] for part in comparison.strata(by).values()]
    values = floats(found).reshape(len(found), -1, 2, 3)
    limits = [1.1 * float(end(values, initial=0)) for end in (np.nanmin, np.nanmax)]
    phrases, title = (
        comparison.study.words.phrases(),
        f"Δ against {comparison.labels[comparison.reference]}",
    )
    return [
        _by_stratum(comparison, by, values[:, :, y], f"{title}, {phrases[outcome]}", limits)
        for y, outcome in enumerate(("negative", "positive"))
    ]


def _by_stratum(
    comparison: Comparison, by: str, values: Any, title: str, domain: list[float], metric: str = ""
) -> Spec:
    """`values` has a value, and perhaps its low and high, by stratum and then by group."""
    factor = comparison.study.covariate(by)[0]
    labels = [factor.labels[factor.code(level)] for level in comparison.strata(by)]
    rows = [
        {"label": label, "group": group, "tip": f"{group}, {label}: {figures[0]:.3f}"}
        | dict(zip(("value", "low", "high"), figures, strict=False))
        for label, stratum in zip(labels, values, strict=True)
        for group, figures in zip(comparison.labels, stratum, strict=True)
    ]
    axes = {"x_title": by, "y_title": title, "y_domain": domain, "y_format": _ticks(metric)}
    return panel("strata", series_of(comparison), {"rows": rows}, labels=labels, **axes)


def odds_ratios(comparison: Comparison, table: pd.DataFrame) -> Spec:
    labels = dict(zip(comparison.keys, comparison.labels, strict=True))
    figures = table[["odds_ratio", "low", "high"]].to_numpy()[1:]
    rows = [
        (labels.get(term, str(term)), labels.get(term, "Covariates"), row)
        for term, row in zip(table.index[1:], figures, strict=True)
    ]
    return dots(rows, series_of(comparison) | {"Covariates": NEUTRAL}, "Odds ratio", 1)


def label_bias(comparison: Comparison, table: pd.DataFrame, name: str) -> Spec:
    figures = table[table.index.get_level_values(-1) == name]
    rows: list[Estimate] = []
    for label, (_, row) in zip(comparison.labels, figures.iterrows(), strict=True):
        rows.append((f"Recorded: {label}", label, (row["observed"], np.nan, np.nan)))
        rows.append((f"Corrected: {label}", label, row[["corrected", "low", "high"]]))
    return dots(
        rows, series_of(comparison), METRICS[name].title, x_format=_PERCENT, x_domain=[0, 1]
    )


def impact_ratios(comparison: Comparison) -> Spec:
    figures = adverse.adverse_impact(comparison)[_IMPACT_RATIO].to_numpy()
    rows = list(zip(comparison.labels, comparison.labels, figures, strict=True))
    return dots(rows, series_of(comparison), "Selection rate over the highest", adverse.FOUR_FIFTHS)


def category_ratios(comparison: Comparison, table: pd.DataFrame) -> list[Spec]:
    """A panel for each category of the Local Law 144 table."""
    panels = []
    for columns in adverse.categories(comparison):
        name, grouping = " × ".join(columns), comparison.study.grouping(columns)
        known = table[table.index.get_level_values(0) == name].iloc[:-1]
        labels = [grouping.label(grouping.find(key)) for _, key in known.index]
        rows = list(zip(labels, labels, known[_IMPACT_RATIO].to_numpy(), strict=True))
        series = series_of(comparison.at(group_by=columns, groups=None))
        title = f"Selection rate over the highest, by {name}"
        panels.append(dots(rows, series, title, adverse.FOUR_FIFTHS))
    return panels


def value_domain(metric: str) -> list[float]:
    return [-1 if metric == "mcc" else 0, 1]


def _ticks(metric: str) -> str:
    return _PERCENT if metric in RATES else ".9~g"
