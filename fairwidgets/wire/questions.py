"""Results that need more than the page's counts. None of them is asked for during a drag.

A page keeps each answer, under the question's arguments and the whole state but for the fields that
the question ignores. Python answers with those fields at their defaults, so an answer cannot depend
on anything that it is not kept under. A new field is ignored by no question until it is named here.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.names import key_text
from fairwidgets.core.errors import InputError, collect_warnings, number
from fairwidgets.core.metrics import Metric
from fairwidgets.core.results.alternatives.capacity import cutoff_for, each_model
from fairwidgets.core.results.alternatives.compare_models import gap_difference
from fairwidgets.core.results.alternatives.equalize import EQUALIZED, choose_cutoffs
from fairwidgets.core.results.alternatives.hardt import randomised_optimum
from fairwidgets.core.results.calibration.gap import calibration_gap
from fairwidgets.core.results.calibration.regression import SLOPE, calibration_test
from fairwidgets.core.results.calibration.summary import SUMMARISED, calibration_summary
from fairwidgets.core.results.explanations.adjusted import adjusted
from fairwidgets.core.results.findings.python_claims import analyses_of, follow_cutoffs
from fairwidgets.core.results.findings.ranking import group_level
from fairwidgets.core.results.gaps.direction import is_benefit, metric_among
from fairwidgets.core.results.selection.local_law_144 import median_for
from fairwidgets.core.results.stages.funnel import has_funnel
from fairwidgets.core.schema import FLAG, NUMBER, TEXT, Json, among, many, named, nullable, record
from fairwidgets.core.state.context import Context
from fairwidgets.core.state.fields import FIELDS, State
from fairwidgets.core.stats.auc import Auc
from fairwidgets.core.tables import records
from fairwidgets.notes.entries import figures_of
from fairwidgets.wire import amounts, claims, drivers, estimated, funnel, trend
from fairwidgets.wire.counts import EXTRA_COUNT, TOTALS, browser_stops, extra_counts, totals_up_to

# A question's name and its arguments.
Asked = tuple[str, Json]
# A level that is corrected for many comparisons can come closer to 1 than a user's own may.
_HIGHEST_CONFIDENCE = 1 - 1e-15


class Question(NamedTuple):
    # Called with the coordinator, the comparison that the page sees, and the arguments by name.
    rows: Callable[..., list[Json]]
    # The shape of each argument, and of a row of the answer.
    arguments: dict[str, Json]
    row: Json
    # The fields of the state that have no bearing on the answer, which so outlasts their changes.
    ignores: tuple[str, ...] = ()


def answer(coordinator: Coordinator, comparison: Comparison, name: str, arguments: Json) -> Json:
    """A table of rows, and any warnings about it."""
    question = QUESTIONS[name]
    seen = coordinator.at(_with_defaults(comparison, question.ignores))
    with collect_warnings() as said:
        rows = question.rows(coordinator, seen, **arguments)
    return {"rows": records(rows), "warning": " ".join(said)}


def _with_defaults(comparison: Comparison, names: tuple[str, ...]) -> State:
    """The comparison's state, with these fields put back to their defaults."""
    study, state = comparison.study, comparison.state
    for name, field in FIELDS.items():  # In this order, since a default may rest on those above it.
        if name in names:
            default = field.kind.default(Context(study, state, name))
            state = replace(state, **{name: default})
    return state


def for_exact_figures(comparison: Comparison) -> list[Asked]:
    """The questions behind leads and charts, where the page's counts give only an estimate."""
    study, state = comparison.study, comparison.state
    asked: list[Asked] = []
    if analyses_of(study):
        favorable = is_benefit(comparison) if study.has_decision else state.favorable
        name = "python_claims_at_cutoffs" if follow_cutoffs(study) else "python_claims"
        asked.append((name, {"tolerance": state.tolerance, "favorable": favorable}))
    if study.amounts:
        asked.append(("means", {}))
    if comparison.is_estimated:
        return asked
    if has_funnel(study, state.model):
        asked.append(("funnel", funnel.arguments_for(comparison)))
    if state.where and not study.decided and not study.stages:
        asked.append(("filtered_median", {}))
    if len(study.tallies) > 1 and not study.decided:
        asked.append(("matched_cutoffs", {}))
    if study.outcome is None:
        return asked
    asked.append(("auc", {}))
    page_has_fewer_stops = len(browser_stops(study, comparison.tally)) < len(comparison.scale.stops)
    if page_has_fewer_stops:
        # The findings judge calibration at a stricter level, which allows for their many tests.
        stricter, _ = group_level(comparison)
        for confidence in (state.confidence, stricter):
            asked.append(("calibration", {"tolerance": state.tolerance, "confidence": confidence}))
    return asked


def _calibration(
    _: Coordinator, comparison: Comparison, tolerance: float, confidence: float
) -> list[Json]:
    """For each group, how its outcomes compare with the reference's at the same scores."""
    level = number("confidence", confidence, 0.5, _HIGHEST_CONFIDENCE)
    comparison = comparison.at(tolerance=tolerance, confidence=level)
    return [calibration_gap(comparison, group)._asdict() for group in range(len(comparison.groups))]


