"""Summary tables as bias audits print them: with totals, rates, codes and blanks."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairwidgets as fw
from fairwidgets.cli import main
from tests.samples.advice import advised, rates, ratios, refusal, remedied, with_warning

SAID = {"selected": "hired", "count": "n", "group": "sex", "favorable": True}
GUESSED = {"prediction": "hired", "count": "n", "group": "sex", "favorable": True}
CELLS = pd.DataFrame(
    {"sex": list("FFMM"), "race": list("abab"), "n": [60, 40, 70, 30], "hired": [30, 10, 45, 15]}
)


def table(sex, n, hired):
    return pd.DataFrame({"sex": sex, "n": n, "hired": hired})


def people(audit):
    return audit.metrics()["n"].to_dict()


def with_margins(word, extra=0):
    """`extra` people of each sex have no known race, and so are in no cell."""
    by_sex = CELLS.groupby("sex", as_index=False).sum().assign(race=word)
    by_race = CELLS.groupby("race", as_index=False).sum().assign(sex=word)
    corner = pd.DataFrame({"sex": [word], "race": word, "n": 200 + 2 * extra, "hired": 100})
    return pd.concat([CELLS, by_sex.assign(n=by_sex.n + extra), by_race, corner], ignore_index=True)


@pytest.mark.parametrize("columns", [SAID, GUESSED])
@pytest.mark.parametrize("word", ["Total", "All", "GRAND TOTAL:", "All applicants", "Overall"])
def test_a_row_of_totals_is_left_out(word, columns):
    data = table(["F", "M", word], [100, 100, 200], [40, 60, 100])
    audit, warning = with_warning("left out. The rest have 200 people", data, **columns)
    assert (people(audit), ratios(audit)) == ({"F": 100, "M": 100}, {"F": 0.667, "M": 1})
    assert (audit.excluded, len(audit.rows()), warning.about) == ({}, 2, "group")


@pytest.mark.filterwarnings("ignore:Rows were left out")
@pytest.mark.parametrize("total", [200, 260])
def test_a_total_with_or_without_the_unknown(total):
    data = table(["F", "M", "Unknown", "All"], [100, 100, 60, total], [40, 60, None, 100])
    with pytest.warns(fw.DataWarning, match="'All' in 'sex' adds up others"):
        assert people(fw.Audit(data, **SAID)) == {"F": 100, "M": 100}


def test_totals_that_pandas_makes():
    data = table(["F", "M"], [100, 100], [40, 60])
    data.loc["Total"] = data.sum(numeric_only=True)
    assert people(with_warning("in the index", data, **SAID)[0]) == {"F": 100, "M": 100}

    rows = CELLS.loc[CELLS.index.repeat([3, 1, 2, 2])].reset_index(drop=True)
    crossed = pd.crosstab(rows.sex, (rows.race == "a").astype(int).rename("hired"), margins=True)
    long = crossed.stack().rename("n").reset_index()
    audit, _ = with_warning("The 5 rows", long, **GUESSED)
    assert (people(audit), rates(audit)) == ({"F": 4, "M": 4}, [0.75, 0.5])


@pytest.mark.parametrize("group", [["sex", "race"], "sex"])
@pytest.mark.parametrize(("word", "extra"), [("Total", 0), ("All", 0), ("All", 7)])
def test_margins_are_left_out_and_cells_are_kept(word, extra, group):
    arguments = SAID | {"group": group}
    audit, warning = with_warning("The 5 rows", with_margins(word, extra), **arguments)
    assert audit.metrics().equals(fw.Audit(CELLS, **arguments).metrics())
    assert ("have 14 more" in str(warning)) == bool(extra)


def test_margins_with_no_cells_are_audited_one_at_a_time():
    data = with_margins("All")[4:8]
    error = refusal(data, **SAID | {"group": ["sex", "race"]})
    rows = eval(str(error).partition("time: ")[2].partition(" with")[0], {"data": data})
    assert ratios(fw.Audit(rows, **SAID)) == {"F": 0.667, "M": 1}


def test_a_real_group_may_be_called_all_or_total():
    assert len(fw.Audit(table(["All", "Day", "Night"], [20, 50, 40], [5] * 3), **SAID).groups) == 3
    losses = table(["Total", "Partial"], [20, 50], [5, 5])
    _, warning = with_warning("'Total' was counted", losses, **SAID)
    audit = fw.Audit(losses, **SAID, missing=advised(warning, "missing"))
    assert people(audit) == {"Partial": 50, "Total": 20}


def test_an_engine_warns_of_totals():
    data = {"sex": ["F", "F", "Total", "Total"], "hired": [0, 1, 0, 1], "n": [6, 4, 6, 4]}
    with_warning("counted twice", pl.LazyFrame(data), **GUESSED)


def test_ones_and_zeros_for_whole_groups_are_ambiguous():
    data = table(["F", "M"], [40, 60], [0, 1])
    error = refusal(data, **GUESSED)
    assert (advised(error, "selected"), advised(error, "positive")) == ("hired", 1)
    assert rates(fw.Audit(data, **remedied(error, "number", GUESSED))) == [0, 1 / 60]
    assert rates(fw.Audit(data, **remedied(error, "decision", GUESSED))) == [0, 1]
    by_band = CELLS.assign(hired=[0, 1, 0, 1])
    audit, _ = with_warning("read as the decision", by_band, **GUESSED, covariates="race")
    assert rates(audit) == [0.4, 0.3]
    assert rates(fw.Audit(data.assign(hired=[False, True]), **GUESSED)) == [0, 1]


@pytest.mark.parametrize("hired", [[0, 1], [20, 30], [0.5, 0.25]])
def test_an_engine_refuses_a_summary_table(hired):
    data = pl.from_pandas(table(["F", "M"], [40, 60], hired)).lazy()
    assert advised(refusal(data, **GUESSED), "selected") == "hired"
    assert "in memory" in str(refusal(data, **SAID))


def test_selected_needs_its_count():
    data = table(["F", "M"], [40, 60], [20, 30])
    assert refusal(data, selected="hired", group="sex").about == "count"
    assert advised(refusal(data, prediction="hired", group="sex"), "selected") == "hired"
    assert "70 of 60" in str(refusal(data.assign(hired=[1, 70]), **SAID))
    assert "is -1 in row 0" in str(refusal(data.assign(hired=[-1, 7]), **SAID))


@pytest.mark.parametrize("columns", [SAID, GUESSED])
def test_a_number_selected_from_a_rounded_rate_is_rounded(columns):
    data = table(["F", "M"], [333, 417], [136.53, 216.84])
    audit, _ = with_warning("136.53 of 333 to 137", data, **columns)
    assert rates(audit) == [137 / 333, 217 / 417]
    assert rates(fw.Audit(data.assign(n=100, hired=[100 * 0.07, 57]), **columns)) == [0.07, 0.57]


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("role", ["prediction", "selected", "score"])
def test_rates_lead_to_their_product_with_the_count(role, scale):
    rate = np.array([41, 52, 45]) / (100 // scale)
    data = pd.DataFrame({"g": list("abc"), "n": [333, 417, 250], "rate": rate})
    arguments = {"count": "n", "group": "g", "favorable": True}
    if role == "score":
        _, complaint = with_warning("all of its people or none", data, score="rate", **arguments)
    else:
        complaint = refusal(data, **{role: "rate"}, **arguments)
    product = advised(complaint, "selected", data)
    audit, _ = with_warning("rounded", data, selected=product, **arguments)
    assert [round(ratio, 2) for ratio in ratios(audit).values()] == [0.79, 1, 0.87]


def test_rates_of_cells_lead_there_too():
    data = CELLS.assign(hired=[0.5, 0.25, 0.6, 0.5])
    product = advised(refusal(data, **GUESSED), "selected", data)
    assert rates(fw.Audit(data, **SAID | {"selected": product})) == [0.4, 0.57]


@pytest.mark.parametrize("columns", [SAID, GUESSED])
@pytest.mark.parametrize("label", ["Unknown", None])
def test_unknowns_with_no_number_selected_are_counted(label, columns, tmp_path):
    data = table(["F", "M", label], [100, 100, 60], [40, 50, None])
    audit, _ = with_warning("still count the 60", data, **columns)
    for each in (audit, fw.load(audit.save(tmp_path / "audit.json"))):
        found = each.adverse_impact(layout="ll144").loc["sex"]
        assert found["n"].to_dict() == {"F": 100, "M": 100, "(missing)": 60}
        assert found["impact_ratio"].tolist()[:2] == [0.8, 1]
        assert np.isnan(found.loc["(missing)", "selected"])


def test_each_category_counts_its_own_unknowns_within_the_filter():
    blank = pd.DataFrame(
        {"sex": ["F", "Unknown", "M"], "race": ["Unknown", "a", "a"], "n": [7, 9, 5]}
    )
    data = pd.concat([CELLS, blank], ignore_index=True).assign(job=list("xxxyxyx"))
    arguments = SAID | {"group": ["sex", "race"], "covariates": "job"}
    audit, _ = with_warning("21 with no number selected.*the 16", data, **arguments)

    def unknown():
        return audit.adverse_impact(layout="ll144")["n"].xs("(missing)", level="group").tolist()

    assert unknown() == [9, 7, 16]
    audit.where = {"job": ["x"]}
    assert unknown() == [0, 7, 7]

    audit, _ = with_warning("the 16", data, **arguments, min_group_size=5)
    assert unknown() == [9, 7, 16]
    audit.where = {"job": ["x"]}
    assert audit.adverse_impact(layout="ll144").loc[("race", "(missing)"), "note"] == "withheld"


@pytest.mark.parametrize("code", ["8888", "9999", "-9", "99"])
def test_a_code_among_groups_is_no_benchmark(code):
    data = table(["25-34", "35-44", code], [100, 100, 20], [70, 75, 20])
    audit, warning = with_warning(f"'{code}' seems to mean", data, **SAID)
    assert ratios(audit) == {"25-34": 0.933, "35-44": 1}
    assert ratios(fw.Audit(data, **remedied(warning, "not known", SAID))) == ratios(audit)
    assert ratios(fw.Audit(data, **remedied(warning, "real", SAID)))["25-34"] == 0.7


@pytest.mark.parametrize("groups", [[97, 98, 99], [-9, -5, 3], ["99", "100-120"], [1, 2, 9]])
def test_numbers_among_their_like_are_no_codes(groups):
    assert len(ratios(fw.Audit(table(groups, 10, 5), **SAID))) == len(groups)


def test_a_code_is_not_binned_in_silence():
    data = table([22, 30, 41, 60, 8888], 10, [2, 3, 4, 5, 10])
    arguments = SAID | {"bins": {"sex": [40]}}
    _, warning = with_warning("has 8888", data, **arguments)
    audit = fw.Audit(data, **arguments, missing=advised(warning, "missing"))
    assert rates(audit) == [0.25, 0.45, 1]


def test_the_command_takes_selected(tmp_path, capsys):
    table(["F", "M"], [40, 60], [0, 1]).to_csv(path := tmp_path / "hires.csv", index=False)
    flags = ["--selected", "hired", "--count", "n", "--group", "sex", "--favorable"]
    assert main(["report", str(path), *flags]) == 0
    assert "1.7%" in capsys.readouterr().out
