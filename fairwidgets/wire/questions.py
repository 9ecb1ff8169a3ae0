"""Results that need more than the page's counts. None of them is asked for during a drag."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import collect_warnings, number
from fairwidgets.core.results.alternatives.capacity import cutoff_for, matching
from fairwidgets.core.results.alternatives.compare_models import gap_difference
from fairwidgets.core.results.alternatives.equalize import EQUALIZED, choose_cutoffs
from fairwidgets.core.results.alternatives.hardt import randomised_optimum
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.core.results.calibration.regression import calibration_test
from fairwidgets.core.results.calibration.summary import SUMMARISED, calibration_summary
from fairwidgets.core.results.explanations.adjusted import adjusted
from fairwidgets.core.results.findings.ranking import group_level
from fairwidgets.core.results.selection.local_law_144 import median_for
from fairwidgets.core.schema import FLAG, NUMBER, TEXT, Json, among, many, named, nullable, record
from fairwidgets.core.stats.auc import Auc
from fairwidgets.core.tables import records
from fairwidgets.wire.counts import browser_stops, totals_up_to


class Question(NamedTuple):
    # Called with the coordinator, the comparison that the page sees, and the arguments by name.
    rows: Callable[..., list[Json]]
    arguments: dict[str, Json]
    row: Json
    # Otherwise an answer holds until other people are compared.
    follows_cutoffs: bool = False


def answer(coordinator: Coordinator, comparison: Comparison, name: str, arguments: Json) -> Json:
    """A table of rows, and any warnings about it."""
    with collect_warnings() as said:
        rows = QUESTIONS[name].rows(coordinator, comparison, **arguments)
    return {"rows": records(rows), "warning": " ".join(said)}


def for_exact_figures(comparison: Comparison) -> list[tuple[str, Json]]:
    """The questions behind leads and charts, where the page's counts give only an estimate."""
    study, state = comparison.study, comparison.state
    asked: list[tuple[str, Json]] = (
        [("filtered_median", {})] if state.where and not study.decided else []
    )
    if study.outcome is not None:
        asked.append(("auc", {}))
        if len(browser_stops(study, comparison.tally)) < len(comparison.scale.stops):
            for confidence in (state.confidence, group_level(comparison)[0]):
                asked.append(
                    ("calibration", {"tolerance": state.tolerance, "confidence": confidence})
                )
    return asked


def _calibration(
    _: Coordinator, comparison: Comparison, tolerance: float, confidence: float
) -> list[Json]:
    comparison = comparison.at(
        tolerance=tolerance, confidence=number("confidence", confidence, 0.5, 1 - 1e-15)
    )
    return [calibration_gap(comparison, group)._asdict() for group in range(len(comparison.groups))]


def _filtered_median(_: Coordinator, comparison: Comparison) -> list[Json]:
    comparison.study.need_score("A median")
    median = median_for(comparison, "filtered")
    assert median is not None
    totals = totals_up_to(comparison.study, comparison.tally, median.value)
    return [median._asdict() | {"totals": totals.tolist()}]


def _auc(_: Coordinator, comparison: Comparison) -> list[Json]:
    on_grid = comparison.tally.edges is not None
    return [
        split.auc._asdict() | ({} if on_grid else {"grid_error": 0}) for split in comparison.splits
    ]


def _calibration_test(_: Coordinator, comparison: Comparison) -> list[Json]:
    return _terms(comparison, calibration_test(comparison))


def _adjusted(
    coordinator: Coordinator, comparison: Comparison, metric: str, covariates: list[str]
) -> list[Json]:
    rows = coordinator.need_rows("adjusted()")
    return _terms(comparison, adjusted(comparison, rows, metric, covariates))


def _terms(comparison: Comparison, table: pd.DataFrame) -> list[Json]:
    labels = dict(zip(comparison.keys, comparison.labels, strict=True))
    return [
        {
            "term": labels.get(term, str(term)),
            "note": row.get("note", ""),
            **row.reindex(list(_TERM_FIGURES)),
        }
        for term, row in table.iterrows()
    ]


def _cheapest(
    _: Coordinator,
    comparison: Comparison,
    criterion: str,
    within: float,
    cost_ratio: float,
    maximize: str | None,
) -> list[Json]:
    return [
        {"cutoff": cutoff}
        for cutoff in choose_cutoffs(comparison, criterion, within, cost_ratio, maximize)
    ]


