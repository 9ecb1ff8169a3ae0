"""Every claim, in the order of the table."""

from validity import (
    amount_findings,
    amounts,
    calibration,
    clusters,
    drivers,
    estimated_groups,
    findings,
    intervals,
    many_groups,
    over_time,
    overlapping,
    related_rows,
    search,
    stages,
    unknown_outcomes,
    weights,
)

CLAIMS = [
    *calibration.CLAIMS,
    *intervals.CLAIMS,
    *many_groups.CLAIMS,
    *search.CLAIMS,
    *findings.CLAIMS,
    *related_rows.CLAIMS,
    *clusters.CLAIMS,
    *weights.CLAIMS,
    *unknown_outcomes.CLAIMS,
    *amounts.CLAIMS,
    *stages.CLAIMS,
    *over_time.CLAIMS,
    *amount_findings.CLAIMS,
    *drivers.CLAIMS,
    *overlapping.CLAIMS,
    *estimated_groups.CLAIMS,
]
