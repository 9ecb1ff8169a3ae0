"""The audits of COMPAS that many tests start from."""

import fairwidgets as fw


def as_in_the_paper(rows, **changes):
    settings = {
        "score": "decile_score",
        "outcome": "two_year_recid",
        "group": "race",
        "covariates": ["priors_count", "c_charge_degree"],
        "bins": {"priors_count": [0, 3, 6, 10]},
        "labels": ("high risk", "rearrested", "defendants"),
        "cutoff": 4,
        "favorable": False,
        "reference": "Caucasian",
    }
    return fw.Audit(rows, **settings | changes)


def compas_with_two_models(**settings):
    return as_in_the_paper(
        fw.datasets.compas(),
        score=["decile_score", "priors_count"],
        group=["race", "sex"],
        group_by="race",
        policy=fw.MinMax(0, 24, unit="months"),
        **settings,
    )


def twelve_groups_and_nothing_else():
    """With no labels, cutoff or direction, there is the most to explain."""
    columns = {"score": "decile_score", "outcome": "two_year_recid", "group": ["race", "sex"]}
    return fw.Audit(fw.datasets.compas(), **columns)


def under_sentencing_guidelines(policy=fw.MinMax):
    """The paper's Figure 4: Pennsylvania's range of months for each degree of charge."""
    ranges = fw.datasets.pennsylvania_guidelines()
    return fw.Audit(
        fw.datasets.compas_by_charge_degree(),
        score="decile_score",
        outcome="two_year_recid",
        group="race",
        covariates="charge_degree",
        count="count",
        cutoff=4,
        reference="Caucasian",
        policy=policy(ranges.t_min, ranges.t_max, by="charge_degree", unit="months"),
    )
