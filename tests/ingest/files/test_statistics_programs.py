"""Files of Stata, SPSS and SAS: exact values, and both the codes and their labels."""

import pickle

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import fairwidgets as fw
from fairwidgets.ingest.files.value_labels import as_codes, value_labels

RISK = {1: "Low", 2: "Medium", 4: "Very high", 9: "Not assessed"}


def to_stata(path, table, labels):
    table.to_stata(path, value_labels=labels, write_index=False, version=118)


def to_spss(path, table, labels):
    ordinal = dict.fromkeys(labels, "ordinal")
    pyreadstat.write_sav(table, str(path), variable_value_labels=labels, variable_measure=ordinal)


@pytest.fixture(params=[to_stata, to_spss])
def labelled_file(request, tmp_path):
    def save(columns, **labels):
        request.param(tmp_path / "data", pd.DataFrame(columns), labels)
        return tmp_path / "data"

    return save


def test_a_column_has_its_labels_in_the_order_of_its_codes(labelled_file):
    risk = fw.read_table(labelled_file({"risk": [9, 1, 4, 2, None]}, risk=RISK))["risk"]
    assert risk.tolist()[:4] == ["Not assessed", "Low", "Very high", "Medium"]
    assert risk.cat.ordered
    assert risk.cat.categories.tolist() == list(RISK.values())
    assert value_labels(risk) == RISK
    np.testing.assert_array_equal(as_codes(risk), [9, 1, 4, 2, np.nan])


def test_the_codes_outlast_the_usual_changes_to_a_frame(labelled_file):
    table = fw.read_table(labelled_file({"id": [1, 2, 3], "risk": [9, 1, 4]}, risk=RISK))
    changed = table.rename(columns={"risk": "r"}).query("id > 1").merge(table[["id"]])
    for each in (
        changed,
        pd.concat([changed[:1], changed[1:]]),
        pickle.loads(pickle.dumps(changed)),
    ):
        assert as_codes(each["r"]).tolist() == [1, 4]
    assert value_labels(table["risk"].cat.rename_categories({"Low": "Least"})) == {}


def test_a_scale_with_only_its_ends_labelled_keeps_every_number(labelled_file):
    path = labelled_file({"s": [0, 3, 10, 7]}, s={0: "None", 10: "Most"})
    score = fw.read_table(path)["s"]
    assert score.tolist() == ["None", 3, "Most", 7]
    assert as_codes(score).tolist() == [0, 3, 10, 7]


def test_two_codes_with_one_label_stay_two_values(labelled_file):
    columns = {"county": [41, 53, 53, 7], "g": [1, 2, 1, 2], "s": [0.1, 0.2, 0.3, 0.4]}
    counties = {7: "Clark", 41: "Lake", 53: "Lake", 60: "Clark"}
    path = labelled_file(columns, county=counties, g={1: "F", 2: "M"})
    assert fw.Audit(path, score="s", group="g").groups == ["F", "M"]
    people = fw.Audit(path, score="s", group="county").metrics()["n"]
    assert people.to_dict() == {"Clark": 1, "Lake (41)": 1, "Lake (53)": 2}


def test_a_column_whose_labels_are_all_unused_stays_numbers(labelled_file):
    age = fw.read_table(labelled_file({"age": [30.5, 41]}, age={99: "Refused"}))["age"]
    assert age.dtype == float


def test_a_stata_column_may_use_labels_under_another_name(tmp_path):
    table = pd.DataFrame({"a": [1, 2], "b": [2, 1]})
    labels = {"b": {1: "F", 2: "M"}}
    pyreadstat.write_dta(table, str(tmp_path / "data"), variable_value_labels=labels)
    assert fw.read_table(tmp_path / "data").to_dict("list") == {"a": [1, 2], "b": ["M", "F"]}


def test_a_stata_score_in_single_precision_is_not_above_itself(tmp_path):
    to_stata(tmp_path / "data", pd.DataFrame({"g": ["a", "a"], "s": np.float32([0.3, 0.4])}), {})
    audit = fw.Audit(tmp_path / "data", score="s", group="g", cutoff=0.3)
    assert audit.metrics()["flagged"].tolist() == [1]


def test_spss_labels_with_no_order_and_labels_of_text(tmp_path):
    table = pd.DataFrame({"sex": [1, 2, 1], "area": ["n", "s", ""]})
    labels = {"sex": {1: "Male", 2: "Female"}, "area": {"n": "North"}}
    pyreadstat.write_sav(table, str(tmp_path / "data"), variable_value_labels=labels)
    read = fw.read_table(tmp_path / "data")
    assert read["sex"].cat.categories.tolist() == ["Female", "Male"]
    assert as_codes(read["sex"]).tolist() == [1, 2, 1]
    assert read["area"].dropna().tolist() == ["North", "s"]


@pytest.mark.parametrize("version", [5, 8])
@pytest.mark.parametrize("rows", [1, 7, 10, 19])
def test_a_sas_transport_file_is_exact_to_its_last_row(tmp_path, version, rows):
    table = pd.DataFrame({"g": ["a"] * rows, "y": np.arange(rows) % 2.0})
    pyreadstat.write_xport(table, str(tmp_path / "data"), file_format_version=version)
    assert fw.read_table(tmp_path / "data").to_dict("list") == table.to_dict("list")


def test_a_sas_transport_file_that_was_cut_short_is_warned_of(tmp_path):
    path = tmp_path / "data"
    pyreadstat.write_xport(pd.DataFrame({"y": np.arange(50.0)}), str(path), file_format_version=5)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.warns(fw.DataWarning, match="cut short"):
        assert len(fw.read_table(path)) < 50
