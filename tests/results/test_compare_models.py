"""`compare_models`: is there a less discriminatory model?"""

import pytest
import statsmodels.formula.api as smf

Z = 1.959964


def variance_of_unseen(negatives, groups):
    """Of a gap in FPR, from one person flagged anew and one no longer flagged in each group."""
    changes = [negatives.loc[negatives["g"] == group, "change"] for group in groups]
    return sum(((unseen - own.mean()) / len(own)) ** 2 for own in changes for unseen in (1, -1))


def test_halving_a_score_is_no_better_model(audit_of, frame):
    audit = audit_of(frame.assign(half=frame["risk"] / 2), score=["risk", "half"], cutoff=0.4)
    assert audit.compare_models().loc[("half", "c"), "gap_difference"] < -0.2
    matched = audit.compare_models(match="selection_rate")
    assert matched.loc["half", "gap"].tolist() == matched.loc["risk", "gap"].tolist()
    # Models that agree on everyone seen could still differ on the next person.
    margin = Z * variance_of_unseen(frame[frame["y"] == 0].assign(change=0), ["a", "c"]) ** 0.5
    assert matched.loc[
        ("half", "c"), ["gap_difference_low", "gap_difference_high"]
    ].tolist() == pytest.approx([-margin, margin], abs=1e-6)


def test_the_difference_of_gaps_is_that_of_a_paired_regression(audit_of, frame, reloaded):
    audit = audit_of(score=["risk", "decile"], cutoff={"risk": 0.45, "decile": 6})
    rows = frame[frame["y"] == 0].assign(
        change=lambda each: (each["decile"] > 6).astype(int) - (each["risk"] > 0.45)
    )
    fit = smf.ols("change ~ g", rows).fit(cov_type="HC0")
    margin = Z * (fit.bse["g[T.b]"] ** 2 + variance_of_unseen(rows, ["a", "b"])) ** 0.5
    low, high = fit.params["g[T.b]"] - margin, fit.params["g[T.b]"] + margin
    ends = ["gap_difference_low", "gap_difference_high"]
    assert audit.compare_models().loc[("decile", "b"), ends].tolist() == pytest.approx(
        [low, high], abs=1e-5
    )
    unpaired = reloaded(audit).compare_models().loc[("decile", "b")]
    assert unpaired[ends[0]] < low < high < unpaired[ends[1]]
    assert "rows are not held" in unpaired["note"]
