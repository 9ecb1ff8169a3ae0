import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import fairwidgets as fw

PAPER = "--cutoff 4 --reference Caucasian"


def test_text_leads_with_the_rule_and_the_gap(on_compas):
    status, out, err = on_compas("report", f"{PAPER} --labels 'high risk' rearrested defendants")
    assert (status, err) == (0, "")
    assert out.startswith("Rated high risk when decile_score > 4.")
    assert "45% of African-American defendants" in out
    assert ["African-American", "1,369", "805", "532", "990"] in map(str.split, out.splitlines())


def test_csv_holds_the_metrics_at_full_precision(on_compas, audit):
    out = on_compas("report", f"{PAPER} --format csv").out
    rows = csv.DictReader(io.StringIO(out))
    table = {row.pop("group"): {name: float(cell) for name, cell in row.items()} for row in rows}
    assert table == audit.metrics().to_dict("index")


def test_json_has_null_for_what_is_undefined(on_compas):
    report = json.loads(on_compas("report", "--cutoff 10 --format json").out)
    assert report["cutoff"] == 10
    assert {row["ppv"] for row in report["metrics"]} == {None}


def test_flags_reach_the_audit(on_compas, compas):
    flags = """--group sex --reference caucasian,male --groups Caucasian,Male Hispanic,Male
        --cutoff 5 --inclusive --group-cutoffs Hispanic,Male=3 --weight age --confidence 90%
        --bins priors_count=0,3 --where priors_count=0 priors_count=1-3 --policy minmax=0,24"""
    report = json.loads(on_compas("report", f"{flags} --format json").out)
    groups = [("Caucasian", "Male"), ("Hispanic", "Male")]
    audit = fw.Audit(
        compas[compas["priors_count"] <= 3],
        score="decile_score",
        outcome="two_year_recid",
        group=["race", "sex"],
        weight="age",
        inclusive=True,
    )
    audit.update(groups=groups, cutoff=5, group_cutoffs={groups[1]: 3}, confidence=0.9)
    assert [tuple(row["group"]) for row in report["metrics"]] == groups
    assert [row["fpr"] for row in report["metrics"]] == pytest.approx(
        audit.metrics()["fpr"].tolist()
    )
    assert report["impact"][2]["low"] == pytest.approx(
        audit.impact(fw.MinMax(0, 24))["low"].iloc[2]
    )


@pytest.mark.parametrize("kind", ["text", "json", "csv"])
@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--by c_charge_degree", "M"),
        ("--group sex --favorable", "Female"),
        ("--group sex --by age_cat --policy interpolation=0,24", "Less than 25"),
        ("--group sex --table ll144", "unknown"),
        ("--score age --cutoff decile_score=4 age=30 --table models", "age"),
        ("--groups Asian", "Asian"),
    ],
)
def test_each_layout_in_each_format(on_compas, kind, flags, expected):
    status, out, _ = on_compas("report", f"{flags} --format {kind}")
    assert status == 0
    assert expected in out


def test_a_hiring_table_gets_impact_ratios(run):
    Path("hiring.csv").write_text("Sex;Hired;N\nF;Yes;30\nF;No;70\nM;Yes;50\nM;No;50\n")
    out = run("report hiring.csv --prediction hired --group sex --count n").out
    assert ["F", "100", "30", "30%", "0.60", "yes", "10"] in map(str.split, out.splitlines())


