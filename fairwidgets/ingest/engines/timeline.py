"""Count a lazy source again by period: as a study whose last covariate is the period."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairwidgets.core.counts.study import Study
from fairwidgets.core.counts.timeline import Timeline
from fairwidgets.ingest.engines.failures import SourceChangedError
from fairwidgets.ingest.engines.periods import PeriodPlan
from fairwidgets.ingest.factors import Coded
from fairwidgets.ingest.periods.cutting import from_strata
from fairwidgets.ingest.roles import Roles


def with_period_as_covariate(roles: Roles) -> Roles:
    covariates = [*roles.columns["covariates"], *roles.columns["period"]]
    changed = {"covariates": covariates, "period": [], "amount": []}
    return replace(roles, columns=roles.columns | changed)


def timeline_of(study: Study, by_period: Study, plan: PeriodPlan | None) -> Timeline:
    """`plan` is None where the period is a number that `bins=` cut."""
    strata, stratum_of_slice = by_period.covariates[-1], by_period.buckets[:, -1]
    if plan is None:
        periods, codes, calendar = from_strata(Coded(strata, stratum_of_slice))
    else:
        periods, calendar = plan.periods.factor, plan.periods.calendar
        codes = np.array([plan.code_of(level) for level in strata.levels])[stratum_of_slice]

    known = pd.MultiIndex.from_arrays(list(study.buckets.T))
    bucket = known.get_indexer(pd.MultiIndex.from_arrays(list(by_period.buckets[:, :-1].T)))
    if (bucket < 0).any():
        raise SourceChangedError
    if not np.array_equal(np.bincount(bucket, by_period.any_tally.people), study.any_tally.people):
        raise SourceChangedError
    return Timeline(
        periods=periods,
        calendar=calendar,
        bucket_of_slice=bucket,
        period_of_slice=codes,
        tallies={
            model: tally.exact_at(study.tallies[model].scale.stops.tolist())
            for model, tally in by_period.tallies.items()
        },
    )
