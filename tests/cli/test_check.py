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
    status, out, _ = on_compas("check", "--cutoff 10 --metric ppv")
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
    monkeypatch.setattr(fw.Audit, "disparities", lambda *_: 1 / 0)
    status, _, err = on_compas("check")
    assert status == 3
    assert "ZeroDivisionError" in err