def test_names_cannot_become_formulas_or_terminal_codes(run):
    names = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\uff1d2+2", "a;=1+1", "\x1b[2Jb"]
    pd.DataFrame({"g": names, "s": range(7)}).to_csv("data.csv", index=False)
    out = run("report data.csv --score s --group g --by g --format csv").out
    for column in (0, 1):
        found = {row[column] for row in list(csv.reader(io.StringIO(out)))[1:]}
        assert found == {*(f"'{name}" for name in names[:5]), *names[5:]}
    assert '"a;=1+1"' in out
    assert "\x1b" not in run("report data.csv --score s --group g").out


@pytest.mark.parametrize("kind", ["text", "json", "csv"])
def test_small_groups_are_withheld(on_compas, kind):
    out = on_compas("report", f"--min-group-size 50 --format {kind}").out
    assert "Hispanic" in out
    assert "Asian" not in out


def test_notes_are_included(on_compas, audit):
    audit.annotate("Ask about the cutoff")
    audit.notes.keep_in("notes.json")
    assert "- Ask about the cutoff" in on_compas("report", "--notes notes.json").out


def test_the_output_file_chooses_the_format(on_compas):
    assert on_compas("report", f"{PAPER} -o out.json") == (0, "", "")
    assert json.loads(Path("out.json").read_text())["reference"] == "Caucasian"


def test_html_is_the_audits_own_page(on_compas):
    assert on_compas("report", f"{PAPER} -o out.html").status == 0
    assert "Flagged when decile_score &gt; 4" in Path("out.html").read_text("utf-8")


def test_warnings_are_plain_lines(run):
    Path("data.csv").write_text("g,s\na,0.2\na,\nb,0.9\n")
    status, out, err = run(
        "report data.csv --score s --group g --cutoff 50 --favorable --format json"
    )
    assert status == 0
    assert json.loads(out)["excluded"] == {"missing score": 1}
    first, second = err.splitlines()
    assert first.startswith("warning: Rows were left out: 1 with missing score.")
    assert second.startswith("warning: A cutoff of 50 flags nobody")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--outcome recid", "Did you mean 'two_year_recid'"),
        ("--reference Caucasion", "Did you mean 'Caucasian'"),
        ("--cutoff high", "must be a finite number"),
        ("--cutoff nan", "finite"),
        ("--cutof 4", "unrecognized"),
        ("--tolerance 80", "between"),
        ("--where sex", "NAME=VALUE"),
        ("--bins age=x", "not a number"),
        ("--policy minmax", "minmax=0,24"),
        ("--table sweep --by sex", "--by"),
        ("--notes absent.json", "absent.json"),
        ("--format html", "-o report.html"),
        ("-o compas.csv", "overwrite the input"),
        ("-o out.pdf", "--format"),
        ("-o absent/out.csv", "No such file"),
    ],
)
def test_bad_input_is_one_line_and_status_two(on_compas, flags, message):
    status, out, err = on_compas("report", flags)
    assert (status, out) == (2, "")
    (line,) = err.splitlines()
    assert line.startswith("error: ")
    assert message in line


def test_the_module_runs_as_a_program():
    command = ["-m", "fairwidgets", "report", "absent.csv", "--score", "s", "--group", "g"]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr == "error: Cannot read 'absent.csv': No such file or directory.\n"


def test_the_command_says_which_decision_is_the_benefit(on_compas):
    flags = "--cutoff 4 --reference Caucasian --against reference"
    _, out, err = on_compas("report", f"{flags} --unfavorable")
    assert "The benefit: not flagged" in out
    assert ("African-American (0.63)" in out, err) == (True, "")
    _, out, err = on_compas("report", f"{flags} --table adverse_impact")
    assert "flagged (assumed)" in out
    assert "--unfavorable" in err


def test_local_law_144_has_its_options(on_compas, compas):
    flags = "--table ll144 --favorable --by sex --exclude-small --median-rule filtered"
    rows = json.loads(on_compas("report", f"{flags} --format json").out)["ll144"]
    women = {row["group"]: row for row in rows if row["stratum"] == "Female"}
    scores = compas[compas.sex == "Female"].set_index("race").decile_score
    assert women["Caucasian"]["selected"] == (scores["Caucasian"] > scores.median()).sum()
    assert women["Asian"]["impact_ratio"] is None


@pytest.mark.parametrize(
    "flag", ["--exclude-small", "--median-rule off", "--correction holm", "--worse lower"]
)
def test_a_flag_that_would_do_nothing_is_refused(on_compas, flag):
    status, _, err = on_compas("report", flag)
    assert status == 2
    assert "needs --table" in err


def test_values_can_be_declared_missing(run):
    Path("data.csv").write_text("g,s\nNA,1\nNA,not scored\nEU,9999\nEU,2\n")
    flags = "--missing g= s=9999 's=Not scored' --favorable --format json"
    report = json.loads(run(f"report data.csv --score s --group g {flags}").out)
    assert report["excluded"] == {"missing score": 2}
    assert [row["note"] for row in report["adverse_impact"]] == ["", ""]


def test_the_summary_leads_with_the_findings(on_compas):
    lines = on_compas("report", "--cutoff 4 --unfavorable").out.splitlines()
    assert lines[3] == "Findings"
    assert "45% of the African-American group" in lines[4]
    flags = "--cutoff 4 --covariates age_cat --table scan"
    first = json.loads(on_compas("report", f"{flags} --format json").out)["scan"][0]
    assert first["where"] == {"race": "African-American", "age_cat": "Less than 25"}
    assert "race=African-American, age_cat=Less than 25" in on_compas("report", flags).out
    lowest = json.loads(on_compas("report", f"{flags} --worse lower --format json").out)["scan"][0]
    assert lowest["difference"] < 0 < first["difference"]
