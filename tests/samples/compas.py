"""The audits of COMPAS that many tests start from."""

import fairwidgets as fw


def compas_with_two_models(**settings):
    return fw.Audit(
        fw.datasets.compas(),
        score=["decile_score", "priors_count"],
        outcome="two_year_recid",
        group=["race", "sex"],
        group_by="race",
        covariates=["priors_count", "c_charge_degree"],
        bins={"priors_count": [0, 3, 6, 10]},
        labels=("high risk", "rearrested", "defendants"),
        favorable=False,
        cutoff=4,
        reference="Caucasian",
        policy=fw.MinMax(0, 24, unit="months"),
        **settings,
    )
