"""A check of every gap within each period or stratum."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from fairwidgets.audit.gate.estimated import linear_ratios, with_method
from fairwidgets.audit.gate.judgement import Judgement
from fairwidgets.audit.gate.scope import CheckedGaps, Scope
from fairwidgets.coordinator import Coordinator
from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.factor import WITHHELD
from fairwidgets.core.errors import InputError
from fairwidgets.core.results.over_time.series import is_period, timeline_of
from fairwidgets.core.tables import stack
from fairwidgets.text import numbers, rounding, sentences, setting
from fairwidgets.text.blocks import Block
from fairwidgets.text.named_table import with_names
from fairwidgets.text.over_time import periods

_MUST_WAIT = "must wait for outcomes"
_WHERE = "Outside where {by} is {levels}."

Strata = dict[Hashable, Comparison]


def judge_by_stratum(scope: Scope, by: str, coordinator: Coordinator) -> Judgement:
    whole = scope.comparison
    strata = {model: _strata(scope, by, coordinator, model) for model in scope.by_model}
    if not all(strata.values()):
        raise InputError(f"Every level of {by!r} is withheld, so no gap can be checked.")

    alone = {model: _table(scope, by, each, together=0) for model, each in strata.items()}
    together = sum(map(_comparisons, alone.values()))
    if scope.has_gaps and not together:
        raise InputError(
            f"No level of {by!r} has both the reference and another group, so no gap can be "
            "checked."
        )
    corrected = {model: _table(scope, by, each, together) for model, each in strata.items()}
    tables = corrected if scope.is_corrected else alone

    evidence: list[Block] = []
    for model, each in scope.by_model.items():
        evidence.append(setting.context(each, setting.stated_rule(each)))
        evidence.append(_shown(whole, strata[model], tables[model]).rename_axis(by))
    waiting, on_periods = [], []
    if is_period(whole.study, by):
        waiting = [periods.waiting(whole, whole.study.metrics[name]) for name in scope.names]
        on_periods = periods.on_periods(whole)
    legend = sentences.verdict_legend(whole, together if scope.is_corrected else 0)
    return Judgement(
        scope=scope,
        tables=tables,
        corrected=corrected,
        together=together,
        is_pooled=False,
        on_tables=[_where_outside(stack(tables, "model"), by), *waiting],
        evidence=evidence,
        legend=with_method(whole, sentences.joined(*on_periods, legend)),
    )


def _strata(scope: Scope, by: str, coordinator: Coordinator, model: str) -> Strata:
    under_model = Coordinator(coordinator.study, scope.by_model[model].state, coordinator.rows)
    if scope.amount_names:
        divided, rows = under_model.divisible_with_rows(by)
        divided = Comparison(divided.study, divided.state, rows=rows)
    else:
        divided = under_model.divisible_by(by)
    # Each group's pool holds other strata, so there is nothing in it to compare.
    return {
        level: stratum
        for level, stratum in divided.strata(by).items()
        if level != WITHHELD and any(stratum.buckets)
    }


def _table(scope: Scope, by: str, strata: Strata, together: int) -> pd.DataFrame:
    waiting = _periods_that_wait(scope.comparison, by)
    tables = {}
    for level, stratum in strata.items():
        gaps = CheckedGaps(stratum, scope.names, scope.amount_names, together, may_be_empty=True)
        tables[level] = _without_errors(scope, gaps.table) if level in waiting else gaps.table
    return stack(tables, by)


def _periods_that_wait(whole: Comparison, by: str) -> list[Hashable]:
    if not is_period(whole.study, by):
        return []
    timeline = timeline_of(whole.study)
    return [timeline.periods.levels[code] for code in np.flatnonzero(timeline.awaits_outcomes)]


def _without_errors(scope: Scope, table: pd.DataFrame) -> pd.DataFrame:
    metrics = scope.comparison.study.metrics
    early = [name for name in scope.names if metrics[name].needs_outcome]
    must_wait = table.index.get_level_values("metric").isin(early)
    table = table.copy()
    table.loc[must_wait, table.select_dtypes("number").columns] = np.nan
    table.loc[must_wait & (table["verdict"] != "reference"), "verdict"] = "inconclusive"
    table.loc[must_wait, "note"] = _MUST_WAIT
    return table


def _comparisons(table: pd.DataFrame) -> int:
    return int((table["difference"].notna() & (table["verdict"] != "reference")).sum())


def _where_outside(gaps: pd.DataFrame, by: str) -> str:
    """`gaps` is indexed by the model, and then by the stratum."""
    levels = gaps.index[gaps["verdict"] == "outside"].get_level_values(1).unique()
    names = sentences.first_few(list(map(str, levels)))
    return _WHERE.format(by=by, levels=names) if names else ""


def _shown(whole: Comparison, strata: Strata, gaps: pd.DataFrame) -> pd.DataFrame:
    """Without the reference's own rows, since there is a table's worth for each stratum."""
    as_ratio, shown = rounding.ratio_format(whole), []
    for level, stratum in strata.items():
        table = gaps[gaps.index.get_level_values(0) == level].droplevel(0)
        table = with_names(stratum, table, renamed=sentences.small_names(stratum))
        table = table[table["verdict"] != "reference"]
        ratios = table[["ratio", "ratio_low", "ratio_high"]].to_numpy()
        columns = {
            "group": table.index.get_level_values("group"),
            "metric": table.index.get_level_values("metric"),
            "ratio": [numbers.with_interval(ratio, as_ratio) for ratio in ratios],
            **linear_ratios(whole, table),
            "verdict": table["verdict"].tolist(),
            "note": table["note"].tolist(),
        }
        shown.append(pd.DataFrame(columns, index=pd.Index([str(level)] * len(table))))
    table = pd.concat(shown)
    return table if any(table["note"]) else table.drop(columns="note")
