"""What a check on selection adds in an audit of stages: each stage alone, and the whole."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.cells import Counts
from fairwidgets.core.metrics import METRICS
from fairwidgets.core.results.gaps.disparities import Columns, rate_tests
from fairwidgets.core.results.stages.funnel import (
    WHOLE,
    gaps_in,
    has_funnel,
    name_alone,
    ratio_in,
    stage_in_force,
    stages_of,
    verdicts_of,
)
from fairwidgets.core.tables import interleaved
from fairwidgets.text import numbers, rounding, sentences
from fairwidgets.text.blocks import Block
from fairwidgets.text.stages import words

_NO_RATIO = "no ratio: nobody entered, or nobody in the reference passed"
_ABOVE_TABLE = "Each stage, among those who got to it:"
_BUT_FOR_STAGES = "Those of single stages do allow for there being {count}."
_TOP_TIER = "Only the cutoff in force was checked. {headline} See funnel()."


def _judged(comparison: Comparison, metrics: Sequence[str]) -> dict[str, Counts]:
    """By the name of its row. At the last stage, the selection rate is the whole already."""
    if not comparison.study.stages or "selection_rate" not in metrics:
        return {}
    stages = stages_of(comparison)
    judged = {name_alone(stage.name): stage.own for stage in stages}
    if stage_in_force(comparison, stages) != len(stages) - 1:
        judged[WHOLE] = stages[-1].overall
    return judged


def stage_comparisons(comparison: Comparison, metrics: Sequence[str]) -> int:
    return len(_judged(comparison, metrics)) * len(comparison.others)


def with_stages(
    comparison: Comparison, metrics: Sequence[str], together: int, table: pd.DataFrame
) -> pd.DataFrame:
    """A check's table, with the rows of stages after each group's others."""
    judged = _judged(comparison, metrics)
    if not judged:
        return table
    # A long process must not fail more often by chance, so stages always allow for their number.
    of_a_stage = max(together, len(comparison.study.stages))
    by_name = [
        _columns(comparison, counts, together if name == WHOLE else of_a_stage)
        for name, counts in judged.items()
    ]
    rows = pd.DataFrame(interleaved(by_name), index=comparison.index(metric=list(judged)))
    names = [*table.index.unique("metric"), *judged]
    return pd.concat([table, rows]).reindex(comparison.index(metric=names))


def _columns(comparison: Comparison, counts: Counts, together: int) -> Columns:
    gaps, share = gaps_in(comparison, counts, together), METRICS["selection_rate"]
    correlation = share.correlation(counts, counts[comparison.reference])
    tests = rate_tests(comparison, share.proportion(counts), correlation)
    is_reference = np.arange(len(comparison.groups)) == comparison.reference
    return gaps | {
        "p_value": np.minimum(tests * max(together, 1), 1),
        "verdict": np.where(is_reference, "reference", verdicts_of(comparison, gaps)),
        "note": np.where(np.isnan(gaps["ratio"]), _NO_RATIO, ""),
    }


def stage_blocks(
    comparison: Comparison, metrics: Sequence[str], table: pd.DataFrame
) -> list[Block]:
    """The rows that `with_stages` added to the table, as people read them."""
    judged = _judged(comparison, metrics)
    if not judged:
        return []
    as_ratio = rounding.ratio_format(comparison)
    digits = {name: words.digits_of(comparison, counts) for name, counts in judged.items()}
    added = table[table.index.get_level_values("metric").isin(list(judged))]
    rows = [
        {
            "metric": name,
            "value": digits[name].value(row["value"]),
            "ratio": numbers.with_interval(
                (row["ratio"], row["ratio_low"], row["ratio_high"]), as_ratio
            ),
            "verdict": row["verdict"],
            "note": row["note"],
        }
        for name, row in zip(
            added.index.get_level_values("metric"), added.to_dict("records"), strict=True
        )
    ]
    labels = [label for label in sentences.marked_labels(comparison) for _ in judged]
    written = pd.DataFrame(rows, index=pd.Index(labels, dtype=object))
    return [
        _ABOVE_TABLE,
        written if any(written["note"]) else written.drop(columns="note"),
    ]


def legend(comparison: Comparison, metrics: Sequence[str], together: int) -> str:
    usual = sentences.verdict_legend(comparison, together)
    if together or not _judged(comparison, metrics):
        return usual
    return sentences.joined(usual, _BUT_FOR_STAGES.format(count=len(comparison.study.stages)))


def on_the_whole(comparison: Comparison, metrics: Sequence[str], together: int) -> str:
    """A sentence on the widest gap at the last stage or tier, if that is beyond the tolerance.

    Tiers above the cutoff are no part of the verdict, but a pass must not hide them.
    """
    study = comparison.study
    if "selection_rate" not in metrics or not has_funnel(study, comparison.state.model):
        return ""
    stages = stages_of(comparison)
    last = len(stages) - 1
    gaps = gaps_in(comparison, stages[last].overall, together)
    beyond = np.flatnonzero(verdicts_of(comparison, gaps) == "outside").tolist()
    if not beyond:
        return ""
    group = max(beyond, key=lambda group: float(abs(gaps["difference"][group])))
    did, reference = words.event(comparison, stages, last), comparison.reference
    headline = words.headline(comparison, stages[last].overall, did, group, against=reference)
    if not study.stages:
        is_checked = stage_in_force(comparison, stages) == last
        return "" if is_checked else _TOP_TIER.format(headline=headline)
    by_stage = [ratio_in(gaps_in(comparison, stage.own), group) for stage in stages]
    whole, pair = float(gaps["ratio"][group]), (group, reference)
    return sentences.joined(
        headline, words.where_it_arises(comparison, stages, by_stage, whole, pair)
    )
