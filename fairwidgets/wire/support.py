"""Which views an audit cannot have, and why."""

from fairwidgets.core.counts.study import Study

_NEED_OUTCOME = (
    *("ConfusionTables", "ImpactReadout", "People", "Calibration", "TradeOff"),
    *("RocCurves", "ModelComparison", "LabelBias"),
)
_NEED_SCORE = ("ScoreDistribution", "CutoffSweep", "RocCurves", "Calibration", "Exercise")


def unsupported(study: Study) -> dict[str, str]:
    lacks = [
        (study.outcome is None, _NEED_OUTCOME, "to know what happened", "outcome="),
        (study.decided, _NEED_SCORE, "a score", "score= in place of prediction="),
        (not study.covariates, ("Strata",), "a covariate", "covariates=[...]"),
        (len(study.tallies) < 2, ("ModelComparison",), "two models or more", "score=[a, b]"),
    ]
    return {
        view: f"{view} needs {need}. Build the audit with {fix} to see it."
        for is_lacking, views, need, fix in lacks
        if is_lacking
        for view in views
    }
