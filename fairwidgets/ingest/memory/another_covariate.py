"""Count the rows again, divided by a column that the audit was not built with."""

from dataclasses import replace
from typing import Any

import numpy as np

from fairwidgets.core.comparison import Comparison
from fairwidgets.core.counts.withholding import minimum_of
from fairwidgets.core.errors import InputError
from fairwidgets.core.state.changes import with_settings
from fairwidgets.core.state.policies import ScoreFunction
from fairwidgets.ingest import factors, limits
from fairwidgets.ingest.memory.counting import tallies_of
from fairwidgets.ingest.memory.rows import Rows


def with_covariate(comparison: Comparison, rows: Rows, name: Any) -> Comparison:
    study, state = comparison.study, comparison.state
    if minimum_of(study):
        raise InputError(
            f"min_group_size protects only the audit's own columns. Add {name!r} to covariates=."
        )
    column = rows.column(name, np.ones(len(rows.bucket), dtype=bool))
    factor, codes = factors.as_factor(column.rename(str(name)), is_group=False)
    pairs, bucket = np.unique(
        rows.bucket.astype(np.intp) * len(factor.levels) + codes, return_inverse=True
    )
    limits.check_buckets(len(pairs), 1)
    old, level = np.divmod(pairs, len(factor.levels))
    scores = {state.model: rows.scores[state.model]}
    [tally] = tallies_of(
        scores, bucket, rows.positive, len(pairs), rows.per_row, study.inclusive
    ).values()
    divided = replace(
        study,
        covariates=(*study.covariates, factor),
        buckets=np.column_stack([study.buckets[old], level]),
        tallies={state.model: replace(tally, scale=comparison.scale)},
    )
    if isinstance(state.policy, ScoreFunction):  # Its amounts are held by bucket.
        state = with_settings(divided, state, {"policy": replace(state.policy, penalties={})})
    return Comparison(divided, state)
