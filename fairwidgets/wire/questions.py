"""Results that need more than the page's counts. None of them is asked for during a drag."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import DataWarning, InputError, number
from fairwidgets.core.results.adjusted import ADJUSTABLE, adjusted
from fairwidgets.core.results.calibration_gap import calibration_gap
from fairwidgets.core.results.calibration_test import calibration_test
from fairwidgets.core.results.equalize import EQUALIZED, choose_cutoffs
from fairwidgets.core.results.findings import group_level
from fairwidgets.core.results.hardt import randomised_optimum
from fairwidgets.core.results.local_law_144 import median_for
from fairwidgets.core.schema import FLAG, NUMBER, TEXT, Json, among, many, named, nullable, record
from fairwidgets.core.stats.auc import Auc
from fairwidgets.core.tables import records
from fairwidgets.wire.counts import browser_stops, totals_up_to

# Beyond this many people a regression takes seconds, and writing a report does not wait for it.
_QUICK_REGRESSION = 200_000


class Question(NamedTuple):
    # Called with the coordinator, the comparison that the page sees, and the arguments by name.
    rows: Callable[..., list[Json]]
    arguments: dict[str, Json]
    row: Json
    # Otherwise an answer holds until other people are compared.
    follows_cutoffs: bool = False


def answer(coordinator: Coordinator, comparison: Comparison, name: str, arguments: Json) -> Json:
    """A table of rows, and any doubts about it."""
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", DataWarning)
        rows = QUESTIONS[name].rows(coordinator, comparison, **arguments)
    said = [str(doubt.message) for doubt in doubts if doubt.category is DataWarning]
    return {"rows": records(rows), "warning": " ".join(said)}


def usual_answers(coordinator: Coordinator) -> list[Json]:
    """What the views ask when they first open, for a page that has no kernel."""
    comparison, study = coordinator.comparison, coordinator.study
    asked = for_exact_figures(comparison)
    if study.outcome is not None:
        asked.append(("calibration_test", {}))
        asked += [("randomised", {"criterion": name, "cost_ratio": 1}) for name in EQUALIZED]
    if study.covariates and comparison.tally.people.sum() <= _QUICK_REGRESSION:
        names = [factor.name for factor in study.covariates]
        asked += [("adjusted", {"metric": metric, "covariates": names}) for metric in ADJUSTABLE]

    def answer_or_refusal(name: str, arguments: Json) -> Json:
        try:
            return answer(coordinator, comparison, name, arguments)
        except InputError as error:
            return {"error": str(error)}

    return [
        {"question": name, "arguments": arguments, "answer": answer_or_refusal(name, arguments)}
        for name, arguments in asked
    ]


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
            **row[list(_TERM_FIGURES)],
        }
        for term, row in table.iterrows()
    ]


def _cheapest(
    _: Coordinator, comparison: Comparison, criterion: str, within: float, cost_ratio: float
) -> list[Json]:
    return [
        {"cutoff": cutoff} for cutoff in choose_cutoffs(comparison, criterion, within, cost_ratio)
    ]


def _randomised(
    _: Coordinator, comparison: Comparison, criterion: str, cost_ratio: float
) -> list[Json]:
    optimum = randomised_optimum(comparison, EQUALIZED[criterion], cost_ratio)
    return [{"cost": optimum["cost"], "accuracy": optimum["accuracy"]}]


def _figures(*names: str) -> dict[str, Json]:
    return dict.fromkeys(names, nullable(NUMBER))


_TERM_FIGURES = _figures("estimate", "se", "p_value", "odds_ratio", "low", "high")
_TERM = named("Term", record({"term": TEXT, "note": TEXT, **_TERM_FIGURES}))
_VERDICT = among("within", "outside", "inconclusive")
_CALIBRATION_GAP = record(
    {"verdict": _VERDICT, **_figures("ratio", "low", "high"), "is_uneven": FLAG}
)
_MEDIAN = record({"value": NUMBER, "whose": TEXT, "is_exact": FLAG, "totals": many(NUMBER)})
_CRITERION = named("Equalized", among(*EQUALIZED))

QUESTIONS = {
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
        {"criterion": _CRITERION, "within": NUMBER, "cost_ratio": NUMBER},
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
STORED_ANSWER = record({"question": among(*QUESTIONS), "arguments": {}, "answer": {}})
