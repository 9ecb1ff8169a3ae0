"""Clusters. How often their intervals hold is in validity/related_rows.py and clusters.py."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import norm
from statsmodels.stats.contingency_tables import mcnemar

import fairwidgets as fw
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.totals import BATCHES, Totals
from tests.samples.cases import CASES
from tests.widgets.views import Snapshot


@pytest.fixture
def visits(frame):
    """Everyone four times, which holds no more evidence than once."""
    return pd.concat([frame.assign(patient=frame.index)] * 4, ignore_index=True)


def width(audit):
    gaps = audit.disparities().query("group != 'a'")
    return (gaps["difference_high"] - gaps["difference_low"]).to_numpy()


def test_repeating_people_does_not_narrow_any_interval(audit_of, visits):
    once, repeated = audit_of(), audit_of(visits, cluster="patient")
    pd.testing.assert_frame_equal(repeated.confusion(), 4 * once.confusion())
    assert width(repeated) / width(once) == pytest.approx(1, abs=0.25)
    assert width(audit_of(visits)) / width(once) == pytest.approx(0.5, abs=0.05)


def test_the_regression_is_near_statsmodels_clustered_errors(audit_of, visits):
    rows = visits.assign(flagged=(visits["risk"] > 0.5).astype(int))
    fit = smf.logit("flagged ~ g", rows).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": rows["patient"]}
    )
    ours = audit_of(visits, cluster="patient").adjusted("selection_rate")
    assert ours["se"].tolist() == pytest.approx(fit.bse.tolist(), rel=0.3)


def test_the_order_of_rows_and_saving_change_nothing(audit_of, visits, reloaded, tmp_path):
    audit = audit_of(visits, score="decile", cutoff=5, cluster="patient")
    shuffled = audit_of(
        visits.sample(frac=1, random_state=0), score="decile", cutoff=5, cluster="patient"
    )
    for other in (shuffled, reloaded(audit)):
        np.testing.assert_allclose(width(other), width(audit))
    # An earlier release must refuse the file, and not give narrow intervals from it.
    assert json.loads((tmp_path / "audit.json").read_text(encoding="utf-8"))["version"] == 2


def test_few_clusters_get_a_warning(audit_of):
    with pytest.warns(fw.DataWarning, match="fewer than 20 clusters of 'stratum'"):
        audit_of(cluster="stratum")


def test_a_row_with_no_cluster_is_kept(audit_of, visits):
    visits["patient"] = visits["patient"].mask(visits.index < 7)
    with pytest.warns(fw.DataWarning, match="7 rows have no 'patient'"):
        assert audit_of(visits, cluster="patient").metrics()["n"].sum() == len(visits)


def test_rows_are_not_called_people_and_few_clusters_are_named_wherever_figures_go(tmp_path):
    audit = CASES["few_clusters"]()
    table = audit.table()
    assert " rows in " in repr(audit)
    assert "900 rows, compared by g." in audit.to_html(tmp_path / "r.html").read_text("utf-8")
    assert table.columns[0] == "Rows"
    for text in (table.attrs["caption"], fw.Disparities(audit)._snapshot()):
        assert "Too few clusters for steady intervals: b." in text
    audit.close()


@pytest.mark.parametrize("weighted", [False, True])
def test_rows_that_hold_their_batch_add_up_as_if_every_batch_were_written_out(weighted):
    rng = np.random.default_rng(0)
    batch, weight = rng.integers(BATCHES, size=200), rng.gamma(1, size=200)
    sums = {"people": np.ones(200), "weight": weight, "squared_weight": weight**2}
    rows = Totals(**(sums if weighted else {}), cluster_weight=weight, batch=batch.astype(np.int8))
    written_out = Totals(
        **rows.without_clusters.sums,
        cluster_weight=weight,
        batch_weights=np.eye(BATCHES)[batch] * rows.weight[:, None],
    )
    for add_up in (
        Totals.pooled,
        lambda totals: totals.pooled_from([0, 7, 150]),
        lambda totals: totals.pooled_by(batch % 4, length=6),
        lambda totals: Distribution(np.arange(200.0), totals).first(np.array([90, 0, 200, 90, 3])),
    ):
        ours, expected = add_up(rows).sums, add_up(written_out).sums
        assert ours.keys() == expected.keys()
        for name in expected:
            np.testing.assert_allclose(ours[name], expected[name])


def hiring(vacancies, share_of_b):
    """Each vacancy has a candidate from each group, and hires one of the two."""
    b_is_hired = np.random.default_rng(0).random(vacancies) < share_of_b
    return pd.DataFrame(
        {
            "vacancy": np.tile(np.arange(vacancies), 2),
            "g": np.repeat(["a", "b"], vacancies),
            "hired": np.append(~b_is_hired, b_is_hired),
        }
    )


@pytest.mark.parametrize(("vacancies", "share_of_b"), [(60, 0.3), (210, 0.44), (900, 0.47)])
def test_rivals_for_one_vacancy_get_mcnemars_test(vacancies, share_of_b):
    rows = hiring(vacancies, share_of_b)
    hired = rows.groupby("g")["hired"].sum()
    audit = fw.Audit(
        rows, prediction="hired", group="g", cluster="vacancy", reference="a", favorable=True
    )
    expected = mcnemar([[0, hired["a"]], [hired["b"], 0]], exact=False, correction=False)
    gap = audit.disparities("selection_rate").loc["b"].iloc[0]
    # The batches can only make a group's size smaller than its number of rows.
    statistic = norm.isf(gap["p_value"] / 2) ** 2
    assert 0.6 * expected.statistic < statistic <= expected.statistic * (1 + 1e-9)
    # One group's rate is one less the other's, so the gap is twice as unsure as either.
    assert gap["difference_high"] - gap["difference_low"] == pytest.approx(
        2 * (gap["high"] - gap["low"])
    )
    selection = audit.adverse_impact(against="reference").loc["b"]
    parity = audit.criteria().loc["b"].iloc[0]
    assert selection["p_value"] == pytest.approx(gap["p_value"])
    assert [selection["ratio_high"], parity["ratio_high"]] == pytest.approx([gap["ratio_high"]] * 2)
    assert audit.scan()["p_value"][0] == pytest.approx(min(2 * gap["p_value"], 1))


@pytest.mark.parametrize("sharing", [-1, 0.5, 1])
def test_a_gap_is_as_unsure_as_leaving_out_each_site_shows(sharing):
    rng = np.random.default_rng(1)
    site = np.repeat(np.arange(BATCHES), rng.integers(200, 900, BATCHES))
    group = np.arange(len(site)) % 2
    chance = 0.5 + rng.uniform(-0.2, 0.2, BATCHES)[site] * np.where(group, sharing, 1)
    flagged = rng.random(len(site)) < chance
    without_each = [
        flagged[(site != out) & (group == 1)].mean() - flagged[(site != out) & (group == 0)].mean()
        for out in range(BATCHES)
    ]
    jackknife = np.sqrt((BATCHES - 1) * np.var(without_each))
    audit = fw.Audit(prediction=flagged, group=group, cluster=site, reference=0)
    gap = audit.disparities("selection_rate").loc[1].iloc[0]
    error = (gap["difference_high"] - gap["difference_low"]) / 2 / 1.96
    if sharing < 0:
        assert error == pytest.approx(jackknife, rel=0.05)
    else:  # What would narrow the interval is doubted, but most of it counts.
        own_error = (gap["high"] - gap["low"]) / 2 / 1.96
        assert jackknife < error < 0.85 * np.hypot(own_error, own_error / sharing)


def test_clusters_of_unequal_size_count_as_fewer():
    site = np.repeat(np.arange(60), [300, *[10] * 59])
    arguments = {"score": np.linspace(0, 1, len(site)), "group": site % 2, "cluster": site}
    with pytest.warns(fw.DataWarning, match="1 of the 2 groups has in effect fewer than 20"):
        audit = fw.Audit(**arguments)  # 590² / (300² + 29 × 10²) is 3.7.
    assert "Too few clusters for steady intervals: group 0." in audit.table().attrs["caption"]


def test_the_regression_is_as_unsure_as_fitting_it_without_each_site_shows():
    rng = np.random.default_rng(2)
    site = np.repeat(np.arange(BATCHES), np.ceil(60 * rng.lognormal(size=BATCHES)).astype(int))
    chance = rng.uniform(0.2, 0.6, BATCHES)[site]
    rows = pd.DataFrame({"site": site, "g": site % 2, "y": 1 * (rng.random(len(site)) < chance)})
    without_each = [
        smf.logit("y ~ g", rows[site != out]).fit(disp=0).params["g"] for out in range(BATCHES)
    ]
    widened = (BATCHES - 1) * np.var(without_each) * (BATCHES - 1) / (BATCHES - 3)
    with pytest.warns(fw.DataWarning, match="too few for steady"):
        audit = fw.Audit(rows, prediction="y", group="g", cluster="site", reference=0)
    assert audit.adjusted("selection_rate")["se"].iloc[1] == pytest.approx(widened**0.5, rel=0.03)


def test_the_sentence_on_adverse_impact_is_no_surer_than_the_table():
    rows = hiring(1000, share_of_b=0.5)
    rows["hired"] = (rows["vacancy"] < 527) == (rows["g"] == "a")
    arguments = {"prediction": "hired", "group": "g", "favorable": True}
    # As independent groups, 527 hired against 473 is beyond chance. As rivals, it is not.
    independent, rivals = (
        fw.Audit(rows, **arguments),
        fw.Audit(rows, **arguments, cluster="vacancy"),
    )
    assert independent.adverse_impact()["p_value"].min() < 0.05
    assert "beyond chance" in Snapshot(fw.AdverseImpact(independent)).lead
    assert rivals.adverse_impact()["p_value"].min() > 0.05
    assert "beyond chance" not in Snapshot(fw.AdverseImpact(rivals)).lead
