"""An audit as a workbook: a sheet for each result, and one for the rule and the method."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import FEWEST_SHOWN
from fairwidgets.core.counts.factor import NOT_SHOWN
from fairwidgets.core.errors import InputError, collect_warnings
from fairwidgets.core.results.alternatives.compare_models import compare_models
from fairwidgets.core.results.alternatives.sweep import sweep
from fairwidgets.core.results.alternatives.trade_off import trade_off
from fairwidgets.core.results.amounts.distances import amount_distances
from fairwidgets.core.results.amounts.gaps import amounts
from fairwidgets.core.results.calibration.by_band import calibration
from fairwidgets.core.results.calibration.decision_curve import decision_curve
from fairwidgets.core.results.calibration.regression import MOST_GROUPS_UNASKED, calibration_test
from fairwidgets.core.results.calibration.summary import calibration_summary
from fairwidgets.core.results.explanations.label_bias import label_bias
from fairwidgets.core.results.findings.change_claims import followed_rates
from fairwidgets.core.results.findings.subgroups import USUAL_DEPTH, USUAL_MIN_SIZE, scan
from fairwidgets.core.results.gaps.criteria import criteria
from fairwidgets.core.results.gaps.direction import shown_rate
from fairwidgets.core.results.gaps.disparities import disparities
from fairwidgets.core.results.gaps.distances import distances
from fairwidgets.core.results.gaps.impact import impact
from fairwidgets.core.results.gaps.metric_table import confusion_with_unknown, metrics
from fairwidgets.core.results.over_time.trend import trend_of, trend_table
from fairwidgets.core.results.selection.adverse_impact import adverse_impact, withheld_rows
from fairwidgets.core.results.selection.local_law_144 import local_law_144, median_for
from fairwidgets.core.results.stages.funnel import funnel
from fairwidgets.core.tables import stack
from fairwidgets.sharing.export import destination, for_readers
from fairwidgets.sharing.spreadsheet import Sheet, is_ours, workbook
from fairwidgets.storage import disk
from fairwidgets.text import cells, method, sentences, setting
from fairwidgets.text.findings import findings_table
from fairwidgets.wire.catalogue import Need

_HIDDEN_SHARE = 0.1
_OF_AMOUNT_STRATA = (
    "Each group's mean amount, within each level of a covariate. People in very thin strata are "
    "left out of it and of n, so that nobody's amount can be read."
)
_OF_VERDICTS = "verdict judges only the ratio, so a gap that is within can still be a finding."


class _Result(NamedTuple):
    about: str
    table: Callable[[Comparison], pd.DataFrame]
    needs: tuple[Need, ...] = ()
    works_without_decision: bool = False


def _amounts(comparison: Comparison, kind: str) -> pd.DataFrame:
    if kind != "mean" and comparison.rows is None:
        raise InputError("It needs the rows, and this audit holds only totals.")
    return amounts(comparison, kind, comparison.rows, by=None, least=FEWEST_SHOWN)


def _trends(comparison: Comparison) -> pd.DataFrame:
    tables = {
        rate.name: trend_table(comparison, trend_of(comparison, rate))
        for rate in followed_rates(comparison)
    }
    return stack(tables, "metric").rename(index=str, level="period")


def _quick_calibration_test(comparison: Comparison) -> pd.DataFrame:
    if len(comparison.groups) > MOST_GROUPS_UNASKED:
        raise InputError(f"It is slow with more than {MOST_GROUPS_UNASKED} groups.")
    return calibration_test(comparison)


def _calibration_by_band(comparison: Comparison) -> pd.DataFrame:
    """A band is named by its ends. Its midpoint may be far from where its people are."""
    table = calibration(comparison, None).droplevel("score")
    return table.set_index(["score_low", "score_high"], append=True)


_OUTCOME, _BOTH = (Need.OUTCOME,), (Need.OUTCOME, Need.SCORE)
_ERRORS = (Need.OUTCOME, Need.ERRORS)
_RESULTS = {
    "Findings": _Result(
        "The gaps that stand out from chance, the worst first.",
        findings_table,
        works_without_decision=True,
    ),
    "Amounts": _Result(
        f"Each group's mean amount, and its gap to the reference. {_OF_VERDICTS}",
        partial(_amounts, kind="mean"),
        (Need.AMOUNT,),
        works_without_decision=True,
    ),
    "Amounts at the same score": _Result(
        "The gap among people who have the same score. value is the reference's mean plus that "
        f"gap. {_OF_VERDICTS}",
        partial(_amounts, kind="same_score"),
        (Need.AMOUNT, Need.SCORE),
    ),
    "Amount distances": _Result(
        "Each gap in a mean amount, in standard deviations.",
        partial(amount_distances, least=FEWEST_SHOWN),
        (Need.AMOUNT,),
        works_without_decision=True,
    ),
    "Metrics": _Result("Every metric for each group.", metrics),
    "Confusion": _Result(
        "True and false positives and negatives.", confusion_with_unknown, _OUTCOME
    ),
    "Disparities": _Result(
        "Each metric against the reference. low and high bound its interval.", disparities
    ),
    "Criteria": _Result("The verdict on each criterion, against the reference.", criteria),
    "Adverse impact": _Result(
        "The four-fifths rule, against the highest rate.",
        partial(adverse_impact, against="highest"),
    ),
    "Funnel": _Result("Each stage's own ratio, and the running one.", funnel, (Need.STAGES,)),
    "Trend": _Result(
        "Selection and the harmful error by period. changed marks the first after a change.",
        _trends,
        (Need.PERIOD,),
    ),
    "Local Law 144": _Result(
        "New York City's table, for every group column. {median_rule}. For a score, the law calls "
        "the share above the median the scoring rate.",
        partial(local_law_144, rule=True, exclude_small=False),
    ),
    "Subgroups": _Result(
        "Each subgroup against everyone else, the worst off first.",
        lambda comparison: scan(comparison, shown_rate(comparison), USUAL_DEPTH, USUAL_MIN_SIZE),
    ),
    "Impact": _Result(
        "Δ under the policy, for each outcome.", lambda now: impact(now, None), _ERRORS
    ),
    "Calibration": _Result(
        "The outcome rate and the mean score in each band of scores.", _calibration_by_band, _BOTH
    ),
    "Calibration test": _Result(
        "A logistic regression of the outcome on score and group.", _quick_calibration_test, _BOTH
    ),
    "Calibration summary": _Result(
        "Is the probability right in each group?", calibration_summary, (*_BOTH, Need.PROBABILITY)
    ),
    "Decision curve": _Result(
        "Net benefit at each cutoff, against treating all.",
        lambda comparison: decision_curve(comparison, None),
        (*_ERRORS, Need.SCORE, Need.PROBABILITY),
    ),
    "Distances": _Result(
        "How far each group's scores are from the reference's.",
        lambda comparison: distances(comparison, None),
        (Need.SCORE,),
    ),
    "Sweep": _Result(
        "The figures at other cutoffs, each one shared by all groups.",
        lambda comparison: sweep(comparison, comparison.scale.bars.tolist(), 1.0),
        (Need.SCORE,),
    ),
    "Trade-off": _Result(
        "What keeping two of PPV, FPR and FNR equal forces on the third.",
        trade_off,
        (*_ERRORS, Need.SCORE),
    ),
    "Label bias": _Result(
        f"The rates if {_HIDDEN_SHARE:.0%} of recorded negatives were really positive.",
        lambda comparison: label_bias(comparison, _HIDDEN_SHARE),
        _ERRORS,
    ),
}


def write_workbook(coordinator: Coordinator, given: object, least: int | None) -> Path:
    path = destination(coordinator, given)
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"A workbook's name ends in .xlsx, and {path.name!r} does not.")
    if disk.contents(path) and not is_ours(path):
        raise InputError(
            f"{path} was made or changed by another program, and was left as it is. "
            "Choose another path."
        )
    shared = for_readers(coordinator, least)
    sheets, contents = _result_sheets(shared)
    if shared.notes.readable_entries():
        sheets["Notes"] = _notes(shared)
    disk.write_atomically(path, workbook({"About": _about(shared.shown, contents)} | sheets))
    return path


def _result_sheets(shared: Coordinator) -> tuple[dict[str, Sheet], list[method.Entry]]:
    """The sheets, and a line on each: what it holds, or why it is not there."""
    comparison, study, sheets, contents = shared.shown, shared.study, {}, []
    models = _Result(
        "Every model at its own cutoff.", partial(compare_models, rows=shared.rows), (Need.MODELS,)
    )
    median_rule = setting.median_rule(comparison, median_for(comparison, True))
    for name, result in (_RESULTS | {"Models": models}).items():
        if not all(need.is_met(shared) for need in result.needs):
            continue
        if not (study.has_decision or result.works_without_decision):
            continue
        try:
            with collect_warnings() as said:
                sheets[name] = _sheet(comparison, result.table(comparison))
            contents.append(
                (name, sentences.joined(result.about.format(median_rule=median_rule), *said))
            )
        except InputError as error:
            contents.append((name, f"Not included. {error}"))
    if study.covariates and study.amounts:
        with collect_warnings():  # The column n shows whom each mean is of.
            sheets["Amount strata"] = _strata(comparison, partial(_amounts, kind="mean"))
        contents.append(("Amount strata", _OF_AMOUNT_STRATA))
    if study.covariates and study.has_decision:
        sheets["Strata"] = _strata(comparison, metrics)
        contents.append(
            ("Strata", "Every metric for each group, within each level of a covariate.")
        )
    return sheets, contents


def _sheet(comparison: Comparison, table: pd.DataFrame) -> Sheet:
    if table.index.names == [None]:
        table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))
    rows, keys = list(cells.rows(table)), table.index.nlevels
    for row, is_withheld in zip(rows, _withheld_rows(comparison, table), strict=True):
        if is_withheld:
            row[keys:] = [NOT_SHOWN] * len(table.columns)
    return Sheet(cells.headings(table), rows, keys)


def _withheld_rows(comparison: Comparison, table: pd.DataFrame) -> list[bool]:
    """For each row, whether its zeros would stand for people who are withheld."""
    if "category" in table.index.names:  # Local Law 144 has groups of its own, and marks them.
        return withheld_rows(table)
    if table.index.name == "rank":
        return [False] * len(table)
    groups = range(len(comparison.groups))
    names = {comparison.keys[group] for group in groups if comparison.is_withheld(group)}
    whose = table.index.get_level_values("group") if "group" in table.index.names else table.index
    return [group in names for group in whose]


def _strata(comparison: Comparison, table: Callable[[Comparison], pd.DataFrame]) -> Sheet:
    parts = {
        (factor.name, label): _sheet(stratum, table(stratum))
        for factor in comparison.study.covariates
        for label, stratum in comparison.labelled_strata(factor.name).items()
    }
    first = next(iter(parts.values()))
    rows = [[*where, *row] for where, part in parts.items() for row in part.rows]
    return Sheet(["covariate", "level", *first.headings], rows, first.keys + 2)


def _notes(shared: Coordinator) -> Sheet:
    rows = [
        [
            note["text"],
            setting.stated(shared.study, note["figures"]["rule"], note["state"]),
            note["author"],
            note["time"],
        ]
        for note in shared.notes.readable_entries()
    ]
    return Sheet(["note", "rule", "author", "time"], rows, 0)


def _about(comparison: Comparison, contents: list[method.Entry]) -> Sheet:
    rows = [
        *method.facts(comparison),
        *(("Limit", limit) for limit in method.limits(comparison)),
        *((f"Sheet: {name}", about) for name, about in contents),
        *method.terms(comparison),
    ]
    return Sheet(["About this audit", "Rule, method, sheets and terms"], list(map(list, rows)), 1)
