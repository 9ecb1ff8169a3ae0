"""Charts of estimates with their intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairwidgets.charts.drawing import NEUTRAL, panel, series_of
from fairwidgets.charts.templates import Spec
from fairwidgets.core import adverse
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.criteria import criteria, criterion_names
from fairwidgets.core.disparities import gaps
from fairwidgets.core.impact import impact
from fairwidgets.core.policies import ScoreFunction
from fairwidgets.core.rates import METRICS, RATES

# A row's label, the series that colours it, and its value, low and high.
Estimate = tuple[str, str, float, float, float]


def dots(
    estimates: Sequence[Estimate],
    series: Mapping[str, int],
    title: str,
    centre: float | None = None,
    band: Sequence[float] = (),
    **blanks: Any,
) -> Spec:
    rows = []
    for label, group, value, low, high in estimates:
        text = "–" if np.isnan(value) else f"{value:.3f}"
        text += "" if np.isnan(low + high) else f" ({low:.3f} to {high:.3f})"
        ends = {"value": value, "low": low, "high": high}
        rows.append({"label": label, "group": group, "text": text, "tip": text, **ends})
    figures = np.array([*np.ravel([row[2:] for row in estimates]), *band, centre or 0], dtype=float)
    finite = figures[np.isfinite(figures)]
    domain = [min(1.1 * finite.min(initial=0), 0), 1.1 * finite.max(initial=0) or 1]
    for row in rows:  # An interval with no upper end runs to the edge.
        row["high"] = np.minimum(row["high"], domain[1])
    data = {
        "rows": rows,
        "rules": [] if centre is None else [{"x": centre}],
        "band": [{"low": band[0], "high": band[1]}] if len(band) else [],
    }
    labels = [row[0] for row in estimates]
    frame = {"labels": labels, "height": 27 * max(len(rows), 1), "x_title": title, "legend": None}
    return panel(
        "intervals", series, data, **(frame | {"x_domain": list(map(float, domain))} | blanks)
    )


def disparities(c: Comparison, mode: str) -> Spec:
    name, tolerance = c.state.metric, c.state.tolerance
    found = gaps(c, name)
    columns = ("value", "low", "high") if mode == "value" else (mode, f"{mode}_low", f"{mode}_high")
    rows = list(zip(c.labels, c.labels, *(found[column] for column in columns), strict=True))
    base, title = float(found["value"][c.reference]), METRICS[name].title
    if mode == "ratio":
        band = (tolerance, 1 / tolerance)
        return dots(rows, series_of(c), f"{title}: ratio to {c.labels[c.reference]}", 1, band)
    shift = base if mode == "difference" else 0
    band = (base * tolerance - shift, base / tolerance - shift)
    title += f": difference from {c.labels[c.reference]}" if mode == "difference" else ""
    return dots(rows, series_of(c), title, base - shift, band, x_format=_ticks(name))


def verdicts(c: Comparison) -> list[Spec]:
    table, names = criteria(c), criterion_names(c)
    ratios = table[["ratio", "ratio_low", "ratio_high"]].to_numpy().reshape(-1, len(names), 3)
    band = (c.state.tolerance, 1 / c.state.tolerance)
    labels = [c.labels[group] for group in c.others]
    return [
        dots(
            [(label, label, *ratios[row, column]) for row, label in enumerate(labels)],
            series_of(c),
            f"{name.replace('_', ' ').capitalize()}: ratio to {c.labels[c.reference]}",
            1,
            band,
        )
        for column, name in enumerate(names)
    ]


def deltas(c: Comparison) -> list[Spec]:
    """Δ by group; or, where the range follows a covariate, the paper's Figure 4."""
    phrases, policy = c.study.words.phrases(), c.state.policy
    outcomes = [phrases["negative"], phrases["positive"]]
    if not isinstance(policy, ScoreFunction) and policy.by is not None:
        means = [impact(part)["mean"].to_numpy() for part in c.strata(policy.by).values()]
        values = np.array(means).reshape(len(means), -1, 2, 1)
        limits = [0, float(np.nanmax(values, initial=1)) * 1.1]
        return [
            _by_stratum(c, policy.by, values[:, :, y], f"Mean {phrases['stake']}, {text}", limits)
            for y, text in enumerate(outcomes)
        ]
    figures = impact(c)[["delta", "low", "high"]].to_numpy().reshape(-1, 2, 3)
    return [
        dots(
            [(c.labels[group], c.labels[group], *figures[group, y]) for group in c.others],
            series_of(c),
            f"Δ against {c.labels[c.reference]}, {text}",
            0,
        )
        for y, text in enumerate(outcomes)
    ]


def strata(c: Comparison, by: str) -> Spec:
    name = c.state.metric
    found = [gaps(part, name) for part in c.strata(by).values()]
    values = np.array([[part[key] for key in ("value", "low", "high")] for part in found])
    return _by_stratum(c, by, values.swapaxes(1, 2), METRICS[name].title, value_domain(name), name)


def _by_stratum(
    c: Comparison, by: str, values: Any, title: str, domain: list[float], metric: str = ""
) -> Spec:
    """`values` has a value, and perhaps its low and high, by stratum and then by group."""
    factor = c.study.covariate(by)[0]
    labels = [factor.labels[factor.code(level)] for level in c.strata(by)]
    rows = [
        {"label": label, "group": group, "tip": f"{group}, {label}: {figures[0]:.3f}"}
        | dict(zip(("value", "low", "high"), figures, strict=False))
        for label, stratum in zip(labels, values, strict=True)
        for group, figures in zip(c.labels, stratum, strict=True)
    ]
    axes = {"x_title": by, "y_title": title, "y_domain": domain, "y_format": _ticks(metric)}
    return panel("strata", series_of(c), {"rows": rows}, labels=labels, **axes)


def odds_ratios(c: Comparison, table: pd.DataFrame) -> Spec:
    labels = dict(zip(c.keys, c.labels, strict=True))
    figures = table[["odds_ratio", "low", "high"]].to_numpy()[1:]
    rows = [
        (labels.get(term, str(term)), labels.get(term, "Covariates"), *row)
        for term, row in zip(table.index[1:], figures, strict=True)
    ]
    return dots(rows, series_of(c) | {"Covariates": NEUTRAL}, "Odds ratio", 1)


def label_bias(c: Comparison, table: pd.DataFrame, name: str) -> Spec:
    figures = table[table.index.get_level_values(-1) == name]
    rows: list[Estimate] = []
    for label, (_, row) in zip(c.labels, figures.iterrows(), strict=True):
        rows.append((f"Recorded: {label}", label, row["observed"], np.nan, np.nan))
        rows.append((f"Corrected: {label}", label, row["corrected"], row["low"], row["high"]))
    return dots(rows, series_of(c), METRICS[name].title, x_format=".0%", x_domain=[0, 1])


def impact_ratios(c: Comparison) -> Spec:
    figures = adverse.adverse_impact(c)[["impact_ratio", "ratio_low", "ratio_high"]].to_numpy()
    rows = [(label, label, *row) for label, row in zip(c.labels, figures, strict=True)]
    return dots(rows, series_of(c), "Selection rate over the highest", adverse.FOUR_FIFTHS)


def value_domain(metric: str) -> list[float]:
    return [-1 if metric == "mcc" else 0, 1]


def _ticks(metric: str) -> str:
    return ".0%" if metric in RATES else "~g"
