import json
from pathlib import Path

import pytest

import fairwidgets as fw

PAIR = "--cutoff 4 --reference Caucasian --groups Caucasian"


@pytest.mark.parametrize(
    ("flags", "status", "verdict"),
    [
        ("African-American --metric fpr --tolerance 0.8", 1, "outside"),
        ("African-American --metric fpr --tolerance 0.4", 0, "within"),
        ("African-American --metric ppv", 0, "within"),
        ("African-American --metric ppv fnr", 1, "outside"),
        ("Asian --metric fpr", 0, "inconclusive"),
    ],
)
def test_the_status_follows_the_verdict(on_compas, flags, status, verdict):
    text = on_compas("check", f"{PAIR} {flags}")
    assert text.status == status
    assert text.out.splitlines()[-1].startswith(verdict.upper())
    data = on_compas("check", f"{PAIR} {flags} --format json")
    assert (data.status, json.loads(data.out)["verdict"]) == (status, verdict)


def test_an_undefined_gap_is_inconclusive_with_its_reason(on_compas):
    status, out, _ = on_compas(
        "check", "--cutoff 9 --groups Asian Caucasian --where sex=Female --metric ppv"
    )
    assert status == 0
    assert "undefined" in out
    assert "INCONCLUSIVE" in out


def test_every_model_is_checked_unless_one_is_named(run):
    Path("data.csv").write_text("g,even,skewed,n\na,1,1,900\na,0,1,900\nb,1,0,900\nb,0,0,900\n")
    command = "check data.csv --score even skewed --group g --count n"
    assert run(command).status == 1
    assert run(f"{command} --model even").status == 0


def test_one_group_cannot_pass(on_compas):
    assert on_compas("check", "--groups Asian").status == 2


def test_a_crash_is_not_taken_for_a_finding(on_compas, monkeypatch):
    monkeypatch.setattr(fw.Audit, "__init__", lambda *_, **__: 1 / 0)
    status, _, err = on_compas("check")
    assert status == 3
    assert "ZeroDivisionError" in err


@pytest.mark.parametrize(("cutoff", "who"), [(10, "nobody"), (0, "everybody")])
def test_a_cutoff_that_decides_nothing_is_bad_input(on_compas, cutoff, who):
    status, _, err = on_compas("check", f"--cutoff {cutoff}")
    assert status == 2
    assert f"flags {who}" in err


def test_within_can_be_required(on_compas):
    status, out, _ = on_compas("check", f"{PAIR} Asian --require within --format json")
    assert (status, json.loads(out)["passed"]) == (1, False)
    assert on_compas("check", f"{PAIR} African-American --metric ppv --require within").status == 0


def test_a_blank_group_cannot_hide_a_gap_between_the_known_ones(run):
    Path("data.csv").write_text("g,p,n\na,1,2100\na,0,2900\nb,1,2950\nb,0,2050\n,1,3000\n,0,3000\n")
    status, out, _ = run("check data.csv --prediction p --group g --count n --format json")
    assert (status, json.loads(out)["reference"]) == (1, "a")


def test_a_failure_that_would_not_survive_correction_says_so(run):
    rows = ["big,1,100", "big,0,1900", "odd,1,5", "odd,0,25"]
    rows += [f"g{group},{flag},{n}" for group in range(38) for flag, n in ((1, 1), (0, 29))]
    Path("data.csv").write_text("\n".join(["g,p,n", *rows]))
    command = "check data.csv --prediction p --group g --count n"
    status, out, _ = run(command)
    assert status == 1
    assert "would not survive a correction for making 39 comparisons" in out
    status, out, _ = run(f"{command} --correction simultaneous")
    assert status == 0
    assert "hold for all 39 comparisons" in out
