"""Every claim, in the order of the table."""

from validity import calibration, intervals, many_groups, related_rows, search

CLAIMS = [
    *calibration.CLAIMS,
    *intervals.CLAIMS,
    *many_groups.CLAIMS,
    *search.CLAIMS,
    *related_rows.CLAIMS,
]
