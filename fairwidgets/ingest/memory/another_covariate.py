"""Count the rows again, divided by a column that the audit was not built with."""

from dataclasses import replace
from typing import Any

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.amount import Amount
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.errors import InputError
from fairwidgets.core.state.changes import with_settings
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.ingest import factors, limits
from fairwidgets.ingest.memory.rows import Rows
from fairwidgets.ingest.memory.tallies import tallies_of
from fairwidgets.ingest.probabilities.counting import with_expected_counts


def with_covariate(comparison: Comparison, rows: Rows, name: Any) -> tuple[Comparison, Rows]:
    """The same comparison, of the current model alone, with this column as a last covariate.

    The rows come back too, each with its new bucket.
    """
    study, state = comparison.study, comparison.state
    if minimum_of(study):
        raise InputError(
            f"min_group_size protects only the audit's own columns. Add {name!r} to covariates=."
        )
    every_row = np.ones(len(rows.bucket), dtype=bool)
    column = rows.column(name, every_row).rename(str(name))
    factor, codes = factors.as_factor(column, is_group=False)

    # Each pair of an old bucket and a level that occurs becomes a bucket.
    width = len(factor.levels)
    pairs, bucket = np.unique(rows.bucket.astype(np.intp) * width + codes, return_inverse=True)
    limits.check_buckets(len(pairs), models=1)
    old_bucket, level = np.divmod(pairs, width)

    tallies = tallies_of(
        {state.model: rows.scores[state.model]},
        bucket=bucket,
        outcome=rows.outcome,
        per_row=rows.per_row,
        buckets=len(pairs),
        inclusive=study.inclusive,
    )
    divided = replace(
        study,
        covariates=(*study.covariates, factor),
        buckets=np.column_stack([study.buckets[old_bucket], level]),
        # A scale is chosen from a sample of each bucket, so a fresh one could have other stops.
        tallies={state.model: replace(tallies[state.model], scale=comparison.scale)},
        timeline=None,
        amounts={
            amount: Amount.of_rows(of_rows, bucket, len(pairs), rows.per_row)
            for amount, of_rows in rows.amounts.items()
        },
    )
    divided, rows = with_expected_counts(divided, replace(rows, bucket=bucket))
    if isinstance(state.policy, ScoreFunction):
        # Its penalties are held by bucket. Emptied, they are worked out again for the new ones.
        state = with_settings(divided, state, {"policy": replace(state.policy, penalties={})})
    return Comparison(divided, state), rows
