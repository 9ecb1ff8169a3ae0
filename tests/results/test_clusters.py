"""Repeated people. How often the intervals hold is in validity/related_rows.py."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairwidgets as fw
from fairwidgets.core.counts.distribution import Distribution
from fairwidgets.core.counts.totals import BATCHES, Totals
from tests.samples.cases import CASES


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
