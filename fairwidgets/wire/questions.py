"""Results that need more than the browser's counts. None of them is asked for during a drag."""

import warnings
from collections.abc import Callable

import pandas as pd

from fairwidgets.audit import Audit
from fairwidgets.charts.templates import records
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.errors import DataWarning, InputError, one_of
from fairwidgets.core.results.equalize import EQUALIZED, choose_cutoffs
from fairwidgets.core.results.hardt import randomised_optimum
from fairwidgets.core.state import portable
from fairwidgets.core.state.portable import Json
from fairwidgets.core.stats import regression

# Beyond this many scores a regression takes seconds, and writing a report does not wait for it.
_QUICK_REGRESSION = 200_000


def answer(audit: Audit, question: str, args: Json, state: Json) -> Json:
    """A table of rows, or the reason why there is none."""
    study = audit._now.study
    try:
        comparison = Comparison(study, portable.decode(study, state, audit._functions))
        with warnings.catch_warnings(record=True) as doubts:
            warnings.simplefilter("always", DataWarning)
            rows = _QUESTIONS[one_of("question", question, list(_QUESTIONS))](
                audit, comparison, args
            )
    except InputError as error:
        return {"error": str(error)}
    said = [str(doubt.message) for doubt in doubts if doubt.category is DataWarning]
    return {"rows": records(rows), "warning": " ".join(said)}


def usual_answers(audit: Audit) -> list[Json]:
    """What the views ask when they first open, for a page that has no kernel."""
    comparison = audit._now
    if comparison.study.outcome is None:
        return []
    asked: list[tuple[str, Json]] = [("auc", {})]
    if (
        sum(len(bucket[y].scores) for bucket in comparison.tally.buckets for y in (0, 1))
        <= _QUICK_REGRESSION
    ):
        asked.append(("calibration_test", {}))
    asked += [("randomised", {"criterion": name, "cost_ratio": 1}) for name in EQUALIZED]
    if comparison.study.covariates and comparison.tally.people.sum() <= _QUICK_REGRESSION:
        names = [factor.name for factor in comparison.study.covariates]
        asked += [("adjusted", {"metric": m, "covariates": names}) for m in regression.ADJUSTABLE]
    state = portable.encode(comparison.study, comparison.state)
    return [
        {"question": name, "args": args, "answer": answer(audit, name, args, state)}
        for name, args in asked
    ]


def _auc(_: Audit, comparison: Comparison, __: Json) -> list[Json]:
    on_grid = comparison.tally.edges is not None
    return [
        {"value": auc.value, "variance": auc.variance, "error": auc.grid_error if on_grid else 0}
        for auc in (split.auc for split in comparison.splits)
    ]


def _calibration_test(_: Audit, comparison: Comparison, __: Json) -> list[Json]:
    return _terms(comparison, regression.calibration_test(comparison))


def _adjusted(audit: Audit, comparison: Comparison, args: Json) -> list[Json]:
    return _terms(comparison, audit._adjusted(comparison, args["metric"], args["covariates"]))


def _terms(comparison: Comparison, table: pd.DataFrame) -> list[Json]:
    labels = dict(zip(comparison.keys, comparison.labels, strict=True))
    return [{"term": labels.get(term, str(term)), **row} for term, row in table.iterrows()]


def _cheapest(_: Audit, comparison: Comparison, args: Json) -> list[Json]:
    cutoffs = choose_cutoffs(comparison, args["criterion"], args["within"], args["cost_ratio"])
    return [{"cutoff": cutoff} for cutoff in cutoffs]


def _randomised(_: Audit, comparison: Comparison, args: Json) -> list[Json]:
    return [randomised_optimum(comparison, EQUALIZED[args["criterion"]], args["cost_ratio"])]


_QUESTIONS: dict[str, Callable[[Audit, Comparison, Json], list[Json]]] = {
    "auc": _auc,
    "calibration_test": _calibration_test,
    "adjusted": _adjusted,
    "cheapest": _cheapest,
    "randomised": _randomised,
}