def _python_claims(
    _: Coordinator, comparison: Comparison, tolerance: float, favorable: bool | None
) -> list[Json]:
    """One row: the claims that only Python has, for the page to rank with its own."""
    return [claims.for_page(comparison.at(tolerance=tolerance, favorable=favorable))]


def _means(_: Coordinator, comparison: Comparison) -> list[Json]:
    """One row: the means that a note would keep now, for the page to set beside an earlier one."""
    figures = figures_of(comparison)
    names = [amount["name"] for amount in figures.get("amounts", ())]
    return [{"amounts": names, "means": [group.get("means", []) for group in figures["groups"]]}]


def _filtered_median(_: Coordinator, comparison: Comparison) -> list[Json]:
    """One row: the median score of those whom the filter keeps, and the totals up to it."""
    comparison.study.need_score("A median")
    median = median_for(comparison, "filtered")
    if median is None:
        raise InputError("With stages, the cutoff says who is selected, and not a median.")
    totals = totals_up_to(comparison.tally, median.value)
    return [median._asdict() | {"totals": totals}]


def _auc(_: Coordinator, comparison: Comparison) -> list[Json]:
    """A row for each group."""
    rows = [split.auc._asdict() for split in comparison.splits]
    if comparison.tally.edges is None:  # The scores themselves are held, so a tie is a real tie.
        return [row | {"grid_error": 0} for row in rows]
    return rows


def _calibration_test(_: Coordinator, comparison: Comparison) -> list[Json]:
    return _terms(comparison, calibration_test(comparison))


def _adjusted(
    coordinator: Coordinator, comparison: Comparison, metric: str, covariates: list[str]
) -> list[Json]:
    rows = coordinator.need_rows("adjusted()")
    return _terms(comparison, adjusted(comparison, rows, metric, covariates))


def _terms(comparison: Comparison, table: pd.DataFrame) -> list[Json]:
    """A row for each term of a regression. A group's terms get the group's name."""
    labels = dict(zip(comparison.keys, comparison.labels, strict=True))
    labels |= {
        SLOPE.format(group=key_text(key)): SLOPE.format(group=name) for key, name in labels.items()
    }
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
    """Each group's cutoff, at the least cost that keeps the criterion's gaps `within` a limit."""
    cutoffs = choose_cutoffs(comparison, criterion, within, cost_ratio, maximize)
    return [{"cutoff": cutoff} for cutoff in cutoffs]


def _randomised(
    _: Coordinator, comparison: Comparison, criterion: str, cost_ratio: float
) -> list[Json]:
    """One row: the best that a rule which may toss coins can do while it meets the criterion."""
    optimum = randomised_optimum(comparison, EQUALIZED[criterion], cost_ratio)
    return [{"cost": optimum["cost"], "accuracy": optimum["accuracy"]}]


def _calibration_summary(_: Coordinator, comparison: Comparison) -> list[Json]:
    return records(calibration_summary(comparison).to_dict("records"))


def compared_metric(comparison: Comparison) -> Metric:
    """Models are compared across cutoffs, and so on a metric that follows the cutoff."""
    metrics = comparison.study.metrics
    names = [name for name, metric in metrics.items() if metric.follows_cutoff]
    return metrics[metric_among(comparison, names)]


def _matched_cutoffs(_: Coordinator, comparison: Comparison) -> list[Json]:
    """For each model, the cutoff that flags as many as the one in view, and its counts."""
    rows = []
    for model in each_model(comparison, match=True):
        name = model.state.model
        counts = extra_counts(model.study, [model.state])
        own = [count for count in counts if count["model"] == name]
        rows.append({"cutoff": model.state.cutoffs[name], "extra_counts": own})
    return rows


def _gap_differences(
    coordinator: Coordinator, comparison: Comparison, metric: str, focus: list[str], match: bool
) -> list[Json]:
    """For each model, the focus's gap under it, less the gap under the model in view."""
    base = comparison.at(metric=comparison.study.metric(metric).name)
    group = base.groups.index(base.grouping.find_labels(focus))
    rows = []
    for model in each_model(base, match):
        by_group = gap_difference(base, model, coordinator.rows)
        figures = {name: by_group[name][group] for name in _GAP_DIFFERENCE}
        rows.append(figures | {"note": by_group["note"]})
    return rows


def _capacity(_: Coordinator, comparison: Comparison, target: str, amount: float) -> list[Json]:
    """One row: the cutoff that flags as many as it can, and no more than the amount."""
    return [{"cutoff": cutoff_for(comparison, {target: amount}).cutoff}]


def _figures(*names: str) -> dict[str, Json]:
    """The shapes of these numbers. JSON has no NaN, so an undefined one travels as null."""
    return dict.fromkeys(names, nullable(NUMBER))


