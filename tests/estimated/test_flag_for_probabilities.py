"""`--probabilities`."""

import json

import pytest

from tests.samples.estimated import COLUMNS, applicants, lender

FLAGS = "--score score --outcome repaid --cutoff 0.5 --favorable --probabilities " + " ".join(
    f"{label}={column}" for label, column in COLUMNS.items()
)


@pytest.fixture
def on_loans(run):
    applicants().to_csv("loans.csv", index=False)
    return lambda command, flags="": run(f"{command} loans.csv {FLAGS} {flags}")


def test_the_summary_gives_both_estimates_and_what_they_assume(on_loans):
    status, out, _ = on_loans("report", "--amount price --by region")
    assert status == 0
    for words in ("counts are expected ones", " ratio_linear", "gap_linear", "opposite ways"):
        assert words in out
    assert "Criteria" not in out


def test_json_has_the_librarys_figures_and_leaves_out_what_is_refused(on_loans):
    document = json.loads(on_loans("report", "--format json").out)
    found = [row["difference_linear"] for row in document["disparities"] if row["metric"] == "fnr"]
    assert found == pytest.approx(lender().disparities("fnr")["difference_linear"].tolist())
    assert "criteria" not in document
    status, _, error = on_loans("report", "--table criteria")
    assert status == 2
    assert "needs to know each person's group" in error


def test_the_check_judges_the_span_of_crossed_groups_in_parquet(run):
    applicants().to_parquet("loans.parquet")
    status, out, _ = run(
        f"check loans.parquet {FLAGS} --group sex --reference White,male --metric fnr"
    )
    assert status == 1
    assert "Black · female" in out
    assert "span both" in out


def test_it_asks_for_one_flag_or_the_other(run):
    status, _, error = run("report loans.csv --score score")
    assert status == 2
    assert "--group" in error
    assert "--probabilities" in error
