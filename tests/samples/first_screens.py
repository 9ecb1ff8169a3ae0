"""The audits whose first screen must keep to its budget."""

import fairwidgets as fw
from tests.samples.compas import twelve_groups_and_nothing_else
from tests.samples.industries import hiring, lender_of_the_approved


def readme():
    return fw.Audit(
        fw.datasets.compas(),
        score="decile_score",
        outcome="two_year_recid",
        group="race",
        cutoff=4,
        reference="Caucasian",
        favorable=False,
        labels=("high risk", "rearrested", "defendants"),
        policy=fw.MinMax(0, 24, unit="months"),
    )


def fico():
    return fw.Audit(
        fw.datasets.fico(),
        score="score",
        outcome="repaid",
        group="race",
        count="count",
        cutoff=40,
        favorable=True,
        labels=("approved", "repaid", "applicants"),
    )


def twelve_groups():
    """It gives no direction, so the Explorer also asks for that."""
    return fw.Audit(
        fw.datasets.compas(),
        score="decile_score",
        outcome="two_year_recid",
        group=["race", "sex"],
        cutoff=4,
        labels=("high risk", "rearrested", "defendants"),
    )


_MAKERS = (
    readme,
    fico,
    twelve_groups,
    twelve_groups_and_nothing_else,
    hiring,
    lender_of_the_approved,
)
FIRST_SCREENS = {make.__name__: make for make in _MAKERS}
