"""A check of everyone whom the filter keeps, taken together."""

from collections.abc import Sequence

import pandas as pd

from fairwidgets.audit.gate.estimated import linear_ratios, with_method
from fairwidgets.audit.gate.judgement import Judgement
from fairwidgets.audit.gate.scope import CheckedGaps, Scope
from fairwidgets.audit.gate.stages import legend, on_the_whole, stage_blocks
from fairwidgets.core.comparison import Comparison
from fairwidgets.text import numbers, rounding, sentences, setting
from fairwidgets.text.blocks import Block
from fairwidgets.text.named_table import with_names
from fairwidgets.text.tables import written


def judge_pooled(scope: Scope) -> Judgement:
    real_and_within = [
        said for gaps in scope.corrected.values() for said in gaps.amounts.real_and_within()
    ]
    of_last_stage = [
        on_the_whole(each, scope.names, scope.allowed_for) for each in scope.by_model.values()
    ]
    return Judgement(
        scope=scope,
        tables={model: gaps.table for model, gaps in scope.judged.items()},
        corrected={model: gaps.table for model, gaps in scope.corrected.items()},
        together=scope.together,
        is_pooled=True,
        closing=[*real_and_within, *of_last_stage],
        evidence=[block for gaps in scope.judged.values() for block in _blocks(gaps, scope.names)],
        legend=with_method(
            scope.comparison, legend(scope.comparison, scope.names, scope.allowed_for)
        ),
    )


def rows_of_metrics(gaps: CheckedGaps, names: Sequence[str]) -> pd.DataFrame:
    """With the groups named as people read them."""
    of_metrics = gaps.table[gaps.table.index.get_level_values("metric").isin(names)]
    return with_names(gaps.comparison, of_metrics, renamed=sentences.small_names(gaps.comparison))


def other_blocks(gaps: CheckedGaps, names: Sequence[str]) -> list[Block]:
    """Stages and amounts have tables of their own."""
    return [*stage_blocks(gaps.comparison, names, gaps.table), *gaps.amounts.blocks()]


def _blocks(gaps: CheckedGaps, names: Sequence[str]) -> list[Block]:
    comparison = gaps.comparison
    blocks: list[Block] = [setting.context(comparison, setting.stated_rule(comparison))]
    if names:
        blocks.append(_shown(rows_of_metrics(gaps, names), comparison))
    return [*blocks, *other_blocks(gaps, names)]


def _shown(table: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    ratios = table[["ratio", "ratio_low", "ratio_high"]].to_numpy()
    form = rounding.ratio_format(comparison)
    columns = {
        "metric": table.index.get_level_values("metric"),
        "value": written(table, [comparison])["value"].tolist(),
        "ratio": [numbers.with_interval(ratio, form) for ratio in ratios],
        **linear_ratios(comparison, table),
        "verdict": table["verdict"].tolist(),
    } | ({"note": table["note"].tolist()} if any(table["note"]) else {})
    return pd.DataFrame(columns, index=table.index.get_level_values("group").tolist())
