import json

import pytest


def test_two_saved_reports_are_compared(on_compas, run):
    for name, degree in (("before", "F"), ("after", "M")):
        flags = f"--cutoff 4 --covariates c_charge_degree --where c_charge_degree={degree}"
        assert on_compas("report", f"{flags} --save {name}.json").status == 0
    rows = json.loads(run("compare before.json after.json --metric fpr --format json").out)[
        "changes"
    ]
    assert len(rows) == 6
    assert [row["change"] for row in rows] == pytest.approx(
        [row["after"] - row["before"] for row in rows]
    )


def test_formulas_capacity_and_clusters_have_flags(on_compas):
    flags = "--formulas 'taken=(tp + fp) / n' --cutoff-for flagged=1403 --cluster age"
    result = on_compas("report", f"{flags} --table metrics --overall --format json")
    assert json.loads(result.out)["metrics"][-1]["taken"] == pytest.approx(1403 / 7214)
    assert "fewer than 20 clusters" in result.err