def _randomised(
    _: Coordinator, comparison: Comparison, criterion: str, cost_ratio: float
) -> list[Json]:
    optimum = randomised_optimum(comparison, EQUALIZED[criterion], cost_ratio)
    return [{"cost": optimum["cost"], "accuracy": optimum["accuracy"]}]


def _calibration_summary(_: Coordinator, comparison: Comparison) -> list[Json]:
    return records(calibration_summary(comparison).to_dict("records"))


def models_on_page(comparison: Comparison, match: bool) -> list[Comparison]:
    """Each model, at its own cutoff or at the page's stop that matches the one in view."""
    study = comparison.study
    return [
        matching(comparison, name, browser_stops(study, tally))
        if match
        else comparison.at(model=name)
        for name, tally in study.tallies.items()
    ]


def _gap_differences(
    coordinator: Coordinator, comparison: Comparison, metric: str, focus: list[str], match: bool
) -> list[Json]:
    """A row for each model."""
    base = comparison.at(metric=comparison.study.metric(metric).name)
    group = base.groups.index(base.grouping.find_labels(focus))
    found = (gap_difference(base, model, coordinator.rows) for model in models_on_page(base, match))
    return [
        {name: each[name][group] for name in _GAP_DIFFERENCE} | {"note": each["note"]}
        for each in found
    ]


def _capacity(_: Coordinator, comparison: Comparison, target: str, amount: float) -> list[Json]:
    return [{"cutoff": cutoff_for(comparison, {target: amount}).cutoff}]


def _figures(*names: str) -> dict[str, Json]:
    return dict.fromkeys(names, nullable(NUMBER))


_TERM_FIGURES = _figures(
    "estimate", "se", "p_value", "odds_ratio", "low", "high", "marginal_effect"
)
_TERM = named("Term", record({"term": TEXT, "note": TEXT, **_TERM_FIGURES}))
_VERDICT = among("within", "outside", "inconclusive")
_CALIBRATION_GAP = record(
    {"verdict": _VERDICT, **_figures("ratio", "low", "high"), "is_uneven": FLAG}
)
_MEDIAN = record({"value": NUMBER, "whose": TEXT, "is_exact": FLAG, "totals": many(NUMBER)})
_CRITERION = named("Equalized", among(*EQUALIZED))
_SUMMARY = _figures(
    "mean_score", *(name + end for name in SUMMARISED for end in ("", "_low", "_high"))
)
_GAP_DIFFERENCE = _figures("gap_difference", "gap_difference_low", "gap_difference_high")

QUESTIONS = {
    "calibration_summary": Question(_calibration_summary, {}, record(_SUMMARY | {"note": TEXT})),
    "gap_differences": Question(
        _gap_differences,
        {"metric": TEXT, "focus": many(TEXT), "match": FLAG},
        record(_GAP_DIFFERENCE | {"note": TEXT}),
        follows_cutoffs=True,
    ),
    "capacity": Question(
        _capacity,
        {"target": among("selection_rate", "flagged"), "amount": NUMBER},
        record({"cutoff": NUMBER}),
    ),
    "auc": Question(_auc, {}, record(_figures(*Auc._fields))),
    "calibration": Question(
        _calibration, {"tolerance": NUMBER, "confidence": NUMBER}, _CALIBRATION_GAP
    ),
    "filtered_median": Question(_filtered_median, {}, _MEDIAN),
    "calibration_test": Question(_calibration_test, {}, _TERM),
    "adjusted": Question(
        _adjusted, {"metric": TEXT, "covariates": many(TEXT)}, _TERM, follows_cutoffs=True
    ),
    "cheapest": Question(
        _cheapest,
        {
            "criterion": _CRITERION,
            "within": NUMBER,
            "cost_ratio": NUMBER,
            "maximize": nullable(TEXT),
        },
        record({"cutoff": NUMBER}),
        follows_cutoffs=True,
    ),
    "randomised": Question(
        _randomised,
        {"criterion": _CRITERION, "cost_ratio": NUMBER},
        record(_figures("cost", "accuracy")),
    ),
}
FOLLOW_CUTOFFS = [name for name, question in QUESTIONS.items() if question.follows_cutoffs]