_TERM_FIGURES = _figures(
    "estimate", "se", "p_value", "odds_ratio", "low", "high", "marginal_effect"
)
_TERM = named("Term", record({"term": TEXT, "note": TEXT, **_TERM_FIGURES}))
_VERDICT = among("within", "outside", "inconclusive")
_CALIBRATION_GAP = record(
    {
        "verdict": _VERDICT,
        **_figures("ratio", "low", "high"),
        "is_uneven": FLAG,
        **_figures("over_group", "over_group_margin", "over_reference", "over_reference_margin"),
    }
)
_MEDIAN = record({"value": NUMBER, "whose": TEXT, "is_exact": FLAG, "totals": TOTALS})
_CRITERION = named("Equalized", among(*EQUALIZED))
_SUMMARY = _figures(
    "mean_score", *(name + end for name in SUMMARISED for end in ("", "_low", "_high"))
)
_GAP_DIFFERENCE = _figures("gap_difference", "gap_difference_low", "gap_difference_high")

# These say how results are shown, judged and priced. A question that needs one of them takes it as
# an argument.
_PRESENTATION = (
    "focus",
    "cutoffs_chosen",
    "metric_chosen",
    "metric",
    "policy",
    "tolerance",
    "favorable",
    "tab",
    "selection",
)
_CUTOFFS = ("cutoffs", "group_cutoffs")

QUESTIONS = {
    "amounts": Question(
        amounts.answer_rows,
        arguments=amounts.ARGUMENTS,
        row=amounts.ANSWER,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "amounts_in_strata": Question(
        amounts.strata_rows,
        arguments=amounts.STRATA_ARGUMENTS,
        row=amounts.ANSWER,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "estimated_gaps": Question(
        estimated.gap_rows,
        arguments=estimated.GAP_ARGUMENTS,
        row=estimated.ANSWER,
        ignores=_PRESENTATION,
    ),
    "estimated_selection": Question(
        estimated.selection_rows,
        arguments=estimated.SELECTION_ARGUMENTS,
        row=estimated.ANSWER,
        ignores=_PRESENTATION,
    ),
    "calibration_summary": Question(
        _calibration_summary,
        arguments={},
        row=record(_SUMMARY | {"note": TEXT}),
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "funnel": Question(
        funnel.answer_rows,
        arguments=funnel.ARGUMENTS,
        row=funnel.ANSWER,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "gap_differences": Question(
        _gap_differences,
        arguments={"metric": TEXT, "focus": many(TEXT), "match": FLAG},
        row=record(_GAP_DIFFERENCE | {"note": TEXT}),
        ignores=_PRESENTATION,
    ),
    "matched_cutoffs": Question(
        _matched_cutoffs,
        arguments={},
        row=record({"cutoff": NUMBER, "extra_counts": many(EXTRA_COUNT)}),
        ignores=_PRESENTATION,
    ),
    "capacity": Question(
        _capacity,
        arguments={"target": among("selection_rate", "flagged"), "amount": NUMBER},
        row=record({"cutoff": NUMBER}),
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "auc": Question(
        _auc,
        arguments={},
        row=record(_figures(*Auc._fields)),
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "calibration": Question(
        _calibration,
        arguments={"tolerance": NUMBER, "confidence": NUMBER},
        row=_CALIBRATION_GAP,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "python_claims": Question(
        _python_claims,
        arguments={"tolerance": NUMBER, "favorable": nullable(FLAG)},
        row=claims.PYTHON_CLAIMS,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "python_claims_at_cutoffs": Question(
        _python_claims,
        arguments={"tolerance": NUMBER, "favorable": nullable(FLAG)},
        row=claims.PYTHON_CLAIMS,
        ignores=_PRESENTATION,
    ),
    "trend": Question(
        trend.answer_rows, arguments=trend.ARGUMENTS, row=trend.ANSWER, ignores=_PRESENTATION
    ),
    "means": Question(
        _means,
        arguments={},
        row=record({"amounts": many(TEXT), "means": many(many(nullable(NUMBER)))}),
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "filtered_median": Question(
        _filtered_median,
        arguments={},
        row=_MEDIAN,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "calibration_test": Question(
        _calibration_test,
        arguments={},
        row=_TERM,
        ignores=_PRESENTATION + _CUTOFFS,
    ),
    "adjusted": Question(
        _adjusted,
        arguments={"metric": TEXT, "covariates": many(TEXT)},
        row=_TERM,
        ignores=_PRESENTATION,
    ),
    "drivers": Question(
        drivers.answer_rows,
        arguments={"focus": many(TEXT), "of": TEXT, "covariates": many(TEXT)},
        row=drivers.ANSWER,
        ignores=_PRESENTATION,
    ),
    "cheapest": Question(
        _cheapest,
        arguments={
            "criterion": _CRITERION,
            "within": NUMBER,
            "cost_ratio": NUMBER,
            "maximize": nullable(TEXT),
        },
        row=record({"cutoff": NUMBER}),
        ignores=_PRESENTATION,
    ),
    "randomised": Question(
        _randomised,
        arguments={"criterion": _CRITERION, "cost_ratio": NUMBER},
        row=record(_figures("cost", "accuracy")),
        ignores=_PRESENTATION + _CUTOFFS,
    ),
}
# For the page.
IGNORED_FIELDS = {name: question.ignores for name, question in QUESTIONS.items()}
