"""Values that mean "not known" or "not scored", and other things that deserve a second look."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fairwidgets as fw
from fairwidgets.core.counts.unknown import means_unknown
from tests.samples.simple import people
from tests.samples.sources import SOURCES, in_polars


@pytest.mark.parametrize(
    "label",
    [
        *("Unknown", "UNK", "N/A", "NA", "n.a.", "?", "(blank)", "Not Available", "not_stated"),
        *("Declined", "Decline to self-identify", "Patient refused", "Prefer not to say"),
        *("I don't wish to answer", "Would rather not say", "Race Not Available", "Other/Unknown"),
        *("Information not provided by applicant in mail", "Unknown/Invalid", "No response"),
    ],
)
def test_the_usual_spellings_of_unknown(label):
    assert means_unknown(label)


@pytest.mark.parametrize(
    "label",
    ["Other", "None", "No", "Not Hispanic or Latino", "Non-binary", "Nation", "Not married"],
)
def test_real_answers_are_not_unknown(label):
    assert not means_unknown(label)


def test_an_empty_list_says_that_every_label_is_real(tmp_path):
    audit = fw.Audit(score=[1, 2, 3], group=["NA", "NA", "EU"], missing={"group": []})
    assert audit.reference == "NA"
    assert fw.load(audit.save(tmp_path / "audit.json")).copy(reference=None).reference == "NA"


def coded():
    frame = people(1).assign(code=lambda f: f.g.map({"a": 1, "b": 2, "c": 9}))
    frame.loc[:9, "s"], frame.loc[10:14, "y"], frame.loc[15:19, "stratum"] = -1, 9, "Refused"
    return frame


def as_categories(frame, _):
    return frame.astype({"code": "category", "stratum": "category"})


@pytest.mark.filterwarnings("ignore:Rows were left out", "ignore:The outcome 'y' is not known")
@pytest.mark.parametrize("held", [*SOURCES, as_categories])
def test_declared_values_count_as_empty_cells(held, tmp_path):
    missing = {"s": [-1], "y": 9, "code": ["9"], "stratum": ["refused"]}
    columns = {"score": "s", "outcome": "y", "group": "code", "covariates": "stratum"}
    audit = fw.Audit(held(coded(), tmp_path), **columns, missing=missing)
    emptied = coded().replace({"s": -1, "y": 9, "code": 9, "stratum": "Refused"}, np.nan)
    clean = fw.Audit(emptied, **columns)
    assert audit.excluded == clean.excluded == {"missing score": 10}
    assert audit.metrics()["outcome_unknown"].sum() == 5
    assert audit.groups == [1, 2, "(missing)"]
    assert audit.confusion(by="stratum").to_dict() == clean.confusion(by="stratum").to_dict()


@pytest.mark.parametrize("held", SOURCES)
def test_missing_means_the_same_everywhere_and_must_match(held, tmp_path):
    frame = pd.DataFrame({"g": ["a", "b", "Not stated", "not  stated."], "s": [1, 2, 3, 4.5]})
    missing = {"g": ["Not stated", "Withdrawn"], "s": [-1]}
    with pytest.warns(fw.DataWarning) as caught:
        audit = fw.Audit(held(frame, tmp_path), score="s", group="g", missing=missing)
    assert audit.metrics()["n"].to_dict() == {"a": 1, "b": 1, "(missing)": 2}
    said = {each.message.about: str(each.message) for each in caught}
    assert said["score"].startswith("missing= lists -1, which 's' lacks.")
    assert said["group"].startswith("missing= lists 'Withdrawn', which 'g' lacks.")


def test_a_slip_in_missing_is_caught():
    with pytest.raises(fw.InputError, match="Did you mean 'stratum'"):
        fw.Audit(people(1), score="s", group="stratum", missing={"stratun": ["low"]})
    with pytest.warns(fw.DataWarning, match="Did you mean 'Refused'"):
        fw.Audit(coded()[15:], score="s", group="stratum", missing={"stratum": ["Refussed"]})


@pytest.mark.parametrize("mark", [".", "#NULL!", "#N/A", "#DIV/0!"])
def test_marks_for_no_value_are_missing(mark, tmp_path):
    rows = [["g", "site", "s"], [1, "x", 1], [2, mark, 2], [mark, "x", 3]]
    (tmp_path / "data.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    for data in (
        tmp_path / "data.csv",
        tmp_path / "data.xlsx",
        pd.DataFrame(rows[1:], columns=rows[0]),
    ):
        assert fw.Audit(data, score="s", group="g").groups == [1, 2, "(missing)"]
        assert fw.Audit(data, score="s", group="site").groups == ["x", "(missing)"]
    assert fw.read_table(tmp_path / "data.xlsx").isna().sum().tolist() == [1, 1, 0]


RNG = np.random.default_rng(0)
CREDIT, DECILES, RISKS = RNG.integers(500, 791, 900), RNG.integers(1, 11, 900), RNG.random(900)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    ("scores", "codes"),
    [
        (CREDIT, [9999]),
        (CREDIT, [999]),
        (CREDIT, [0]),
        (CREDIT, [-9, -8, -7]),
        (DECILES, [-1]),
        (DECILES, [99, 98]),
        (RISKS, [-1]),
        (RISKS, [-999]),
    ],
)
def test_a_code_among_the_scores_is_named(scores, codes, lazy):
    frame = pd.DataFrame({"s": [*scores, *np.resize(codes, 10)], "g": ["a", "b"] * 455})
    with pytest.warns(fw.DataWarning, match=rf"missing=\{{'s': \[{codes[0]}\]\}}"):
        fw.Audit(
            in_polars(frame) if lazy else frame,
            score="s",
            group="g",
            cutoff=np.median(scores),
        )


@pytest.mark.parametrize(
    "scores",
    [DECILES - 4, DECILES % 3 - 1, CREDIT - 500, CREDIT % 100, CREDIT + 209, RISKS * 8 - 4],
)
def test_ordinary_scales_raise_no_doubt(scores):
    assert fw.Audit(score=scores, group=["a", "b"] * 450).excluded == {}


def test_a_cutoff_that_suits_one_model_names_the_others():
    with pytest.warns(fw.DataWarning, match="does not suit 's'.*default, 6[0-9]{2}"):
        fw.Audit(score={"p": RISKS, "s": CREDIT}, group=DECILES % 2, cutoff=0.3)
    with pytest.warns(fw.DataWarning, match="cutoff of 0.3 flags 89. of 900 people by 's'"):
        fw.Audit(score={"p": RISKS, "s": 100 * RISKS}, group=DECILES % 2, cutoff=0.3)


def test_a_default_cutoff_that_flags_hardly_anyone_is_named():
    with pytest.warns(fw.DataWarning, match="default cutoff of 0.5 flags 1 of 901"):
        fw.Audit(score=[*RISKS / 10, 0.7], group=[*DECILES % 2, 0])


def test_a_group_that_is_the_outcome_is_named():
    frame = people(1).assign(status=lambda f: f.y.map({0: "paid", 1: "late"}))
    with pytest.warns(fw.DataWarning, match="'status' gives away the outcome 'y'"):
        fw.Audit(frame, score="s", outcome="y", group=["g", "status"])
