"""`--amount`."""

import io
import json

import pandas as pd
import pytest

from tests.samples.amounts import patients, priced_loans

LOANS = priced_loans()


@pytest.fixture
def on_loans(run):
    lone = LOANS[:1].assign(race="Lone", rate=7.777)
    pd.concat([LOANS, lone]).to_csv("loans.csv", index=False)
    return lambda command, flags="": run(f"{command} loans.csv --amount rate --group race {flags}")


def test_the_summary_has_the_finding_and_each_stratum(on_loans):
    status, out, _ = on_loans("report", "--unfavorable --by product")
    assert status == 0
    assert "It works against the B group." in out
    bridge = LOANS.query("product == 'bridge' and race == 'B'").rate
    [line] = [line for line in out.splitlines() if line.split()[:2] == ["bridge", "B"]]
    assert line.split()[2:4] == [str(len(bridge)), f"{bridge.mean():.2f}"]
    assert "within" not in out


def test_programs_get_the_means(on_loans):
    table = pd.read_csv(io.StringIO(on_loans("report", "--format csv --where sex=F").out))
    means = LOANS.query("sex == 'F'").groupby("race").rate.mean()
    assert table.value.dropna().tolist() == pytest.approx(means.tolist())
    whole = json.loads(on_loans("report", "--format json").out)
    assert (whole["model"], whole["findings"][0]["metric"]) == (None, "rate")


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("report", ""),
        ("report", "--format json"),
        ("report", "--table distances"),
        ("check", ""),
        ("check", "--format csv"),
    ],
)
def test_one_persons_amount_is_never_printed(on_loans, command, flags):
    status, out, _ = on_loans(command, flags)
    assert status == 0
    assert "Lone" in out
    assert "7.777" not in out
    assert "7.78" not in out


def test_check_fails_beyond_the_tolerance(on_loans):
    assert on_loans("check", "--tolerance 0.97").status == 1
    assert "is real for B (+0.45)" in on_loans("check").out


def test_a_parquet_file_with_a_score_has_the_gap_at_the_same_score(run):
    patients().to_parquet("care.parquet")
    line = "care.parquet --score score --amount illnesses --group group --cutoff 6000"
    assert "under-serves the B group" in run(f"report {line}").out
    table = pd.read_csv(
        io.StringIO(run(f"report {line} --table amounts --kind same_score --format csv").out)
    )
    assert table.difference[1] == pytest.approx(1.09, abs=0.01)
    assert run(f"check {line} --metric illnesses --tolerance 0.9").status == 1


def test_with_nothing_to_audit_it_says_what_to_give(run):
    status, _, err = run("report loans.csv --group race")
    assert (status, err) == (
        2,
        "error: Give --score, --prediction, --selected, --stages or --amount.\n",
    )
